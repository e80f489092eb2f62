import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { askedBy } from "@/lib/base/asker";
import { groupBy } from "@/lib/base/group-by";
import { Random } from "@/lib/base/random";
import { ask, LOCAL_ADMIN } from "@/lib/base/testing/ask";
import { DAY, HOUR, MINUTE, toIso } from "@/lib/base/time-range";
import { useTestDatabase } from "@/lib/db/testing/database";
import { postQuery } from "@/lib/features/explore/run-query";
import { testService } from "@/lib/ingest/testing/post";
import { needsOf } from "@/lib/query/aggregation";
import { byOutcome } from "@/lib/query/by-outcome";
import { toConditions } from "@/lib/query/filters";
import { RUN_SORTS } from "@/lib/query/runs";
import { rows, UNCONFINED } from "@/lib/rows";
import { SCAN_ROWS } from "@/lib/rows/clickhouse/read/runs-of-days";
import { SLICE_ROWS } from "@/lib/rows/postgres/read/slices";
import { rollUpPending } from "@/lib/rows/postgres/rollups/roll-up";
import { storedRows } from "@/lib/rows/testing/stored-rows";
import { listRuns } from "./list-runs";

useTestDatabase();

const START = Date.UTC(2025, 2, 1);
const ALL = { from: toIso(START - 30 * DAY), to: toIso(START + 30 * DAY) };
const callerOf = (tenant) => ({ ...LOCAL_ADMIN, tenant });

async function everyPage(asked, tenant = null) {
  const found = [];
  let cursor;
  do {
    const page = await ask(listRuns, { ...asked, cursor }, callerOf(tenant));
    found.push(...page.rows);
    cursor = page.next_cursor;
  } while (cursor);
  return found;
}

