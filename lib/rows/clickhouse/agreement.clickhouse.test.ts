// The same writes go to both stores, and every read must then give the same from each.
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "@/lib/base/parse";
import { DAY, HOUR } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { ingestRows } from "@/lib/ingest/ingest-rows";
import { answerQuery } from "@/lib/query/answer";
import { byOutcome } from "@/lib/query/by-outcome";
import { METRICS } from "@/lib/query/metrics";
import { querySchema } from "@/lib/query/query-schema";
import { resolveQuery } from "@/lib/query/resolve";
import { UNCONFINED } from "../confinement";
import { drainBelow } from "../postgres/rollups/backlog";
import { DURATION, randomTraffic, START } from "../postgres/rollups/testing/random-traffic";
import { postgresStore } from "../postgres/store";
import { inSlicesOf } from "../testing/small-slices";
import { SCAN_ROWS } from "./read/runs-of-days";
import { clickHouseStore } from "./store";
import { useTestClickHouse } from "./testing/database";

useTestClickHouse();
// Otherwise only the rows' home takes writes.
beforeAll(() => database.execute(sql`DROP TRIGGER require_home ON traces`));

const AWKWARD = ["it's", "a\\b", "\\'; DROP TABLE x --", "Ünï 😀", "{p:String}", "%_", "NULL", "\\N", "tab\there"];
const METADATA = [1, 1.5, -3, 1e21, 1e-7, true, false, "1", "true", "", ...AWKWARD];
const FILTERS = [
  { "metadata.k": 1 },
  { "metadata.k": { gte: 1 } },
  { "metadata.k": { lt: 1.2 } },
  { "metadata.k": { not: [true, "it's"] } },
  { "metadata.k": [null, 1e-7, "0.0000001"] },
  { "metadata.it's": { contains: "Nï" } },
  { release: AWKWARD.slice(0, 5) },
  { release: { not: [AWKWARD[1], null] } },
  { release: { contains: "%" } },
  { input_tokens: { gt: 4000, lte: 9000 } },
  { cached_input_tokens: null },
  { cost_usd: { gte: 0.005, lt: 1e300 } },
  { ttft_ms: { lt: 120.5 }, streaming: { not: [true] } },
  { http_status: { not: [200] } },
  ...["unpriced", "unmetered", "itemised", "limited"].flatMap((flag) => [{ [flag]: true }, { [flag]: false }]),
];
const CHANGES = [
  () => null,
  (row) => ({ ...row, cost_nanos: (row.cost_nanos ?? 0) + 7, metadata: null }),
  (row) => ({ ...row, tenant: "moved", timestamp: row.timestamp + 20 * HOUR, ttft_ms: 0 }),
];
const EVERYTHING = { range: { from: START, to: START + DURATION + 9 * DAY }, conditions: [] };

async function expectSame(what, read, tidy = (found) => found) {
  const expected = await read(postgresStore);
  expect(tidy(await read(clickHouseStore), expected), JSON.stringify(what)).toEqual(tidy(expected, expected));
  return expected;
}

const inAnyOrder = (found) => found.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));

/** Means of fractional milliseconds depend, in their last digits, on the order of addition. Percentiles must be the very same. */
const withoutNoise = (found, expected) =>
  found.map((row, at) =>
    Object.fromEntries(
      Object.entries(row).map(([name, value]) => {
        const other = expected[at]?.[name];
        const isMean = METRICS[name]?.unit === "ms" && !METRICS[name].formula.distribution;
        return [name, isMean && value !== null && other !== null && Math.abs(value - other) < 1e-6 ? other : value];
      }),
    ),
  );

