import { randomUUID } from "node:crypto";
import { afterEach, expect, test, vi } from "vitest";
import { parse } from "@/lib/base/parse";
import { ask } from "@/lib/base/testing/ask";
import { toIso } from "@/lib/base/time-range";
import { prisma } from "@/lib/db/client";
import { database, inTransaction } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { useTestDatabase } from "@/lib/db/testing/database";
import { ingestRows } from "@/lib/ingest/ingest-rows";
import { loadPriceBook } from "@/lib/ingest/load-price-book";
import { testService } from "@/lib/ingest/testing/post";
import { priceSchema } from "@/lib/pricing/book/price-schema";
import { priceRow } from "@/lib/pricing/price-row";
import { rows as store, UNCONFINED } from "@/lib/rows";
import { ARE_ROWS_IN_CLICKHOUSE } from "@/lib/rows/clickhouse/testing/table";
import { rebuildStep, startRebuild } from "@/lib/rows/postgres/rollups/rebuild";
import { rollUpPending } from "@/lib/rows/postgres/rollups/roll-up";
import { expectAgreement } from "@/lib/rows/postgres/rollups/testing/expect-agreement";
import { DURATION, randomTraffic, START } from "@/lib/rows/postgres/rollups/testing/random-traffic";
import { insertRows } from "@/lib/rows/postgres/write/insert-rows";
import { storedRows } from "@/lib/rows/testing/stored-rows";
import { call as throughGuard } from "@/lib/server/testing/call";
import { deletePrice, listPrices, previewPrice, readPrice, replacePrice, savePrice } from "./custom-prices";
import { previewChange } from "./preview-change";
import { repricing } from "./repricing-job";
import { listRepricings, previewStoredRepricing, repriceStored } from "./repricings";
import { searchCatalogue } from "./search-catalogue";
import * as repricings from "./tables/repricings";

useTestDatabase();
afterEach(() => vi.unstubAllEnvs() && vi.restoreAllMocks());

const MILLION = { timestamp: "2026-06-01T12:00:00Z", input_tokens: 1e6, output_tokens: 0 };
const save = (price, id?) =>
  id ? ask(replacePrice, { output: 0, ...price, id }) : ask(savePrice, { output: 0, ...price });
const removePrice = (id) => ask(deletePrice, { id });
const findPrice = (id) => ask(readPrice, { id });
const stored = async ({ filters }) => (await storedRows()).filter(({ service }) => service === filters.service);
const costs = async (service) =>
  (await stored(service)).map(({ cost_source, cost_nanos }) => cost_source && `${cost_source} ${cost_nanos / 1e9}`);
const expireLeases = () => database.execute(sql`UPDATE repricings SET leased_until = 'epoch'`);

function send(line, body?) {
  vi.stubEnv("TOKENSCOPE_API_KEY", "key");
  return throughGuard(line, body, { key: "key" });
}

async function settle(job = repricing({ batchRows: 25 })) {
  while (await job.step());
  expect((await ask(listRepricings)).repricings.filter(({ finished_at }) => !finished_at)).toEqual([]);
}

test("a custom price overrides the others, which come back when it is deleted", async () => {
  const service = testService();
  const call = { ...MILLION, provider: "openai", provider_account: randomUUID(), model: "gpt-4o" };
  await service.post([
    { ...call, id: "1 listed" },
    { ...call, id: "2 reported", cost_usd: 7 },
    { ...call, id: "3 no counts", cost_usd: 8, input_tokens: null, output_tokens: null },
    { ...call, id: "4 sibling", model: "gpt-4o-mini" },
  ]);
  const before = ["catalogue 2.5", "reported 7", "reported 8", "catalogue 0.15"];
  const price = { model: "GPT-4o", provider_account: call.provider_account, input: 0, output: 0 };
  expect(await ask(previewPrice, { price })).toMatchObject({
    rows_changed: 2,
    cost_before_usd: 9.5,
    cost_after_usd: 0,
  });
  expect(await costs(service)).toEqual(before);

  const { id } = await save(price);
  await settle();
  expect(await costs(service)).toEqual(["custom 0", "custom 0", "reported 8", "catalogue 0.15"]);
  expect((await ask(listRepricings)).repricings.find(({ reason }) => reason === "price")).toMatchObject({
    models: ["gpt-4o"],
    rows_total: 3,
    rows_checked: 3,
    rows_changed: 2,
  });
  expect(await ask(previewPrice, { id })).toMatchObject({ exact: true, cost_after_usd: 9.5, replaces: id });

  await removePrice(id);
  await settle();
  expect(await costs(service)).toEqual(before);
  for (const use of [removePrice, findPrice]) await expect(use(id)).rejects.toMatchObject({ status: 404 });
});