describe("in small slices", () => {
  const usual = [{ ...SLICE_ROWS }, { ...SCAN_ROWS }];
  beforeAll(() => {
    Object.assign(SLICE_ROWS, { server: 48, embedded: 48 });
    SCAN_ROWS.most = 800;
  });
  afterAll(() => {
    Object.assign(SLICE_ROWS, usual[0]);
    Object.assign(SCAN_ROWS, usual[1]);
  });

  const random = new Random(15, 0);
  const oneOf = (values) => values[random.integer(0, values.length - 1)];
  const HOURS = [0, 1, 2, 23, 24, 50, 51, 120, 200];
  const someTime = () => START + oneOf(HOURS) * HOUR + random.integer(0, 3) * 15 * MINUTE;

  /** Mostly near its trace's time and with ties, sometimes days away, and sometimes another tenant's. */
  function someRow({ trace_id, time, tenant }) {
    const kind = oneOf(["llm", "llm", "llm", "tool", "step"]);
    return {
      id: `${trace_id}-${kind}-${random.integer(0, 2)}`,
      retry_count: kind === "llm" ? random.integer(0, 2) : 0,
      timestamp: random.chance(0.1) ? someTime() : time + random.integer(0, 3) * 1000,
      trace_id,
      kind,
      tenant: random.chance(0.1) ? oneOf(["a", "b", "gone"]) : tenant,
      model: oneOf(["x", "y", "z"]),
      status: oneOf(["ok", "ok", "error"]),
      duration_ms: oneOf([null, 0.1, 700.25, 2500]),
      cost_usd: oneOf([null, 0.25, 1, random.integer(1, 999) / 1000]),
    };
  }

  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const known = (values) => values.filter((value) => value !== null);

  function recount(stored, { from, to, filters }, tenant) {
    const seen = stored.filter((row) => row.trace_id && (!tenant || row.tenant === tenant));
    return [...groupBy(seen, (row) => [row.trace_id]).values()].flatMap((own) => {
      const attempts = own.filter(({ kind }) => kind === "llm");
      const [first] = attempts.filter(({ id }) => id === attempts[0].id).sort((a, b) => b.retry_count - a.retry_count);
      const start = own[0].timestamp;
      if (!first || start < Date.parse(from) || start >= Date.parse(to)) return [];
      if (Object.entries(filters).some(([field, value]) => first[field] !== value)) return [];
      const costs = known(own.filter(({ kind }) => kind !== "step").map((row) => row.cost_nanos));
      const ends = own.map((row) => row.timestamp - start + row.duration_ms);
      return {
        trace_id: first.trace_id,
        timestamp: toIso(start),
        model: first.model,
        turns: new Set(attempts.map(({ id }) => id)).size,
        cost_usd: costs.length > 0 ? sum(costs) / 1e9 : null,
        duration_ms: own.some((row) => row.duration_ms !== null) ? Math.max(...ends) : null,
      };
    });
  }

  function sorted(runs, sort) {
    const [field, direction] = sort.startsWith("-") ? [sort.slice(1), -1] : [sort, 1];
    const compare = (a, b) => (a === b ? 0 : a === null ? 1 : b === null ? -1 : a < b ? -direction : direction);
    return runs.toSorted((a, b) => compare(a[field], b[field]) || (a.trace_id < b.trace_id ? -1 : 1));
  }

  function figuresOf(runs) {
    const valuesOf = (field) => known(runs.map((run) => run[field])).sort((a, b) => a - b);
    const [costs, durations] = [valuesOf("cost_usd"), valuesOf("duration_ms")];
    return {
      runs: runs.length,
      run_cost_usd_count: costs.length,
      run_cost_usd_avg: costs.length > 0 ? expect.closeTo(sum(costs) / costs.length, 9) : null,
      run_turns_p50: valuesOf("turns")[Math.ceil(runs.length / 2) - 1],
      run_duration_ms_p90: durations[Math.ceil((durations.length * 90) / 100) - 1] ?? null,
    };
  }

  async function expectRecount(stored, scope, sort, tenant) {
    const runs = recount(stored, scope, tenant);
    expect(await everyPage({ ...scope, sort, limit: 40 }, tenant)).toMatchObject(sorted(runs, sort));

    const query = { ...scope, metrics: Object.keys(figuresOf([])), group_by: ["model"], interval: "1d" };
    const answer = (await ask(postQuery, query, callerOf(tenant))).rows.filter((row) => row.runs > 0);
    const groups = groupBy(runs, ({ timestamp, model }) => [timestamp.slice(0, 10), model]);
    expect(
      Object.fromEntries(answer.map((row) => [JSON.stringify([row.time.slice(0, 10), row.model]), row])),
    ).toMatchObject(Object.fromEntries(Array.from(groups, ([place, own]) => [place, figuresOf(own)])));
    expect(answer).toHaveLength(groups.size);
  }

  test("lists and metrics agree with a recount, as rows come, change and go", async () => {
    const service = testService();
    const traces = Array.from({ length: 48 }, (_, n) => ({
      trace_id: `t${n}`,
      time: someTime(),
      tenant: oneOf(["a", "a", "a", "b"]),
    }));
    const post = (count) => service.post(Array.from({ length: count }, () => someRow(oneOf(traces))));
    const change = async (how) => rows.change([oneOf(await storedRows()), oneOf(await storedRows())], how);
    const postAway = (days) =>
      service.post(
        [0, 1, 2, 3].map(() => ({ ...someRow(oneOf(traces)), id: random.hex(8), timestamp: START + days * DAY })),
      );
    const changeAway = async (how) =>
      rows.change(
        (await storedRows()).filter(({ timestamp }) => timestamp < START || timestamp > START + 9 * DAY),
        how,
      );
    const steps = [
      () => post(2),
      () => postAway(12),
      () => postAway(-3),
      () => changeAway((row) => ({ ...row, cost_nanos: 7e9 })),
      () => changeAway(() => null),
      () => change(() => null),
      () => change((row) => ({ ...row, timestamp: someTime() })),
    ];
    const middle = { from: toIso(START + 75 * MINUTE), to: toIso(START + 51 * HOUR + 1) };
    const eraseTenant = async () => {
      for (let step; step?.mark == null && step?.next !== "done";) step = await rows.erase({ tenant: "gone" }, 50);
    };
    await post(200);
    await rollUpPending();

    // The first questions come again after each step, so that they are answered from what was kept.
    for (const [round, step] of [...steps, eraseTenant].entries()) {
      await step();
      if (round % 3 === 0) await rollUpPending();
      const stored = await storedRows();
      await expectRecount(stored, { ...ALL, filters: {} }, "-cost_usd", null);
      await expectRecount(stored, { ...middle, filters: { model: "x" } }, "turns", null);
      const tenant = oneOf([null, "a", "b"]);
      const filters = oneOf([{}, { tenant: "b" }, { status: "ok" }]);
      await expectRecount(stored, { ...oneOf([ALL, middle]), filters }, RUN_SORTS[round % RUN_SORTS.length], tenant);
    }
    await rows.fence({ advanceTo: START + DAY, lifts: 0 });
    const kept = (await storedRows()).filter(({ timestamp }) => timestamp >= START + DAY);
    await expectRecount(kept, { ...ALL, filters: {} }, "-cost_usd", null);
  });

  test("what has not changed is not read again", async () => {
    const sharesDone = async () => {
      const shares = [];
      const asker = { signal: new AbortController().signal, beginStep: () => (done) => shares.push(done) };
      await askedBy(asker, () => ask(listRuns, { ...ALL, sort: "duration_ms" }));
      return shares;
    };
    await rollUpPending();
    expect((await sharesDone()).filter((done) => done > 0 && done < 1).length).toBeGreaterThan(1);
    expect(await sharesDone()).toEqual([]);
  });
});

