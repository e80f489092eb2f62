import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { groupBy } from "@/lib/base/group-by";
import { DAY } from "@/lib/base/time-range";
import { PriceBook } from "@/lib/pricing/book/price-book";
import { chargeRow } from "@/lib/pricing/charge-row";
import { ratesFor } from "@/lib/pricing/rates-for";
import { reportedCost } from "@/lib/pricing/reported-cost";
import { testRow } from "@/lib/pricing/testing/test-row";
import { UNPRICED } from "@/lib/pricing/unpriced";
import { EFFECTS } from "./effects";
import { explainChange } from "./explain";
import { pairOf } from "./pair";
import { PRICE_DIMENSIONS, pricesInForce } from "./prices-in-force";
import { USAGE_MEASURES } from "./usage";

const START = Date.UTC(2026, 4, 1);
const RANGES = { before: { from: START, to: START + DAY }, after: { from: START + DAY, to: START + 2 * DAY } };
const SEEDED = { seed: 20260501, numRuns: 40 };
const CALLER = ["tenant", "prompt_name", "prompt_version", "route"];
const PRICE = { input: 3, cached_input: 0.3, cache_write: 3.75, cache_write_1h: 6, output: 15 };
const TIER = {
  above_input_tokens: 200_000,
  input: 6,
  cached_input: 0.9,
  cache_write: 7.5,
  cache_write_1h: 12,
  output: 22.5,
};
const CALL = { model: "a", input_tokens: 1000, cached_input_tokens: 500, output_tokens: 100, count: 100 };
const BOOK = [{ model: "a" }, { model: "b", input: 1, output: 4 }, { model: "long", tiers: [TIER] }];
const fromHour = (hour) => new Date(RANGES.after.from + hour * 3_600_000).toISOString();

/** One row's measures, `count` times over, priced as ingest prices it. */
function measure({ count, hour = 1, ...fields }, side, book) {
  const row = testRow({
    provider_account: null,
    region: null,
    timestamp: RANGES[side].from + hour * 3_600_000,
    ...fields,
  });
  const price = ratesFor(row, book);
  const worked = price && chargeRow(row, price.rates, price.source);
  const cost = row.reported_cost_usd === null ? (worked ?? UNPRICED) : reportedCost(row.reported_cost_usd, worked);
  const isItemised = cost.output_cost_nanos !== null && row.status !== "rate_limited";
  const values = {
    ...row,
    ...cost,
    requests: 1,
    rate_limited: row.status === "rate_limited",
    priced_rows: cost.cost_nanos !== null,
    unpriced_rows: cost.cost_nanos === null && row.input_tokens > 0,
    input_reporting_rows: row.input_tokens !== null,
    unitemised_rows: !isItemised,
    ...(!isItemised && Object.fromEntries(Object.entries(row).map(([name, value]) => [`unitemised_${name}`, value]))),
  };
  return { row, totals: Object.fromEntries(USAGE_MEASURES.map((name) => [name, Number(values[name] ?? 0) * count])) };
}

function setUp(before, after, prices = [], cutBy = [...PRICE_DIMENSIONS, "status"]) {
  const blank = { provider: null, provider_account: null, region: null, service_tier: null, from: null, tiers: [] };
  const book = new PriceBook(
    1,
    [...BOOK, ...prices].map((price) => ({ ...blank, ...PRICE, ...price })),
  );
  const calls = pairOf((side) => ({ before, after })[side].map((call) => measure({ ...CALL, ...call }, side, book)));
  const cut = (fields) =>
    pairOf((side) =>
      [...groupBy(calls[side], ({ row }) => fields.map((field) => row[field])).values()].map((alike) => ({
        where: Object.fromEntries(fields.map((field) => [field, alike[0].row[field] ?? null])),
        total: (name) => alike.reduce((sum, { totals }) => sum + totals[name], 0),
      })),
    );
  return [cut([...CALLER, ...cutBy]), pricesInForce(RANGES, book)] as const;
}
const explain = (before, after, prices = []) => explainChange(...setUp(before, after, prices));
const nanos = (usd) => Math.round(usd * 1e9);

function expectOnly(effect, { change, effects }) {
  expect(effects).toEqual(Object.fromEntries(EFFECTS.map((name) => [name, name === effect ? change : 0])));
}