test("the same key replaces a price, an edit moves it, and a refusal changes nothing", async () => {
  const service = testService();
  await service.post(["old", "new"].map((model, at) => ({ ...MILLION, id: `moved ${at}`, model })));
  const first = await save({ model: "old", provider: null, input: 1 });
  expect(await send("POST prices", { model: "OLD", input: 2, output: 0 })).toMatchObject({ status: 200, id: first.id });
  await settle();
  expect(await costs(service)).toEqual(["custom 2", null]);
  await save({ ...(await findPrice(first.id)), model: "new", input: 3 }, first.id);
  await settle();
  expect(await costs(service)).toEqual([null, "custom 3"]);

  const other = await save({ model: "other", input: 1 });
  const [prices, { version }] = [await ask(listPrices), await loadPriceBook()];
  await expect(save({ model: "new", input: 4 }, other.id)).rejects.toMatchObject({ status: 409 });
  await expect(save({ model: "new", input: -4 })).rejects.toMatchObject({ status: 400 });
  expect([await ask(listPrices), (await loadPriceBook()).version]).toEqual([prices, version]);
});

test("rows priced by an older book are refused, and ingest prices them again", async () => {
  const { version } = await loadPriceBook();
  const versions = [];
  await ingestRows([{ value: { ...MILLION, id: "overtaken", model: "late", service: "s" } }], {}, async (batch) => {
    if (versions.push(batch.priceVersion) === 1) await save({ model: "late", input: 5 });
    return store.append(batch);
  });
  expect(versions).toEqual([version, version + 1]);
  expect(await costs({ filters: { service: "s" } })).toEqual(["custom 5"]);
});

test("a change of price that is cut off before the store hears of it leaves no row at the old price", async () => {
  const service = testService();
  const post = (id) => service.post({ ...MILLION, id, model: "cut-off" });
  await loadPriceBook();
  vi.spyOn(store, "fence").mockRejectedValueOnce(new Error("killed"));
  await expect(save({ model: "cut-off", input: 7 })).rejects.toThrow("killed");
  await post("1 in the gap");
  expect(await costs(service)).toEqual([null]);
  await settle();
  await post("2 after the repricing");
  expect(await costs(service)).toEqual(["custom 7", "custom 7"]);
});

// The embedded database runs one transaction at a time.
test.runIf(process.env.TEST_DATABASE_URL && !ARE_ROWS_IN_CLICKHOUSE)(
  "a change of price waits for an insert that has yet to commit",
  async () => {
    const isWaiting = async () =>
      (
        await database.rows(
          sql`SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`,
        )
      ).length;
    await loadPriceBook();
    let saving;
    await ingestRows([{ value: { ...MILLION, model: "slow", service: "slow" } }], {}, ({ rows, priceVersion }) =>
      inTransaction(async (session) => {
        const outcomes = await insertRows(session, rows, priceVersion);
        saving = save({ model: "slow", input: 6 });
        await expect.poll(isWaiting, { timeout: 20_000 }).toBe(1);
        return outcomes;
      }),
    );
    await saving;
    await settle();
    expect(await costs({ filters: { service: "slow" } })).toEqual(["custom 6"]);
  },
);

test("a newer catalogue fills only unpriced rows, and a price moves no other history", async () => {
  const service = testService();
  const call = { ...MILLION, provider: "openai", model: "gpt-4.1" };
  await service.post(["a", "b"].map((id) => ({ ...call, id: `catalogue ${id}`, region: "us" })));
  // As an older catalogue would have left them.
  const leave = (id, cost) => store.change([{ id, retry_count: 0 }], (row) => ({ ...row, ...cost }));
  await leave("catalogue a", { cost_nanos: 9e9 });
  await leave("catalogue b", priceRow({ kind: "step", reported_cost_usd: null }));
  await rollUpPending();
  await settle();
  expect(await costs(service)).toEqual(["catalogue 9", null]);

  await repricings.noteCatalogue("10.0.0");
  expect(await repricing().step()).toBe(false);
  await settle(repricing({ catalogue: "10.0.0" }));
  expect(await costs(service)).toEqual(["catalogue 9", "catalogue 2"]);

  await removePrice((await save({ model: "gpt-4.1", region: "eu", input: 1 })).id);
  await settle();
  expect(await costs(service)).toEqual(["catalogue 9", "catalogue 2"]);
});

