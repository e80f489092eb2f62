import { beforeEach, describe, expect, test } from "vitest";
import { ALL_TIME, DAY, HOUR, LATEST_INSTANT } from "@/lib/base/time-range";
import { isEmbedded } from "@/lib/db/is-embedded";
import { database, inTransaction } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { erasing } from "@/lib/features/retention/erasures/erasing";
import { erasedBy, insertErasure, selectErasures } from "@/lib/features/retention/erasures/table";
import { UNPRICED } from "@/lib/pricing/unpriced";
import { blankDraft } from "@/lib/trace/draft";
import { rows } from "../at-home";
import { execute, selectNamed } from "../clickhouse/connection/client";
import { auditDays } from "../clickhouse/outbox/audit";
import { shippedView } from "../clickhouse/read/view";
import { clickHouseStore } from "../clickhouse/store";
import { useTestClickHouse } from "../clickhouse/testing/database";
import { UNCONFINED } from "../confinement";
import { readHome, readPlacement } from "../home";
import { stepUntil } from "../postgres/retention/testing/steps";
import { postgresStore } from "../postgres/store";
import { moveRows } from "./move-rows";

// Each test goes on with the rows that the last one left, so they are moved there and back many times.
useTestClickHouse();

const START = Date.UTC(2025, 2, 10);
const EVERYTHING = { range: { from: 0, to: LATEST_INSTANT }, conditions: [] };
const STORES = { postgres: postgresStore, clickhouse: clickHouseStore };
const otherThan = (home) => (home === "postgres" ? "clickhouse" : "postgres");

const row = (id, more = {}) => ({
  ...blankDraft().row,
  ...UNPRICED,
  ...{ id, retry_count: 0, timestamp: START, received_at: START + 1, kind: "llm", status: "ok", model: "m" },
  ...{ tenant: "a", cost_nanos: 1, input_tokens: 5, duration_ms: 0.1 },
  ...more,
});
const SPAN = { trace_id: "t", own_labels: ["tenant"] };

/** What the rows should be, by id. */
const expected = new Map();
let serial = 0;

const append = async (added, more = {}, store = rows) =>
  store.append({ rows: added, priceVersion: (await rows.fence()).priceVersion, ...more });

async function add(...added) {
  expect(await append(added)).toEqual(added.map(() => "inserted"));
  for (const one of added) expected.set(one.id, one);
}

async function change(id, changeRow) {
  const next = changeRow(expected.get(id));
  expect(await rows.change([expected.get(id)], changeRow)).toBe(1);
  if (next) expected.set(id, next);
  else expected.delete(id);
}

const costBy = async (aggregate) =>
  (await aggregate({ ...EVERYTHING, groupBy: [], distributions: [], measures: ["requests", "cost_nanos"] })).reduce(
    (sum, one) => sum + one.total("cost_nanos"),
    0,
  );
const cost = () => rows.snapshot(UNCONFINED, ({ aggregate }) => costBy(aggregate));
const expectedCost = () => [...expected.values()].reduce((sum, one) => sum + one.cost_nanos, 0);
const countOf = async (table) => (await database.rows(sql`SELECT count(*)::int AS n FROM ${table}`))[0].n;
const hasTable = async ({ database: name, localName }) =>
  (await selectNamed(sql`SELECT name FROM system.tables WHERE database = ${name} AND name = ${localName}`)).length > 0;

async function expectRowsIn(home) {
  expect(await readPlacement()).toMatchObject({ home, isMoving: false });
  const stored = await rows.find(UNCONFINED, { within: ALL_TIME, inOrderFrom: "oldest", withExpired: true });
  expect(new Map(stored.map((one) => [one.id, one]))).toEqual(expected);
  expect(stored).toHaveLength(expected.size);
  const left = home === "postgres" ? [sql`ledger`, sql`shipped_days`] : [sql`traces`, sql`rollups`, sql`pending`];
  for (const table of [...left, sql`store_move_log`]) expect(await countOf(table)).toBe(0);
}

function signal() {
  let resolve;
  const promise = new Promise((given) => (resolve = given));
  return { promise, resolve };
}

const stopAt = (phase) => ({
  pageRows: 20,
  onProgress(progress) {
    if (progress.phase === phase) throw new Error(`stopped while ${phase}`);
  },
});

let from, to;
beforeEach(async () => {
  from = await readHome();
  to = otherThan(from);
});