const long = { model: "long", input_tokens: 300_000, cached_input_tokens: 150_000 };
const short = { model: "long", input_tokens: 100_000, cached_input_tokens: 50_000 };
const noCounts = { input_tokens: null, cached_input_tokens: null, output_tokens: null };
const big = { input_tokens: 8000, output_tokens: 900 };
const chat = { prompt_name: "chat" };
const search = { prompt_name: "search", ...big };
const searching = (web_searches) => ({
  provider: "anthropic",
  model: "claude-sonnet-4-5",
  billed_items: { web_searches },
});
const FEES = { web_searches: 0.01, file_searches: 0.002, input_audio_tokens: 40 };
const feesOf = (items, hour = 0) => [
  { model: "fees", items: FEES },
  { model: "fees", items: { ...FEES, ...items }, from: fromHour(hour) },
];
const billing = (billed_items) => [{ model: "fees", billed_items }];
const unknown = { model: "unknown" };

test.each([
  ["volume", "an empty baseline", [], [{}, { model: "b" }]],
  ["volume", "an empty window", [{}, { model: "b" }], []],
  ["volume", "calls that are now refused", [{}], [{ count: 60 }, { status: "rate_limited", output_tokens: null }]],
  ["volume", "beside unpriced calls", [{}, unknown], [{ count: 300 }, { ...unknown, count: 7 }]],
  ["volume", "reported costs with counts", [{ reported_cost_usd: 1 }], [{ reported_cost_usd: 1, count: 150 }]],
  ["mix", "a new model", [{}], [{ model: "b" }]],
  ["mix", "to a model that the tenant's longer calls were on", [big, { model: "b" }], [big, {}]],
  ["mix", "from a model that keeps the longer calls", [big, {}], [big, { model: "b" }]],
  ["mix", "a new model under a new version", [{ prompt_version: "1" }], [{ prompt_version: "2", model: "b" }]],
  [
    "volume",
    "one prompt grows as another shrinks",
    [chat, search],
    [
      { ...chat, count: 50 },
      { ...search, count: 150 },
    ],
  ],
  ["volume", "one tenant leaves as another comes", [{ tenant: "x" }], [{ tenant: "y", model: "b", ...big }]],
  ["output_size", "a renamed prompt", [chat], [{ prompt_name: "talk", output_tokens: 300 }]],
  ["volume", "calls that each pay for a search", [searching(1)], [{ ...searching(1), count: 300 }]],
  ["other", "more searches a call", [searching(1)], [searching(3)]],
  ["output_size", "beside searches", [searching(2)], [{ ...searching(2), output_tokens: 300 }]],
  [
    "mix",
    "calls that take their searches to another model",
    [searching(2)],
    [{ ...searching(2), model: "claude-haiku-4-5" }],
  ],
  [
    "mix",
    "calls that take their searches to a model whose calls make none",
    [searching(2), { ...searching(0), model: "claude-haiku-4-5" }],
    [searching(2), searching(0)].map((call) => ({ ...call, model: "claude-haiku-4-5" })),
  ],
  ["price", "of a search", billing({ web_searches: 2 }), billing({ web_searches: 2 }), feesOf({ web_searches: 0.03 })],
  [
    "price",
    "of a search, to nothing",
    billing({ web_searches: 2 }),
    billing({ web_searches: 2 }),
    feesOf({ web_searches: 0 }),
  ],
  [
    "price",
    "of a search, part way through",
    billing({ web_searches: 2 }),
    [1, 20].map((hour) => ({ model: "fees", hour, count: 50, billed_items: { web_searches: 2 } })),
    feesOf({ web_searches: 0.03 }, 12),
  ],
  [
    "price",
    "of tokens and searches alike",
    [searching(2)],
    [searching(2)],
    [{ model: "claude-sonnet-4-5", percent_off: 20, input: null, output: null, from: fromHour(0) }],
  ],
  [
    "price",
    "of audio tokens",
    billing({ input_audio_tokens: 200 }),
    billing({ input_audio_tokens: 200 }),
    feesOf({ input_audio_tokens: 80 }),
  ],
  [
    "other",
    "more searches, while unused audio gets dearer",
    billing({ web_searches: 1 }),
    billing({ web_searches: 3 }),
    feesOf({ input_audio_tokens: 80 }),
  ],
  [
    "other",
    "more searches, while another item gets cheaper",
    billing({ web_searches: 1 }),
    billing({ web_searches: 3 }),
    feesOf({ file_searches: 0.001 }),
  ],
  ["mix", "a new route", [{}], [{ count: 50 }, { route: "/new", count: 50, ...big }]],
  ["mix", "a provider", [{}], [{ provider: "x" }], [{ model: "a", provider: "x", input: 9 }]],
  ["mix", "a region", [{}], [{ region: "eu" }], [{ model: "a", region: "eu", input: 9 }]],
  ["mix", "batch", [{ model: "gpt-4o" }], [{ model: "gpt-4o", service_tier: "batch" }]],
  ["input_size", "all cross a tier", [short], [long]],
  [
    "input_size",
    "a few cross a tier",
    [short],
    [
      { ...short, count: 90 },
      { ...long, count: 10 },
    ],
  ],
  [
    "input_size",
    "the mean stays",
    [{ ...long, input_tokens: 200_000, cached_input_tokens: 100_000, count: 200 }],
    [short, long],
  ],
  ["output_size", "only long calls", [short, long], [short, { ...long, output_tokens: 5000 }]],
  [
    "output_size",
    "under a new model version",
    [{ model_version: "a-1" }],
    [{ model_version: "a-2", output_tokens: 300 }],
  ],
  ["output_size", "reported", [{ reported_cost_usd: 1 }], [{ reported_cost_usd: 2, output_tokens: 300 }]],
  ["cache", "writes in place of reads", [{}], [{ cached_input_tokens: 0, cache_write_tokens: 500 }]],
  [
    "cache",
    "one-hour writes",
    [{ cache_write_tokens: 200 }],
    [{ cache_write_tokens: 200, cache_write_1h_tokens: 200 }],
  ],
  ["cache", "only long calls", [short, long], [short, { ...long, cached_input_tokens: 0 }]],
  [
    "price",
    "part way through",
    [{}],
    [{ count: 50 }, { count: 50, hour: 20 }],
    [{ model: "a", input: 5, from: fromHour(12) }],
  ],
  ["price", "to nothing", [{}], [{}], [{ model: "a", input: 0, cached_input: 0, output: 0, from: fromHour(0) }]],
  [
    "price",
    "of the tier alone",
    [short, long],
    [short, long],
    [{ model: "long", tiers: [{ ...TIER, input: 9 }], from: fromHour(0) }],
  ],
  [
    "price",
    "a tier is added",
    [{ ...long, model: "a" }, {}],
    [{ ...long, model: "a" }, {}],
    [{ model: "a", tiers: [TIER], from: fromHour(0) }],
  ],
  ["other", "no counts", [{}], [{}, { ...noCounts, reported_cost_usd: 0.5 }]],
  ["price", "the same counts at a new reported cost", [{ reported_cost_usd: 1 }], [{ reported_cost_usd: 2 }]],
  [
    "price",
    "counts that moved too little to explain a reported cost",
    [{ reported_cost_usd: 1 }],
    [{ reported_cost_usd: 2, output_tokens: 101 }],
  ],
  [
    "output_size",
    "reported, beside noise in the input",
    [{ ...unknown, reported_cost_usd: 1 }],
    [{ ...unknown, reported_cost_usd: 2, input_tokens: 1003, output_tokens: 300 }],
  ],
  [
    "cache",
    "reported",
    [{ ...unknown, reported_cost_usd: 1 }],
    [{ ...unknown, reported_cost_usd: 1.4, cached_input_tokens: 0 }],
  ],
  [
    "other",
    "two counts moved, and nothing tells their rates",
    [{ ...unknown, reported_cost_usd: 1 }],
    [{ ...unknown, ...big, reported_cost_usd: 2 }],
  ],
  ["other", "a sender starts to report", [{}], [{ reported_cost_usd: 2 }]],
  ["other", "a model gains a price", [{}, unknown], [{}, unknown], [{ ...unknown, from: fromHour(0) }]],
])("%s alone: %s", async (effect, _, before, after, prices = []) => {
  const reply = await explain(before, after, prices);
  expect(reply.change).not.toBe(0);
  expectOnly(effect, reply);
});