test("stored costs follow today's rules only when an admin asks, and as previewed", async () => {
  const service = testService();
  const call = { ...MILLION, provider: "openai", model: "gpt-4o", provider_account: randomUUID() };
  const days = ["2024-02-01", "2024-02-02"];
  await service.post(days.map((timestamp) => ({ ...call, id: `asked ${timestamp}`, timestamp })));
  await save({
    model: "gpt-4o",
    provider_account: call.provider_account,
    from: days[1],
    percent_off: 20,
    output: null,
  });
  await settle();
  // As an older release would have left them. Neither other prices nor a newer catalogue move them.
  const rows = await stored(service);
  await store.change(rows, (row) => ({ ...row, cost_nanos: 9e9, unpriced_items: ["images"] }));
  await save({ model: "gpt-4o", provider_account: call.provider_account, region: "elsewhere", input: 1 });
  await removePrice((await save({ model: "gpt-4o", from: days[1], input: 1 })).id);
  await settle(repricing({ catalogue: "11.0.0" }));
  expect(await costs(service)).toEqual(["catalogue 9", "custom 9"]);

  const first = { from: days[0], to: `${days[0]}T00:00:01Z` };
  expect(await ask(previewStoredRepricing, first)).toMatchObject({
    rows_changed: 1,
    cost_before_usd: 9,
    cost_after_usd: 2.5,
  });
  expect(await costs(service)).toEqual(["catalogue 9", "custom 9"]);
  const { id } = await ask(repriceStored, first);
  await settle();
  expect(await costs(service)).toEqual(["catalogue 2.5", "custom 9"]);
  expect((await ask(listRepricings)).repricings[0]).toMatchObject({ id, reason: "requested", rows_changed: 1 });
  await ask(repriceStored, { to: "2024-03-01" });
  await settle();
  expect(await costs(service)).toEqual(["catalogue 2.5", "custom 2"]);
});

test("a cost that lacks an item counts as unpriced until that item has a price", async () => {
  const service = testService();
  const call = { ...MILLION, model: "claude-haiku-4-5" };
  await service.post([
    { ...call, billed_items: { web_searches: 100, "our-advisor/input_tokens": 1e6 } },
    { timestamp: MILLION.timestamp, model: "painter", billed_items: { images: 3 } },
  ]);
  const metrics = ["cost_usd", "item_cost_usd", "unsplit_cost_usd", "unpriced_requests", "unmetered_requests"];
  const totals = async () => Object.values((await service.query({ metrics }))[0]);
  expect(await totals()).toEqual([2, 1, 0, 2, 0]);
  await rollUpPending();
  await save({ model: "our-advisor", input: 4 });
  await save({ model: "painter", input: 0, items: { images: 0.5 } });
  await settle();
  expect(await totals()).toEqual([7.5, 6.5, 0, 0, 0]);
});

test("a model's rows are found in the queue, in the rollups and during a rebuild, and estimated when many", async () => {
  const service = testService();
  const at = (index) => START + (index % 3) * 86_400_000 + 1000;
  await service.post(
    Array.from({ length: 90 }, (_, index) => ({ ...MILLION, timestamp: at(index), model: "rare-0301" })),
  );
  const found = async () =>
    (
      await store.snapshot(UNCONFINED, ({ locate }) =>
        locate([{ model: "rare", provider: null, provider_account: null, from: 0 }]),
      )
    ).map(({ from, matching }) => [from + 1000, matching]);
  const expected = [2, 1, 0].map((index) => [at(index), 30]);
  expect(await found()).toEqual(expected);
  await startRebuild();
  do {
    expect(await found()).toEqual(expected);
    await rollUpPending();
    expect(await found()).toEqual(expected);
  } while (await rebuildStep(40));

  const price = { model: "rare", input: 2, output: 0 };
  const figures = { rows_changed: 90, rows_newly_priced: 90, cost_before_usd: null, cost_after_usd: 180 };
  expect(await ask(previewPrice, { price })).toMatchObject({ exact: true, ...figures });
  expect(await previewChange({ price: parse(priceSchema, price) }, 10)).toMatchObject({ exact: false, ...figures });
  await save(price);
  await settle();
  expect(await service.query({ metrics: ["cost_usd"] })).toEqual([{ cost_usd: 180 }]);
});