test("with nothing to move, it says so", async () => {
  expect(await moveRows("clickhouse")).toEqual({ kind: "already there" });
  await add(
    // More rows at one time than a page holds.
    ...Array.from({ length: 45 }, (_, n) => row(`r${n}`, { timestamp: START + (n < 25 ? 0 : n * 2 * HOUR) })),
    row("é😀", { metadata: { k: 1.5, it: "x'\\", b: true }, error: { type: "z", code: "a" }, headers: { a: "1" } }),
    row("imported", {
      timestamp: START + DAY,
      import_id: "i",
      import_line: "line",
      simulated: true,
      waived: true,
      cost_nanos: 2 ** 40,
    }),
    row("undated", { received_at: START }),
    row("fresh", { timestamp: Date.now() - HOUR, received_at: Date.now() }),
    row("old span", { ...SPAN, skip_to: "old span" }),
    row("fresh span", { ...SPAN, trace_id: "u", timestamp: Date.now() - HOUR, received_at: Date.now() }),
  );
});

describe.each(["postgres", "clickhouse"])("to %s", () => {
  test("carries every row, with what is added, changed and removed at each stage, and drops the source", async () => {
    const { table } = await shippedView();
    const changes = () => database.select(sql`SELECT day, changes FROM day_changes`);
    const before = await changes();
    const seen = new Set();
    async function onProgress({ phase }) {
      if (seen.has(phase) || phase === "paused") return;
      seen.add(phase);
      const n = serial++;
      await add(row(`a-late-${n}`, { timestamp: START - n }));
      await change(`r${n}`, () => null);
      await change(`r${n + 10}`, (old) => ({ ...old, cost_nanos: 7, timestamp: START - 3 * HOUR }));
      await change(`r${n + 30}`, (old) => ({ ...old, route: "/changed" }));
    }
    expect(await moveRows(to, { pageRows: 20, onProgress })).toMatchObject({ kind: "moved", renamed: [] });
    expect([...seen]).toEqual(["preparing", "copying", "catching up", "checking", "dropping"]);
    await expectRowsIn(to);
    expect([await cost(), await hasTable(table)]).toEqual([expectedCost(), false]);
    const after = new Map((await changes()).map(({ day, changes }) => [day, changes]));
    for (const { day, changes } of before) expect(after.get(day)).toBeGreaterThan(changes);
  });

  test("then knows resends, settles late spans, and refuses a write to the old store", async () => {
    const resent = ["r44", "undated", "fresh"].map((id) => expected.get(id));
    expect(await append(resent)).toEqual(resent.map(() => "duplicate"));
    const others = resent.map((one) => ({ ...one, model: "other" }));
    expect(await append(others)).toEqual(resent.map(() => ({ differsIn: "model" })));

    for (const parent of ["old span", "fresh span"].map((id) => expected.get(id))) {
      const relabel = (old) => ({ ...old, release: from });
      const tree = {
        links: [],
        related: (stored) => stored.withAncestors([parent.id]),
        settle: (sent, related) => ({ added: sent, outdated: related, change: relabel }),
      };
      const child = { ...parent, id: `${parent.id} in ${from}`, parent_id: parent.id };
      await append([child], { tree });
      expected.set(child.id, child).set(parent.id, relabel(parent));
    }

    const stale = row("stale", { timestamp: Date.now() });
    await expect(append([stale], {}, STORES[to])).rejects.toMatchObject({ status: 503, code: "rows_moving" });
    await expectRowsIn(from);
  });
});

test.each(["postgres", "clickhouse"])(
  "a move to %s goes on after a stop at any stage, and after a day that differs",
  async () => {
    for (const phase of ["preparing", "copying", "catching up", "checking", "paused"]) {
      await expect(moveRows(to, stopAt(phase))).rejects.toThrow(`stopped while ${phase}`);
      await add(row(`after ${phase} to ${to}`));
    }

    if (to === "clickhouse") {
      const { local, onCluster } = (await shippedView()).table;
      await execute(sql`ALTER TABLE ${local} ${onCluster} DROP PARTITION ${START / DAY + 3}`);
    } else {
      await inTransaction(async (session) => {
        await session.execute(sql`SET LOCAL tokenscope.any_store = on`);
        await session.execute(sql`UPDATE traces SET cost_nanos = cost_nanos + 1 WHERE id = 'r44'`);
      });
    }
    await expect(moveRows(to)).rejects.toThrow(/^The totals of 2025-03-13 \(UTC\) differ.*Nothing was dropped/);
    expect([await readHome(), await cost()]).toEqual([from, expectedCost()]);

    await expect(moveRows(to, stopAt("dropping"))).rejects.toThrow("stopped while dropping");
    expect(await moveRows(to)).toEqual({ kind: "cleared" });
    await expectRowsIn(to);
    if (to === "clickhouse") await auditDays();
    expect(await cost()).toBe(expectedCost());
  },
);