test("a price that came after the last call moved nothing", async () => {
  expectOnly(
    "output_size",
    await explain([{}], [{ output_tokens: 200 }], [{ model: "a", output: 40, from: fromHour(12) }]),
  );
});

test("two causes share what they did together equally", async () => {
  const plain = { input_tokens: 0, cached_input_tokens: 0 };
  const { effects } = await explain([plain], [{ ...plain, count: 200, output_tokens: 200 }]);
  expect(effects).toMatchObject({ volume: 0.225, output_size: 0.225 });
});

test("dearer searches, and more of them, are price and other", async () => {
  const { effects } = await explain(
    billing({ web_searches: 1 }),
    billing({ web_searches: 3 }),
    feesOf({ web_searches: 0.02 }),
  );
  // A cent more on a mean of 200 searches, and 200 more at a mean of 1.5 cents.
  expect(effects).toEqual({ volume: 0, mix: 0, input_size: 0, output_size: 0, cache: 0, price: 2, other: 3 });
});

test("a reported cost at a steady discount is split as the list price would be", async () => {
  const larger = { input_tokens: 2000, cached_input_tokens: 1000, output_tokens: 300 };
  // They list at 0.00315 and 0.0078.
  const { effects } = await explain([{ reported_cost_usd: 0.00252 }], [{ ...larger, reported_cost_usd: 0.00624 }]);
  expect(effects).toMatchObject({ input_size: 0.132, output_size: 0.24, cache: 0, price: 0, other: 0 });
});