test.each(process.env.TEST_DATABASE_URL ? [1, 2, 3] : [1])(
  "any order of rows, changes, steps and crashes ends at the same totals (seed %i)",
  async (seed) => {
    const { random, row } = randomTraffic(seed);
    const pick = (values) => values[Math.floor(random() * values.length)];
    const [mixed, afterwards] = [testService(), testService()];
    const provider_account = `seed ${seed}`;
    const metrics = ["requests", "cost_usd", "unpriced_requests", "cache_savings_usd"];
    const agree = () =>
      expectAgreement({
        from: toIso(START),
        to: toIso(START + DURATION),
        filters: { provider_account },
        group_by: ["model"],
        metrics,
      });
    const replicas = [repricing({ batchRows: 12 }), repricing({ batchRows: 12 })];
    const [rows, ids] = [[], new Set()];

    const randomPrice = () => ({
      model: pick(["gpt-4o", "home-made", "home-made-2026-01-01"]),
      provider_account,
      region: pick([null, "eu"]),
      service_tier: pick([null, null, "batch"]),
      from: pick([null, toIso(START + Math.floor(random() * DURATION))]),
      input: pick([0, 1.5, 3.333]),
      cached_input: pick([null, 0.1]),
      output: pick([2, 7.77]),
      tiers: pick([[], [{ above_input_tokens: 5000, input: 9 }]]),
    });
    const ingest = () => {
      const batch = Array.from({ length: pick([1, 3, 40]) }, (_, at) => ({
        ...row(`${seed} ${rows.length + at}`),
        provider_account,
        model_version: pick([null, null, "home-made-2026-01-01"]),
        service_tier: pick([null, "batch"]),
      }));
      rows.push(...batch);
      return mixed.post(batch);
    };
    const add = async () => ids.add((await save(randomPrice())).id);
    const edit = () => save(randomPrice(), pick([...ids])).catch((error) => expect([404, 409]).toContain(error.status));
    const remove = () => removePrice(pick([...ids])).catch((error) => expect(error.status).toBe(404));
    const step = async () => {
      for (let steps = 0; steps < 3; steps++) await pick(replicas).step();
    };

    await ingest();
    await add();
    for (let round = 0; round < 14; round++) {
      const actions = [
        ingest,
        step,
        pick([add, add, edit, remove]),
        pick([ingest, step, () => rollUpPending(60)]),
        agree,
      ];
      await Promise.all(actions.map((action) => action()));
    }

    // A replica dies after its batch commits and before it records its place.
    await save({ model: "gpt-4o-mini", provider_account, input: 1 });
    vi.spyOn(repricings, "recordBatch").mockRejectedValueOnce(new Error("killed"));
    await expect(settle(replicas[0])).rejects.toThrow("killed");
    await agree();
    await expireLeases();
    await settle(replicas[1]);
    expect(await agree()).toBeGreaterThan(50);

    await afterwards.post(rows.map((one) => ({ ...one, id: `${one.id} again` })));
    const totals = (service) => service.query({ group_by: ["model", "region", "service_tier"], metrics });
    expect(await totals(mixed)).toEqual(await totals(afterwards));
    expect((await costs(mixed)).sort()).toEqual((await costs(afterwards)).sort());
    expect(await prisma().repricing.count()).toBeLessThanOrEqual(10);
  },
);

test("a price that was changed since it was read is not saved over", async () => {
  const price = await save({ model: "contested", input: 1, output: 2 });
  await save({ ...price, input: 3 }, price.id);
  await expect(save({ ...price, output: 4 }, price.id)).rejects.toMatchObject({
    status: 409,
    details: { current: { input: 3, output: 2, revision: 2 } },
  });
});

test("a new price is a 201 with its address, and a repricing a 202", async () => {
  const { status, headers, id } = await send("POST prices", { model: "addressed", input: 1, output: 2 });
  expect([status, headers.get("location")]).toEqual([201, `/api/v1/prices/${id}`]);
  expect(await send(`GET prices/${id}`)).toMatchObject({ status: 200, model: "addressed" });
  expect(await send("POST prices/repricings", { to: "2020-01-01" })).toMatchObject({ status: 202 });
});

test("the catalogue lists every model, or those that hold all the words searched for", async () => {
  const all = await ask(searchCatalogue, { limit: 5000 });
  const found = await ask(searchCatalogue, { search: "GPT-4o openai", limit: 1 });
  expect(all.prices).toHaveLength(all.total);
  expect(found.prices).toMatchObject([{ model: expect.stringContaining("gpt-4o") }]);
  expect(found.total).toBeGreaterThan(1);
  expect(found.total).toBeLessThan(all.total);
});
