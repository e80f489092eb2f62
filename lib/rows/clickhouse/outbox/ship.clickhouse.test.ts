import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { POST as postSpans } from "@/app/otlp/v1/traces/route";
import { DAY } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { ingestLitellm } from "@/lib/ingest/ingest-litellm";
import { ingestRows } from "@/lib/ingest/ingest-rows";
import { exportOf } from "@/lib/ingest/sources/otlp/testing/export";
import { call } from "@/lib/server/testing/call";
import { storedRows } from "../../testing/stored-rows";
import { shippedView } from "../read/view";
import { clickHouseStore as store } from "../store";
import { insertEncoded } from "../table/native";
import { emptyClickHouse, useTestClickHouse } from "../testing/database";
import { FAULTS } from "../testing/front";
import { auditDays } from "./audit";
import { closeBatch, readBatch, takeBatch } from "./batches";
import { countQueued } from "./queue";
import { shipBatch } from "./ship";

const clickHouse = useTestClickHouse({ isOwn: true });
beforeEach(async () => {
  vi.stubEnv("TOKENSCOPE_API_KEY", "key");
  await emptyClickHouse();
});
afterEach(() => vi.unstubAllEnvs());

const NOW = Date.now() - 1000;
const UNAVAILABLE = { status: 503, code: "clickhouse_unavailable" };

const rowOf = (id, timestamp = NOW) => ({ id, timestamp, model: "m", input_tokens: 1 });
const post = (...given) => ingestRows([{ value: rowOf(...given) }]);
const send = (line, body) => call(line, body, { key: "key" });
const query = () => send("POST query", { from: "now-7d", to: "now+1d", metrics: ["requests", "input_tokens"] });
const endLease = () => database.execute(sql`UPDATE row_store SET sending_until = DEFAULT`);

/** The rows, the totals, and what Postgres noted of each day must all agree. */
async function expectStored(requests, input_tokens = requests) {
  expect((await query()).rows).toEqual([{ requests, input_tokens }]);
  const calls = (await storedRows()).filter(({ kind }) => kind === "llm");
  expect([calls.length, await countQueued()]).toEqual([requests, 0]);
  await auditDays();
  expect((await shippedView()).days.filter(({ isAmiss }) => isAmiss)).toEqual([]);
}

/** A shipper that has read its batch, and goes no further by itself. */
async function stalledShipper() {
  const batch = await takeBatch();
  const [rows, { table }] = [await readBatch(batch), await shippedView()];
  return { insert: () => insertEncoded(table, batch.token, rows), close: () => closeBatch(batch, []) };
}

test.each(FAULTS)("%s loses and doubles neither a row, nor a change, nor what came meanwhile", async (fault) => {
  async function failToShip() {
    await clickHouse().fail(fault);
    await expect(shipBatch()).rejects.toMatchObject(UNAVAILABLE);
  }
  await post("a");
  await post("late", NOW - DAY);
  await failToShip();
  await post("meanwhile");
  await expectStored(3);

  await store.change([{ id: "a", retry_count: 0 }], (row) => ({ ...row, input_tokens: 10 }));
  await failToShip();
  await shipBatch();
  if (fault === "arrive-late") await sleep(1000);
  await expectStored(3, 12);
});

test.each(["before", "after"])(
  "a shipper that stalls %s its insert is overtaken, and doubles nothing",
  async (when) => {
    await post("a");
    const stalled = await stalledShipper();
    if (when === "after") await stalled.insert();
    await post("b");
    expect(await shipBatch()).toBe(false);
    await endLease();
    await expectStored(2);

    await post("c");
    if (when === "before") await stalled.insert();
    expect(await stalled.close()).toBe(0);
    await expectStored(3);
  },
);

test("a first try that was ignored for the token of a lost second one does not close the batch", async () => {
  await post("a");
  const first = await stalledShipper();
  await endLease();
  await clickHouse().fail("lose-part");
  await expect(shipBatch()).rejects.toMatchObject(UNAVAILABLE);
  await first.insert();
  expect(await first.close()).toBe(0);
  await expectStored(1);
});

test("after kill -9, rows, spans and LiteLLM's are taken until the backlog is full, and none is lost or doubled", async () => {
  await post("unanswered");
  await clickHouse().fail("lose-reply");
  await expect(shipBatch()).rejects.toMatchObject(UNAVAILABLE);
  await clickHouse().kill();
  try {
    expect(
      await send("POST traces", [rowOf("unanswered"), rowOf("new"), { ...rowOf("new"), model: "other" }]),
    ).toMatchObject({
      status: 200,
      accepted: 1,
      duplicates: 1,
      rejected: [{ index: 2 }],
    });
    const model = { "gen_ai.operation.name": "chat", "gen_ai.request.model": "m", "gen_ai.usage.input_tokens": 1 };
    // The parent comes second, and changes the stored call by naming its tenant.
    for (const span of [{ id: 2, parent: 1, attributes: model }, { attributes: { "tenant.id": "acme" } }]) {
      const headers = { authorization: "Bearer key", "content-type": "application/json" };
      const body = exportOf([{ ...span, start: NOW }], "application/json");
      const reply = await postSpans(new Request("http://localhost/otlp/v1/traces", { method: "POST", headers, body }));
      expect(reply.status).toBe(200);
    }
    const times = { startTime: NOW / 1000, endTime: NOW / 1000 + 1 };
    const logged = { id: "l", model: "m", status: "failure", call_type: "completion", prompt_tokens: 1, ...times };
    expect(await ingestLitellm(Buffer.from(JSON.stringify([logged])), new URLSearchParams())).toMatchObject({
      accepted: 1,
    });
    expect(await query()).toMatchObject({ status: 503, error: { code: "clickhouse_unavailable" } });

    vi.stubEnv("TOKENSCOPE_CLICKHOUSE_BACKLOG", String(await countQueued()));
    const refusal = await send("POST traces", rowOf("refused"));
    expect(refusal).toMatchObject({ status: 503, error: { code: "ingest_behind" } });
    expect(Number(refusal.headers.get("retry-after"))).toBeGreaterThan(0);
  } finally {
    await clickHouse().start();
  }
  expect((await storedRows()).filter(({ tenant, kind }) => tenant === "acme" && kind === "llm")).toHaveLength(1);
  expect(await send("POST traces", rowOf("refused"))).toMatchObject({ status: 200, accepted: 1 });
  await expectStored(5);
});

// Without the pings, the insert would wait for 30 seconds and the read for minutes, and so outlast this test's limit.
test("a stalled ClickHouse gives 503 in seconds, while rows are taken", { timeout: 25_000 }, async () => {
  await post("a");
  clickHouse().pause();
  try {
    const [stalled, audit] = [query(), auditDays().catch((error) => error)];
    expect(await send("POST traces", rowOf("b"))).toMatchObject({ status: 200, accepted: 1 });
    expect(await stalled).toMatchObject({ status: 503, error: { code: "clickhouse_unavailable" } });
    expect(await audit).toMatchObject(UNAVAILABLE);
  } finally {
    clickHouse().resume();
  }
  await expectStored(2);
});