test("a write waits out the pause, and reads that span the switch are whole", async () => {
  const byTime = rows.everyPage(UNCONFINED, {
    ...EVERYTHING,
    sort: { field: "timestamp", descending: true },
    limit: 9,
  });
  const byCost = rows.everyPage(UNCONFINED, { ...EVERYTHING, sort: { field: "cost_usd", descending: true }, limit: 9 });
  const [first] = await Promise.all([byTime.next(), byCost.next()]);
  const moved = signal();
  const slowCost = rows.snapshot(UNCONFINED, ({ aggregate }) => moved.promise.then(() => costBy(aggregate)));

  let waiting;
  async function onProgress({ phase }) {
    if (phase !== "paused") return;
    await expect(append([row("refused")], {}, STORES[from])).rejects.toMatchObject({ code: "rows_moving" });
    waiting = add(row("waited", { timestamp: 1000 }));
  }
  await moveRows(to, { onProgress });
  await waiting;
  moved.resolve();

  expect(await slowCost).toBe(expectedCost());
  const exported = [...first.value];
  for await (const page of byTime) exported.push(...page);
  expect(exported.map(({ id }) => id).sort()).toEqual([...expected.keys()].sort());
  await expect(byCost.next()).rejects.toMatchObject({ code: "rows_moving" });
  await expectRowsIn(to);
});

test("the pause of a command that has died runs out, and moving to the home gives the move up", async () => {
  const [paused, woken] = [signal(), signal()];
  const onProgress = ({ phase }) => phase === "paused" && (paused.resolve(), woken.promise);
  const stalled = moveRows(to, { onProgress, longestPauseMs: 300 });
  await paused.promise;
  await add(row("after the pause"));
  const { table } = await shippedView();

  // The embedded database has one session, so nothing can hold a table.
  const [reading, told] = [signal(), signal()];
  const causes = [];
  const hold = (session) =>
    session.rows(sql`SELECT 1 FROM traces LIMIT 1`).then(() => (reading.resolve(), told.promise));
  const backup = isEmbedded() ? reading.resolve() : inTransaction(hold);
  await reading.promise;
  const noteWait = ({ cause }) => cause && (causes.push(cause), told.resolve());
  expect(await moveRows(from, { onProgress: noteWait })).toEqual({ kind: "cleared" });
  await backup;
  expect(causes).toEqual(isEmbedded() ? [] : [expect.stringContaining("such as a backup's")]);
  expect(await hasTable(table)).toBe(false);
  woken.resolve();
  await expect(stalled).rejects.toThrow("taken this one over");
  await expectRowsIn(from);
});

test("erasures end after the move, with nothing of the tenant or the user in either store", async () => {
  await append([
    row("secret 1", { tenant: "gone" }),
    row("secret 2", { tenant: "gone" }),
    row("secret 3", { user_id: "gone" }),
  ]);
  const job = erasing();
  let id;
  const isFinished = async () => (await selectErasures()).every(({ finished_at }) => finished_at !== null);
  async function onProgress({ phase }) {
    if (phase !== "checking" || id) return;
    ({ id } = await insertErasure(erasedBy({ tenant: "gone" }), 2));
    await insertErasure(erasedBy({ user_id: "gone" }), 1);
    for (let steps = 0; steps < 6; steps++) await job.step();
    expect(await rows.find(UNCONFINED, { anyId: "secret 3" })).toEqual([]);
    expect((await selectErasures()).map(({ finished_at }) => finished_at)).toEqual([null, null]);
    expect(await rows.tenants(UNCONFINED)).toEqual(["a"]);
  }
  await moveRows(to, { onProgress });
  await stepUntil(job, isFinished);
  const { all } = (await shippedView()).table;
  expect(await selectNamed(sql`SELECT id FROM ${all} WHERE tenant = 'gone' OR user_id = 'gone'`)).toEqual([]);
  await expectRowsIn("clickhouse");
});

test("an id that ClickHouse holds twice gains a suffix, and rows that have expired are billed once", async () => {
  // One of the three ends a page.
  const held = [...expected.keys()].filter((id) => /^r\d+$/.test(id));
  const again = held.slice(-3).map((id, at) => row(id, { timestamp: START + 30 * DAY + at }));
  await database.execute(sql`DELETE FROM ledger`);
  expect(await append(again)).toEqual(["inserted", "inserted", "inserted"]);
  const renamed = again.map(({ id, timestamp }) => `${id}~${timestamp}`);
  renamed.forEach((id, at) => expected.set(id, { ...again[at], id }));

  const billed = () => rows.snapshot(UNCONFINED, async ({ billing }) => costBy((await billing()).aggregate));
  const before = await billed();
  const { priceVersion } = await rows.fence({ advanceTo: START + DAY, lifts: 0 });
  // One of the days before the horizon becomes sums, and the others are still rows.
  await rows.expire(100, priceVersion);
  expected.delete("waited");
  const onProgress = async () => expect(await rows.expire(100, priceVersion)).toBe(false);
  expect(await moveRows("postgres", { onProgress, pageRows: 3 })).toMatchObject({ renamed });
  await expectRowsIn("postgres");
  expect(await billed()).toBe(before);
  while (await rows.expire(100, priceVersion));
  expect([await billed(), await countOf(sql`traces WHERE "timestamp" < '2025-03-11Z'`)]).toEqual([before, 0]);
});