test("a period with only unpriced calls has no cost, and no change is explained", async () => {
  const reply = await explain([unknown], [{}]);
  expect(reply).toMatchObject({ before: null, change: null, unpriced_requests: { before: 100, after: 0 } });
  expect(reply.effects.volume).toBe(0);
  expect(reply.summary).toContain("unknown");
});

test("a move to an unpriced model is not passed off as a saving", async () => {
  const { summary } = await explain([{}], [{ count: 10 }, { ...unknown, count: 90 }]);
  expect(summary).toContain("unpriced attempts, which are not counted, went from 0 to 90");
});

test("the version that broke the cache is named, and neither its forerunner nor a bystander", async () => {
  const version = (prompt_version, fields) => ({ prompt_name: "chat", prompt_version, tenant: "acme", ...fields });
  const bystander = { prompt_name: "other", tenant: "globex", route: "/other", ...big };
  const { summary, contributors, effects } = await explain(
    [version("v1"), bystander],
    [version("v2", { count: 60 }), version("v3", { count: 40, cached_input_tokens: 0 }), bystander],
  );
  const blamed = contributors.filter((each) => each.effects.cache !== 0);
  expect(blamed).toMatchObject([{ prompt_version: "v3" }, { tenant: "acme" }]);
  expect(blamed.map((each) => each.effects.cache)).toEqual([effects.cache, effects.cache]);
  expect(summary).toMatch(
    /^Cost rose by \$0\.054 to .*worse use of the cache added \$0\.054, led by prompt chat v3\.$/,
  );
});

describe("beside a tenant with 100 long calls in both periods", () => {
  const call = { provider: "openai", input_tokens: 10_000, cached_input_tokens: 0, output_tokens: 1000 };
  const steady = { ...call, tenant: "t1", model: "gpt-4o", output_tokens: 3000 };
  const calls = (tenant, model, count) => ({ ...call, tenant, model, count });

  test("another's extra calls are its volume, at its own cost per call", async () => {
    const reply = await explain([steady, calls("t2", "gpt-4o-mini", 100)], [steady, calls("t2", "gpt-4o-mini", 300)]);
    expectOnly("volume", reply);
    expect(reply.contributors).toMatchObject([{ tenant: "t2", effects: { volume: 0.42 } }]);
  });

  test("another's move to the same model is mix", async () => {
    const reply = await explain([steady, calls("t2", "gpt-4o-mini", 300)], [steady, calls("t2", "gpt-4o", 300)]);
    expectOnly("mix", reply);
    expect(reply.contributors).toMatchObject([{ tenant: "t2", effects: { mix: 9.87 } }]);
  });

  test("a rise is led by the newcomer with the dollars, not the one with the calls", async () => {
    const reply = await explain([steady], [steady, calls("busy", "gpt-4o-mini", 500), calls("dear", "gpt-4o", 50)]);
    expectOnly("volume", reply);
    expect(reply.summary).toContain("led by tenant dear");
  });
});

test("a model that replaces another and gives longer answers is mix and output size", async () => {
  const { effects } = await explain([{ model: "b" }], [{ output_tokens: 300 }]);
  // 20,000 more tokens, at the mean of the two models' rates.
  expect(effects).toMatchObject({ output_size: 0.19, volume: 0, input_size: 0, price: 0, other: 0 });
  expect(effects.mix).toBeGreaterThan(0);
});

test("totals that lack the service tier and the status still show batch as mix, and refusals as nothing", async () => {
  const fromTotals = (before, after) => explainChange(...setUp(before, after, [], ["provider", "model"]));
  expectOnly("mix", await fromTotals([{ model: "gpt-4o" }], [{ model: "gpt-4o", service_tier: "batch" }]));
  const paid = { reported_cost_usd: 1 };
  const refused = { ...noCounts, status: "rate_limited", reported_cost_usd: 0 };
  expectOnly("volume", await fromTotals([paid], [{ ...paid, count: 40 }, refused]));
});