const LATER = START + 60 * DAY;
const call = (trace_id, ms, more) => ({ trace_id, timestamp: LATER + ms, model: "m", duration_ms: 10, ...more });

test("run metrics rank groups, leave the rest as `other`, and stand beside other metrics", async () => {
  const service = testService();
  await service.post([
    call("r1", -1, { kind: "tool", cost_usd: 4 }),
    call("r1", 0, { tenant: "a", cost_usd: 1 }),
    call("r1", 5, { tenant: "b", cost_usd: 1 }),
    call("r2", 0, { tenant: "b", cost_usd: 2 }),
    call("r3", 0, { tenant: "c", cost_usd: 3 }),
    call(null, 0, { tenant: "d", cost_usd: 9 }),
  ]);
  const metrics = ["runs", "run_cost_usd_p99", "requests"];
  expect(await service.query({ metrics, group_by: ["tenant"], order_by: "-run_cost_usd_p99", limit: 1 })).toEqual([
    { tenant: "a", runs: 1, run_cost_usd_p99: 6, requests: 1 },
    { tenant: null, other: true, runs: 2, run_cost_usd_p99: 3, requests: 4 },
  ]);
  const hours = { from: toIso(LATER - 2 * HOUR), to: toIso(LATER + HOUR), interval: "1h" };
  expect(await service.query({ metrics, ...hours })).toMatchObject([
    { runs: 0, run_cost_usd_p99: null, requests: 0 },
    { runs: 1, run_cost_usd_p99: 6, requests: 0 },
    { runs: 2, run_cost_usd_p99: 3, requests: 5 },
  ]);
});

test("by outcome, a run counts whole when its last row ends", async () => {
  const service = testService();
  await service.post([call("slow", 0, { cost_usd: 1 }), call("slow", HOUR, { cost_usd: 2, duration_ms: HOUR })]);
  const costsIn = async (from) => {
    const asked = { range: { from, to: from + HOUR }, conditions: toConditions(service.filters), groupBy: [] };
    const groups = await rows.snapshot(UNCONFINED, ({ aggregate }) =>
      byOutcome(aggregate)({ ...asked, ...needsOf(["runs"]) }),
    );
    return groups.flatMap(({ runs }) => runs?.sum("run_cost_usd") ?? []);
  };
  expect([await costsIn(LATER), await costsIn(LATER + HOUR), await costsIn(LATER + 2 * HOUR)]).toEqual([[], [], [3]]);
});

test("many runs are paged through, and their percentiles are within 1%", async () => {
  const service = testService();
  const costs = Array.from({ length: 1200 }, (_, n) => (n + 1) / 100);
  await service.post(costs.map((cost_usd, n) => call(`many${n}`, DAY + n, { cost_usd })));
  const range = { from: toIso(LATER + DAY), to: toIso(LATER + 2 * DAY) };
  const listed = await everyPage({ ...range, sort: "cost_usd", limit: 150 });
  expect(listed.map(({ cost_usd }) => cost_usd)).toEqual(costs);
  const [total] = await service.query({ ...range, metrics: ["run_cost_usd_p50", "run_cost_usd_avg", "run_turns_p99"] });
  expect(total).toMatchObject({ run_cost_usd_avg: 6.005, run_turns_p99: 1 });
  expect(Math.abs(total.run_cost_usd_p50 / 6 - 1)).toBeLessThan(0.01);
});

test("a run of thousands of rows is listed whole", async () => {
  const service = testService();
  const at = (n) => 3 * DAY + 20 * n;
  await service.post([
    ...Array.from({ length: 5100 }, (_, n) => call("long", at(n), { kind: n % 2 ? "tool" : "llm", cost_usd: 0.01 })),
    call("short", at(0), { cost_usd: 1 }),
  ]);
  expect(await everyPage({ filters: service.filters, sort: "-cost_usd" })).toMatchObject([
    { trace_id: "long", turns: 2550, tool_calls: 2550, cost_usd: 51, model_ms: 25_500, waiting_ms: 50_990 },
    { trace_id: "short", turns: 1 },
  ]);
});

test("a cursor of another sort is refused", async () => {
  const { next_cursor: cursor } = await ask(listRuns, { sort: "turns", limit: 1 });
  await expect(ask(listRuns, { sort: "-turns", cursor })).rejects.toMatchObject({ code: "invalid_cursor" });
});