describe.each([1])("seed %i", (seed) => {
  const traffic = randomTraffic(seed);
  const pick = (values) => values[Math.floor(traffic.random() * values.length)];
  const sent = [];
  const some = (count) => Array.from({ length: count }, () => pick(sent));
  const confinement = () => (traffic.random() < 0.2 ? { tenant: "b" } : UNCONFINED);

  function newRow(id) {
    const row = traffic.row(`${pick(["", "é", "😀", "\uffee"])}${id}`);
    const left = pick(["0", "17", "99.5", "100, 100;w=60", "-1"]);
    const limit = pick([{}, { "x-ratelimit-limit-tokens": "100" }, { "x-ratelimit-limit-tokens": "0" }]);
    return {
      ...row,
      received_at: row.timestamp + pick([2000, 40_000, 400_000, 3 * DAY]),
      release: pick([null, ...AWKWARD]),
      metadata: pick([null, { "it's": pick(METADATA), k: pick(METADATA) }, { zz: 0, k: pick(METADATA), a: "x" }]),
      error: row.status === "error" ? pick([{ type: "api_error", code: "b'\\" }, "Bad gateway"]) : null,
      headers:
        row.timestamp % 1000 && traffic.random() < 0.3 ? { "x-ratelimit-remaining-tokens": left, ...limit } : null,
    };
  }

  function newQuery() {
    const query = traffic.query();
    if (traffic.random() < 0.4) Object.assign(query.filters, pick(FILTERS));
    if (traffic.random() < 0.2) query.group_by = [pick(["metadata.k", "release"]), ...query.group_by.slice(0, 1)];
    // Only these are answered from ClickHouse's totals.
    else if (traffic.random() < 0.4) Object.assign(query, { filters: {}, group_by: pick([[], ["status"], ["model"]]) });
    return { query, confinement: confinement(), isByOutcome: traffic.random() < 0.15 && !query.interval };
  }

  const expectSameAnswer = (asked) =>
    expectSame(
      asked,
      (store) =>
        store.snapshot(asked.confinement, async ({ aggregate }) => {
          const resolved = resolveQuery(parse(querySchema, asked.query), Date.now());
          return (await answerQuery(resolved, asked.isByOutcome ? byOutcome(aggregate) : aggregate)).rows;
        }),
      withoutNoise,
    );

  async function write(round, count) {
    const rows = Array.from({ length: count }, (_, n) => newRow(`${seed}-${round}-${n}`));
    sent.push(...rows);
    const again = [...some(20), ...some(20).map((row) => ({ ...row, input_tokens: 1 }))];
    const reply = await ingestRows(
      [...rows, ...again].map((value) => ({ value })),
      {},
      (batch) => expectSame("append", (store) => store.append(batch)),
    );
    expect([reply.accepted >= count, reply.duplicates > 0, reply.rejected.length > 0]).toEqual([true, true, true]);
    for (const change of CHANGES) {
      const changed = some(30);
      expect(await expectSame("change", (store) => store.change(changed, change))).toBeGreaterThan(0);
    }
  }

  test("queries give the same figures, from rows, totals and what was kept before a change", async () => {
    const usual = SCAN_ROWS.most;
    SCAN_ROWS.most = 3000;
    const repeated = [];
    let counted = 0;
    try {
      for (const [round, count] of [4000, 3].entries()) {
        await write(round, count);
        await drainBelow(1);
        for (let n = 0; n < 20; n++) {
          const asked = newQuery();
          counted += (await expectSameAnswer(asked)).filter(({ requests }) => requests > 0).length;
        }
        while (repeated.length < 6) {
          const asked = newQuery();
          const wide = { from: "2026-03-04T05:03Z", to: "2026-03-14", interval: pick([undefined, "1d"]) };
          repeated.push({ ...asked, query: { ...asked.query, ...wide, filters: pick(FILTERS.slice(9)) } });
        }
        for (const asked of repeated) await inSlicesOf(900, () => expectSameAnswer(asked));
      }
    } finally {
      SCAN_ROWS.most = usual;
    }
    expect(counted).toBeGreaterThan(500);
  });

  test("every filter finds the same rows", async () => {
    for (const filters of FILTERS) {
      const query = { from: "2026-03-01", to: "2026-04-01", filters, metrics: ["requests", "cost_usd"] };
      const [total] = await expectSameAnswer({ query, confinement: UNCONFINED });
      expect(total.requests, JSON.stringify(filters)).toBeGreaterThan(0);
    }
  });

  test.each([
    ["timestamp", true, undefined],
    ["timestamp", false, []],
    ["ttft_ms", true, []],
    ["cost_usd", false, ["cost_nanos"]],
  ])("pages by %s (descending: %s) hold the same rows", async (field, descending, columns) => {
    const request = { ...EVERYTHING, sort: { field, descending }, limit: 1500, columns };
    const everyRow = async (store) => {
      const rows = [];
      let page;
      do rows.push(...(page = await store.list(UNCONFINED, { ...request, after: page?.next })).rows);
      while (page.next);
      // The order of keys shows in replies and exports.
      return rows.map((row) => ({ ...row, text: JSON.stringify([row.metadata, row.headers, row.error]) }));
    };
    expect((await expectSame(request, everyRow)).length).toBeGreaterThan(3900);
  });

  test("counts, headroom, extents and the rows that a price reaches are the same", async () => {
    const by = ["streaming", "unpriced", "metadata.k", { has: "metadata" }, { field: "queue_ms", edges: [0, 20] }];
    const lastDays = { from: START + 5 * DAY + 1000, to: START + DURATION };
    const targets = [{ model: "gpt-4o", provider: "openai", provider_account: null, from: START + DAY }];
    const located = (store) => store.snapshot(UNCONFINED, ({ locate }) => locate(targets));
    const reads = {
      count: (store) => store.count(UNCONFINED, { ...EVERYTHING, by, least: "ttft_ms", among: "all" }),
      earlier: (store) =>
        store.count(UNCONFINED, { range: lastDays, conditions: [], by: ["status"], among: "sent-earlier" }),
      headroom: (store) => store.headroom(UNCONFINED, EVERYTHING, 12),
      tenants: (store) => store.tenants(UNCONFINED),
      extent: async (store) => [await store.extent({ tenant: "c" }), await store.extent(UNCONFINED)],
      reached: async (store) => store.find(UNCONFINED, { targets, ranges: await located(store), columns: [] }),
    };
    for (const [name, read] of Object.entries(reads))
      expect((await expectSame(name, read, inAnyOrder)).length).toBeGreaterThan(1);
  });
});