test("the only tenant is not said to lead", async () => {
  expect((await explain([{ tenant: "acme" }], [{ tenant: "acme", count: 200 }])).summary).toMatch(/added \$0\.3\d\.$/);
});

test("growth all round does not blame the tenant whose calls were always large", async () => {
  const [small, large] = [{ tenant: "small" }, { tenant: "large", ...big }];
  const { contributors, effects } = await explain(
    [small, large],
    [
      { ...small, count: 200, output_tokens: 200 },
      { ...large, count: 200 },
    ],
  );
  const parts = Object.fromEntries(contributors.map((each) => [each.tenant, each.effects.output_size]));
  expect(parts).toEqual({ small: effects.output_size, large: 0 });
});

test("with reported costs too, longer answers are put down to the tenant that has them, not to one that grew", async () => {
  const [wordy, growing] = ["wordy", "growing"].map((tenant) => ({ ...unknown, tenant, reported_cost_usd: 1 }));
  const { contributors, effects } = await explain(
    [wordy, growing],
    [
      { ...wordy, output_tokens: 400, reported_cost_usd: 2 },
      { ...growing, count: 300 },
    ],
  );
  const parts = Object.fromEntries(contributors.map((each) => [each.tenant, each.effects.output_size]));
  expect(effects).toMatchObject({ output_size: 100, volume: 200 });
  expect(parts).toEqual({ wordy: 100, growing: 0 });
});

