import { describe, expect, test } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { toIso } from "@/lib/base/time-range";
import { prisma } from "@/lib/db/client";
import { useTestDatabase } from "@/lib/db/testing/database";
import { rebuildRollups, rollupStatus } from "@/lib/features/status/endpoints";
import { ingestRows } from "@/lib/ingest/ingest-rows";
import { testService } from "@/lib/ingest/testing/post";
import { rows as store } from "@/lib/rows";
import { BOUNDED_DIMENSIONS } from "@/lib/trace/dimensions";
import { FIELDS } from "@/lib/trace/fields";
import { drainBelow } from "./backlog";
import { ROLLUPS } from "./layout";
import { countPending } from "./pending";
import { rebuildStep, startRebuild } from "./rebuild";
import { addEarlyTotals, rollUpPending } from "./roll-up";
import { expectAgreement } from "./testing/expect-agreement";
import { DURATION, randomTraffic, ROLLED_UP_METRICS, START } from "./testing/random-traffic";

useTestDatabase();

const traffic = randomTraffic(9);
const everything = { from: toIso(START), to: toIso(START + DURATION), metrics: ROLLED_UP_METRICS, group_by: ["kind"] };
const postTraffic = (label, count) =>
  ingestRows(Array.from({ length: count }, (_, n) => ({ value: traffic.row(`${label}-${n}`) })));
const run = (statement) => prisma().$executeRawUnsafe(statement);

test("a pass that fails at its last rollup changes nothing, and the next one counts each row once", async () => {
  await postTraffic("early", 200);
  await drainBelow(1);
  await postTraffic("late", 200);
  await run(`ALTER TABLE rollups ADD CONSTRAINT fault CHECK (rollup <> ${ROLLUPS.at(-1).id}) NOT VALID`);
  await expect(rollUpPending()).rejects.toThrow(/fault/);
  expect([await countPending(), await expectAgreement(everything)]).toEqual([200, 400]);

  await run("ALTER TABLE rollups DROP CONSTRAINT fault");
  expect(await rollUpPending()).toBe(200);
  expect([await countPending(), await expectAgreement(everything)]).toEqual([0, 400]);
});

describe("a rebuild", () => {
  test("repairs damaged rollups, and is right at every step", async () => {
    await run("UPDATE rollups SET requests = requests + 1");
    await expect(expectAgreement(everything)).rejects.toThrow();
    expect((await ask(rebuildRollups)).rebuilding_before).not.toBeNull();
    let steps = 0;
    for (; await rebuildStep(90); steps++) {
      if (steps % 2) await rollUpPending();
      expect(await expectAgreement(everything)).toBe(400);
    }
    expect(steps).toBeGreaterThan(3);
    expect((await ask(rollupStatus)).rebuilding_before).toBeNull();
  });

  test("starts by itself only when the layout has changed", async () => {
    await drainBelow(1);
    await startRebuild({ ifOutdated: true });
    expect(await rebuildStep()).toBe(false);

    await prisma().rollupState.updateMany({ data: { signature: "another layout" } });
    await postTraffic("meanwhile", 10);
    expect([await rollUpPending(), await expectAgreement(everything)]).toEqual([null, 410]);
    await startRebuild({ ifOutdated: true });
    expect(await rebuildStep()).toBe(true);
    await drainBelow(1);
    expect(await expectAgreement(everything)).toBe(410);
  });
});

test("the early totals count each row once, also one that commits after those behind it in the queue", async () => {
  await postTraffic("overtaken", 100);
  const isLate = "seq % 3 = 0";
  await run(`CREATE TABLE uncommitted AS SELECT * FROM pending WHERE ${isLate}`);
  const late = await run(`DELETE FROM pending WHERE ${isLate}`);
  expect([await addEarlyTotals(), await addEarlyTotals()]).toEqual([100 - late, 0]);
  await run("INSERT INTO pending OVERRIDING SYSTEM VALUE SELECT * FROM uncommitted");

  const byTenant = { ...everything, group_by: ["kind", "tenant"] };
  const totals = async () => [await expectAgreement(everything), await expectAgreement(byTenant)];
  expect(await totals()).toEqual([510, 510]);
  expect([await rollUpPending(40), await totals()]).toEqual([40, [510, 510]]);
  expect([await addEarlyTotals(), await totals()]).toEqual([20, [510, 510]]);
  expect([await rollUpPending(), await totals()]).toEqual([60, [510, 510]]);
});

test("the largest legal rows roll up", async () => {
  const noise = () =>
    String.fromCodePoint(...Array.from({ length: 256 }, () => 0x20000 + Math.floor(traffic.random() * 40_000)));
  const texts = FIELDS.filter(({ type }) => type === "text").map(({ name }) => name);
  const most = {
    input_tokens: 2 ** 31 - 1,
    output_tokens: 2 ** 31 - 1,
    cost_usd: 1e6,
    ttft_ms: 2 ** 31 - 1,
    queue_ms: 0,
    itl_ms: 5e-324,
  };
  const row = {
    ...Object.fromEntries([...texts, "limit_name"].map((name) => [name, noise()])),
    ...most,
    timestamp: "2026-05-01T12:00:00Z",
  };
  expect(await ingestRows([0, 1, 2].map((retry_count) => ({ value: { ...row, retry_count } })))).toMatchObject({
    accepted: 3,
  });
  expect(await rollUpPending()).toBe(3);
  const metrics = ROLLED_UP_METRICS.filter((name) => !name.startsWith("itl_ms_p"));
  const asked = {
    from: "2026-05-01",
    to: "2026-05-02",
    metrics,
    group_by: BOUNDED_DIMENSIONS.slice(0, 8),
    filters: { tenant: row.tenant },
  };
  expect(await expectAgreement(asked)).toBe(3);
});

test("the Prisma models read the queue and the rollup rows", async () => {
  const { post, filters } = testService();
  await post({ model: "m", ttft_ms: 5 });
  expect(await prisma().pending.findFirst({ where: filters })).toMatchObject({ sign: 1, ttft_ms: 5 });
  await rollUpPending();
  expect(await prisma().rollupRow.findFirst({ where: filters })).toMatchObject({
    requests: 1,
    ttft_ms_sum: 5,
    errors: null,
  });
});

test("a slight change counts though it is rolled up before its row, as it can be during a rebuild", async () => {
  await drainBelow(1);
  await ingestRows([{ value: { id: "slight", timestamp: "2026-06-01T12:00:00Z", model: "m", ttft_ms: 100 } }]);
  await store.change([{ id: "slight", retry_count: 0 }], (row) => ({ ...row, ttft_ms: 100.01 }));
  await run("UPDATE pending SET seq = DEFAULT WHERE seq = (SELECT min(seq) FROM pending)");
  expect([await rollUpPending(2), await rollUpPending()]).toEqual([2, 1]);
  const metrics = ["requests", "ttft_ms_avg"];
  expect(await expectAgreement({ from: "2026-06-01", to: "2026-06-02", metrics })).toBe(1);
});
