import { beforeAll, expect, test } from "vitest";
import { groupBy } from "@/lib/base/group-by";
import { Random } from "@/lib/base/random";
import { DAY, HOUR, toIso } from "@/lib/base/time-range";
import { useTestDatabase } from "@/lib/db/testing/database";
import { testService } from "@/lib/ingest/testing/post";
import { needsOf } from "@/lib/query/aggregation";
import { byOutcome } from "@/lib/query/by-outcome";
import type { Query, ResultRow } from "@/lib/query/query";
import { querySchema } from "@/lib/query/query-schema";
import { type Confinement, rows, UNCONFINED } from "@/lib/rows";
import { SCAN_ROWS } from "@/lib/rows/clickhouse/read/runs-of-days";
import { MOST_HASHES, setOfValues, sizeOfSet } from "@/lib/rows/distinct-set";
import { drainBelow } from "@/lib/rows/postgres/rollups/backlog";
import { inSlicesOf } from "@/lib/rows/testing/small-slices";
import { runQuery } from "./run-query";

useTestDatabase();

/** A Monday. */
const START = Date.UTC(2025, 0, 6);
const RANGE = { from: toIso(START), to: toIso(START + 8 * DAY) };
const random = new Random(15, 0);

function callOf(n: number) {
  const tenant = random.pick([
    ["a", 60],
    ["b", 25],
    ["c", 8],
    ["d", 5],
    ["nameless", 2],
  ]);
  const at = START + random.integer(0, 7 * DAY - 1);
  const isKnown = (): boolean => tenant !== "nameless" && random.chance(0.98);
  return {
    at,
    tenant,
    id: `call-${n}`,
    duration_ms: random.chance(0.05) ? 3 * HOUR : random.integer(1, 50_000),
    user_id: isKnown() ? `ü${random.integer(1, tenant === "d" ? 3000 : 300)}` : undefined,
    session_id: isKnown() ? `s-${random.hex(random.integer(4, 12))}` : undefined,
  };
}
type Call = ReturnType<typeof callOf>;

let calls = Array.from({ length: MOST_HASHES + 600 }, (_, n) => callOf(n));

async function post(some: Call[]): Promise<void> {
  const sent = some.map(({ at, ...call }) => ({ ...call, timestamp: toIso(at), model: "m", cost_usd: 1 }));
  expect((await testService().post(sent)).rejected).toEqual([]);
}

function recount(some: Call[], field: "user_id" | "session_id"): number | null {
  const values = new Set(some.flatMap((call) => call[field] ?? []));
  if (values.size <= MOST_HASHES) return values.size || (some.length > 0 ? null : 0);
  // Every store must give this very estimate.
  const estimate = sizeOfSet(setOfValues(Buffer.from(["", ...values].join("\0"))));
  expect(Math.abs(estimate / values.size - 1)).toBeLessThan(0.02);
  return estimate;
}

const figuresOf = (some: Call[] = []): ResultRow => ({
  users: recount(some, "user_id"),
  sessions: recount(some, "session_id"),
});
const ofTenants = (...tenants: string[]): Call[] => calls.filter(({ tenant }) => tenants.includes(tenant));
const onDay = (some: Call[], day: number): Call[] => some.filter(({ at }) => Math.floor((at - START) / DAY) === day);

async function query(asked: Partial<Query> = {}, confinement: Confinement = UNCONFINED): Promise<ResultRow[]> {
  return (await runQuery(confinement, querySchema.parse({ ...RANGE, metrics: ["users", "sessions"], ...asked }))).rows;
}

async function inSlices<Result>(work: () => Promise<Result>): Promise<Result> {
  const usual = SCAN_ROWS.most;
  SCAN_ROWS.most = 3000;
  return inSlicesOf(12_000, work).finally(() => (SCAN_ROWS.most = usual));
}

beforeAll(async () => {
  await post(calls);
  await drainBelow(1);
});

test("the counts are a recount's: at once, beside other figures, in slices, and from the parts that were kept", async () => {
  expect(figuresOf(calls).sessions).toBeGreaterThan(MOST_HASHES);
  const days = Array.from({ length: 8 }, (_, day) => figuresOf(onDay(calls, day)));
  const ask = async (): Promise<ResultRow[][]> => [await query(), await query({ interval: "1d" })];
  for (const answers of [await ask(), await inSlices(ask), await inSlices(ask)])
    expect(answers).toMatchObject([[figuresOf(calls)], days]);
  const beside = await query({ metrics: ["sessions", "duration_ms_p50", "cost_usd", "users"] });
  expect(beside).toMatchObject([{ ...figuresOf(calls), cost_usd: calls.length }]);
});

test("an hour of the week counts each value once", async () => {
  const hours = groupBy(calls, ({ at }) => [Math.floor((at - START) / HOUR)]);
  const expected = Array.from({ length: 168 }, (_, hour) => figuresOf(hours.get(`[${hour}]`)));
  expect(await inSlices(() => query({ interval: "hour_of_week" }))).toMatchObject(expected);
});

test("groups are ranked by their counts, and the others count each value once between them", async () => {
  const groups = [ofTenants("d"), ofTenants("a"), ofTenants("b", "c", "nameless")];
  const asked: Partial<Query> = { group_by: ["tenant"], order_by: "-users", limit: 2 };
  expect(await query(asked)).toMatchObject(groups.map(figuresOf));
  const daily = [0, 1, 2, 3, 4, 5, 6].flatMap((day) => groups.map((some) => figuresOf(onDay(some, day))));
  expect(await inSlices(() => query({ ...asked, interval: "1d" }))).toMatchObject(daily);
});

test("a confined caller counts its own tenant's, and rows that name nobody give no count", async () => {
  expect(await inSlices(() => query({}, { tenant: "c" }))).toEqual([figuresOf(ofTenants("c"))]);
  expect(await query({}, { tenant: "nameless" })).toEqual([{ users: null, sessions: null }]);
});

test("an alert counts a user where the call's outcome was known", async () => {
  const starts = [START + DAY, START + 2 * DAY, START + 3 * DAY];
  const range = { from: starts[0]!, to: START + 4 * DAY };
  const asked = { range, buckets: { starts, end: range.to }, conditions: [], groupBy: [], ...needsOf(["sessions"]) };
  const ask = async (): Promise<(number | undefined)[]> =>
    (await rows.snapshot(UNCONFINED, ({ aggregate }) => byOutcome(aggregate)(asked)))
      .sort((a, b) => a.bucket - b.bucket)
      .map((totals) => totals.distinct?.("session_id"));
  const ended = calls.map((call) => ({ ...call, at: call.at + call.duration_ms }));
  const expected = [1, 2, 3].map((day) => recount(onDay(ended, day), "session_id"));
  expect([await ask(), await inSlicesOf(1000, ask)]).toEqual([expected, expected]);
});

test("what was kept hides neither a late row nor an erasure", async () => {
  await inSlices(query);
  calls.push({ ...callOf(-1), at: START, tenant: "a", user_id: "late" });
  await post(calls.slice(-1));
  expect(await inSlices(query)).toEqual([figuresOf(calls)]);

  // One step leaves ClickHouse with the rows and their copies.
  await rows.erase({ tenant: "d" }, calls.length);
  calls = ofTenants("a", "b", "c", "nameless");
  expect([await query(), await inSlices(query)]).toEqual([[figuresOf(calls)], [figuresOf(calls)]]);
});