describe("for any traffic", () => {
  const call = fc
    .record({
      model: fc.constantFrom("a", "b", "long"),
      route: fc.constantFrom("/x", "/y", null),
      tenant: fc.constantFrom("acme", "globex", null),
      prompt_name: fc.constantFrom("chat", "search", null),
      prompt_version: fc.constantFrom("1", "2"),
      count: fc.integer({ min: 1, max: 500 }),
      tenth: fc.integer({ min: 1, max: 40_000 }),
      reads: fc.integer({ min: 0, max: 5 }),
      writes: fc.integer({ min: 0, max: 4 }),
      output_tokens: fc.integer({ min: 1, max: 4000 }),
    })
    .map(({ tenth, reads, writes, ...rest }) => ({
      ...rest,
      input_tokens: tenth * 10,
      cached_input_tokens: tenth * reads,
      cache_write_tokens: tenth * writes,
    }));
  const calls = fc.array(call, { minLength: 1, maxLength: 8 });
  const oneEach = fc
    .uniqueArray(call, { minLength: 1, selector: ({ model, route }) => `${model} ${route}` })
    .map((all) => all.map((each) => ({ ...each, tenant: "acme" })));
  const sliceOf = (each) => JSON.stringify([each.model, ...CALLER.map((field) => each[field])]);
  const apart = (selector) => fc.uniqueArray(call, { minLength: 1, maxLength: 8, selector });
  const oddity = fc.constantFrom(
    {},
    {},
    unknown,
    { reported_cost_usd: 0.37 },
    { ...noCounts, cache_write_tokens: null, reported_cost_usd: 2 },
    { status: "rate_limited", output_tokens: null },
  );
  const messy = fc.array(
    fc.tuple(call, oddity).map(([each, odd]) => ({ ...each, ...odd })),
    { maxLength: 10 },
  );
  const scaled = (each, times) => ({
    ...each,
    input_tokens: each.input_tokens * times,
    cached_input_tokens: each.cached_input_tokens * times,
    cache_write_tokens: each.cache_write_tokens * times,
  });
  const dearer = BOOK.map((price) => ({ ...price, input: 7, output: 31, from: fromHour(0) }));

  test.each([
    ["volume", calls, (all) => all.map((each) => ({ ...each, count: each.count * 3 }))],
    ["mix", oneEach, (all) => all.map((each, at) => ({ ...each, count: all.at(at - 1).count }))],
    ["volume", apart(sliceOf), ([first, ...rest]) => [{ ...first, count: first.count + 77 }, ...rest]],
    ["volume", apart(sliceOf), ([, ...rest]) => rest],
    ["mix", apart(sliceOf), ([first, ...rest]) => [{ ...first, model: "gpt-4o" }, ...rest]],
    [
      "mix",
      apart(({ tenant, prompt_name }) => `${tenant} ${prompt_name}`),
      (all) => all.map((each) => ({ ...each, model: "b" })),
    ],
    ["input_size", calls, (all) => all.map((each) => scaled(each, 3))],
    ["output_size", calls, ([first, ...rest]) => [{ ...first, output_tokens: first.output_tokens + 77 }, ...rest]],
    ["cache", calls, ([first, ...rest]) => [{ ...first, cached_input_tokens: 0, cache_write_tokens: 1 }, ...rest]],
    ["price", calls, (all) => all, dearer],
  ])("%s alone is the whole difference (%#)", async (effect, traffic, change, prices = []) => {
    await fc.assert(
      fc.asyncProperty(traffic, async (before) => expectOnly(effect, await explain(before, change(before), prices))),
      SEEDED,
    );
  });

  test("the effects add up to the nano-dollar, and the contributors' parts to each effect", async () => {
    const named = (all) => all.map((each) => ({ ...each, tenant: each.tenant ?? "initech" }));
    await fc.assert(
      fc.asyncProperty(messy, messy, fc.constantFrom([], dearer), async (before, after, prices) => {
        const reply = await explain(named(before), named(after), prices);
        const sumOf = ({ effects }) => EFFECTS.reduce((total, effect) => total + nanos(effects[effect]), 0);
        expect(sumOf(reply)).toBe(nanos(reply.after ?? 0) - nanos(reply.before ?? 0));
        const tenants = reply.contributors.filter(({ dimension }) => dimension === "tenant");
        for (const tenant of tenants)
          expect(sumOf(tenant) / 1e9).toBeCloseTo((tenant.after ?? 0) - (tenant.before ?? 0), 7);
        for (const effect of EFFECTS.filter((each) => reply.effects[each] !== 0)) {
          const parts = tenants.reduce((total, { effects }) => total + effects[effect], 0);
          expect(parts, effect).toBeCloseTo(reply.effects[effect], 7);
        }
      }),
      SEEDED,
    );
  });

  test.each(["tenant", "prompt_name", "prompt_version", "route", "model"])(
    "slices that did not change, and differ from the rest only by %s, change no effect",
    async (field) => {
      const own = (at) => (field === "model" ? ["gpt-4o", "gpt-4o-mini"][at % 2] : `steady ${at}`);
      await fc.assert(
        fc.asyncProperty(
          calls,
          calls,
          fc.array(call, { minLength: 1, maxLength: 40, size: "max" }),
          async (before, after, shapes) => {
            const neighbours = [...before, ...after];
            const steady = shapes.map(({ count, output_tokens }, at) => ({
              ...neighbours[at % neighbours.length],
              ...{ count, output_tokens, [field]: own(at) },
            }));
            const [alone, beside] = [
              await explain(before, after),
              await explain([...steady, ...before], [...after, ...steady]),
            ];
            for (const effect of EFFECTS) expect(beside.effects[effect], effect).toBeCloseTo(alone.effects[effect], 8);
            expect(beside.contributors.filter((each) => `${each[field]}`.startsWith("steady"))).toEqual([]);
          },
        ),
        { ...SEEDED, numRuns: 15 },
      );
    },
  );

  test("newcomers are ranked by their dollars, and one with most of them leads", async () => {
    await fc.assert(
      fc.asyncProperty(call, fc.array(call, { minLength: 2, maxLength: 12 }), async (old, added) => {
        const newcomers = added.map((each, at) => ({ ...each, tenant: `new ${at}` }));
        const costs = await Promise.all(newcomers.map(async (each) => (await explain([], [each])).after));
        const { contributors, summary, change } = await explain([old], [old, ...newcomers]);
        const listed = contributors.filter(({ dimension }) => dimension === "tenant");
        expect(listed.map(({ effects }) => effects.volume)).toEqual(costs.toSorted((a, b) => b - a).slice(0, 6));
        const most = Math.max(...costs);
        expect(/led by tenant (new \d+)/.exec(summary)?.[1]).toBe(
          most > change / 2 ? `new ${costs.indexOf(most)}` : undefined,
        );
      }),
      SEEDED,
    );
  });

  test("with one price book nothing is price, and swapping the periods only changes the signs", async () => {
    await fc.assert(
      fc.asyncProperty(messy, messy, async (first, second) => {
        const [forth, back] = [(await explain(first, second)).effects, (await explain(second, first)).effects];
        expect(forth.price).toBe(0);
        for (const effect of EFFECTS) expect(forth[effect], effect).toBeCloseTo(-back[effect], 7);
      }),
      SEEDED,
    );
  });
});
