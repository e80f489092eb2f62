import fs from "node:fs";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { beforeEach, expect, test } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { ALL_TIME, DAY, HOUR, LATEST_INSTANT } from "@/lib/base/time-range";
import { disconnect } from "@/lib/db/client";
import { isEmbedded } from "@/lib/db/is-embedded";
import { withClient } from "@/lib/db/migration/connect";
import { readMigrations } from "@/lib/db/migration/read-migrations";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { savePrice } from "@/lib/features/prices/custom-prices";
import { repricing } from "@/lib/features/prices/repricing-job";
import { startErasure } from "@/lib/features/retention/erasures/endpoints";
import { erasing } from "@/lib/features/retention/erasures/erasing";
import { expiry } from "@/lib/features/retention/expiry";
import { wholeStatement } from "@/lib/features/statements/testing/whole-statement";
import { ingestRows } from "@/lib/ingest/ingest-rows";
import { UNPRICED } from "@/lib/pricing/unpriced";
import * as store from "@/lib/rows";
import { execute, selectNamed } from "@/lib/rows/clickhouse/connection/client";
import { currentView } from "@/lib/rows/clickhouse/read/view";
import { useTestClickHouse } from "@/lib/rows/clickhouse/testing/database";
import { forgetHome, readHome } from "@/lib/rows/home";
import { TRACE_COLUMNS } from "@/lib/rows/postgres/trace-columns";
import { blankDraft } from "@/lib/trace/draft";
import { checkBackup } from "../decode";
import { encodeBackup } from "../encode";
import { dump } from "./dump";
import { Overtaken } from "./dump-clickhouse";
import { restoreDatabase } from "./restore-database";

const { rows, UNCONFINED } = store;
const server = useTestClickHouse({ isOwn: true });
const migrations = readMigrations("prisma/migrations");
const THEN = Date.UTC(2025, 2, 10);
const TARGET = { store, note: "Unfinished restore into a test" };

const read = (gzipped) => checkBackup(() => Readable.from([gunzipSync(gzipped)]));

/** `before` and `after` run on either side of the rows' moment, which follows the tables'. */
async function backUp({ before = async () => {}, after = async () => {} } = {}) {
  const readEveryRow = async (from) => (await before(), store.readEveryRow(from));
  const live = { store: { readEveryRow }, url: process.env.DATABASE_URL, isEmbedded: isEmbedded() };
  async function* parts(client) {
    for await (const part of dump(client, migrations, undefined, live)) {
      if (part.rows_from) await after();
      yield part;
    }
  }
  return read(await withClient(live.url, (client) => buffer(encodeBackup(parts(client)))));
}

async function restore(backup, home, options = {}) {
  await disconnect();
  const clickHouse = home === "clickhouse" ? TARGET : undefined;
  const asked = { backup, name: "test.backup", migrations, replace: true, clickHouse, ...options };
  const restored = await restoreDatabase(process.env.DATABASE_URL, asked).finally(forgetHome);
  expect(await readHome()).toBe(home);
  return restored;
}

const row = (id, more = {}) => ({
  ...blankDraft().row,
  ...UNPRICED,
  ...{ id, retry_count: 0, timestamp: THEN, received_at: THEN + 1, kind: "llm", status: "ok", cost_nanos: 1 },
  ...more,
});
const append = async (sent, more) =>
  rows.append({ rows: sent, priceVersion: (await rows.fence()).priceVersion, ...more });
const stored = () => rows.find(UNCONFINED, { within: ALL_TIME, inOrderFrom: "oldest" });
const tables = async () =>
  (await selectNamed(sql`SELECT name FROM system.tables WHERE database = 'default'`)).map(({ name }) => name);
const ownTable = async () => (await currentView()).table.localName;

let empty;
beforeEach(async () => {
  if (!empty) empty = await backUp();
  else await restore(empty, "clickhouse");
});

const TEXT = "a\tb\n\\N \"q\" 'r' \u2028\uFEFF é😀 \\u0000";
const AWKWARD = {
  text: [TEXT, "", "null"],
  bool: [true, false, true],
  timestamptz: [0, LATEST_INSTANT - 1, THEN + 120],
  int4: [2 ** 31 - 1, 0, 7],
  int8: [Number.MAX_SAFE_INTEGER, -1, 0],
  float8: [0.1 + 0.2, 5e-324, 1e21],
  json: [{ z: TEXT, a: [1.5, null] }, "Bad gateway", 0],
  jsonb: [{ [TEXT]: TEXT, big: 1e21, small: 1e-7, flag: false, digits: "1" }, {}, { a: "" }],
};

test("every value of every column comes back, from either store into either", async () => {
  const awkward = [0, 1, 2].map((at) =>
    Object.fromEntries(Object.entries(TRACE_COLUMNS).map(([name, type]) => [name, AWKWARD[type][at]])),
  );
  const sent = [...awkward.map((one, at) => ({ ...one, id: `${TEXT}${at}` })), row("bare")];
  await append([...sent, row("removed")]);
  // Appending gives rows the notes of their calls, in place of these.
  await rows.amend(sent, (old) => sent.find(({ id }) => id === old.id));
  await rows.change([row("removed")], () => null);
  await append([row("in the outbox")]);
  const expected = [...sent, row("in the outbox")];
  const [first, backup] = [await database.select(sql`SELECT table_id FROM row_store`), await backUp()];

  await expect(restore(backup, "clickhouse", { replace: false })).rejects.toThrow(/holds data.*--replace/);
  expect(await restore(backup, "clickhouse")).toEqual({ traces: 5, lacking: [] });
  expect(new Set(await stored())).toEqual(new Set(expected));
  expect(await database.select(sql`SELECT table_id FROM row_store`)).not.toEqual(first);
  const replaced = await ownTable();
  expect(await tables()).toEqual([replaced]);

  expect((await restore(await backUp(), "postgres")).left).toContain(`${replaced}, was not dropped`);
  await store.dropRowTable(replaced.split("_")[1]);
  expect(new Set(await stored())).toEqual(new Set(expected));

  await restore(await backUp(), "clickhouse");
  expect(new Set(await stored())).toEqual(new Set(expected));
  expect(await database.select(sql`SELECT 1 FROM traces UNION ALL SELECT 1 FROM pending`)).toEqual([]);
});

test("resends are still duplicates or conflicts, and late spans are settled, however old the restored rows", async () => {
  const now = Date.now();
  const recent = { timestamp: now - HOUR, received_at: now };
  const span = (id, trace_id, parent_id, more) => row(id, { trace_id, parent_id, own_labels: [], ...more });
  const plain = [row("old"), row("recent", recent), row("timeless", { received_at: THEN })];
  await append([...plain, span("old child", "t", "old root"), span("new child", "u", "new root", recent)]);
  await restore(await backUp(), "clickhouse");

  const again = [plain[0], plain[1], row("timeless", { timestamp: now, received_at: now })];
  expect(await append(again)).toEqual(Array(3).fill("duplicate"));
  expect(await append(again.map((one) => ({ ...one, model: "other" })))).toEqual(Array(3).fill({ differsIn: "model" }));
  const tree = {
    links: [],
    related: (spans, [root]) => spans.below([root.id], 1),
    settle: (added, outdated) => ({ added, outdated, change: (old) => ({ ...old, tenant: "settled" }) }),
  };
  await append([span("new root", "u", null, recent)], { tree });
  await append([span("old root", "t", null)], { tree });
  const all = await stored();
  expect(all.filter(({ tenant }) => tenant).map(({ id }) => id)).toEqual(["old child", "new child"]);
  expect(all).toHaveLength(7);
});

test("two calls with one id both count, in either store", async () => {
  await append([row("twin")]);
  await database.execute(sql`DELETE FROM ledger`);
  await append([row("twin", { timestamp: THEN + 2 * HOUR, cost_nanos: 2 })]);
  const backup = await backUp();
  await restore(backup, "clickhouse");
  await rows.change([row("twin")], (old) => (old.cost_nanos === 1 ? null : old));
  expect(await stored()).toMatchObject([{ id: "twin", cost_nanos: 2 }]);

  await store.dropRowTable((await ownTable()).split("_")[1]);
  await restore(backup, "postgres");
  expect((await stored()).map(({ id }) => id)).toEqual(["twin", `twin~${THEN + 2 * HOUR}`]);
});

const post = (sent) =>
  ingestRows(
    sent.map((value) => ({ value })),
    { skipHealth: true },
  );
const calls = (tenant, days) =>
  days.map((day) => ({ id: `${tenant}${day}`, timestamp: THEN + day * DAY, tenant, model: "own", input_tokens: 1e6 }));
const statement = async () => (await wholeStatement(UNCONFINED, { month: "2025-03", timezone: "UTC" })).lines;
const price = (input) => ask(savePrice, { model: "own", input, output: 1 });

async function finish(...jobs) {
  for (const job of jobs) while (await job.step());
}

async function finishErasures() {
  const job = erasing();
  while ((await database.select(sql`SELECT 1 FROM erasures WHERE finished_at IS NULL`)).length > 0) await job.step();
}

// The embedded database of a test is not copied, so nothing can happen to it during a dump.
const onServer = test.runIf(process.env.TEST_DATABASE_URL);

onServer(
  "a repricing, an expiry and an erasure that go on during the backup end the same in either store",
  async () => {
    await price(1);
    await finish(repricing());
    await post([...calls("kept", [0, 1, 2]), ...calls("erased", [2])]);
    await rows.fence({ advanceTo: THEN + 2 * DAY, lifts: 0 });
    await expiry().step();
    await price(3);
    await ask(startErasure, { tenant: "erased", confirm: "erased" });
    await erasing().step();
    await database.execute(sql`UPDATE erasures SET last_queued = 9e15`);
    const backup = await backUp({
      before: () => finish(repricing()).then(() => expiry().step()),
      after: () => finish(expiry()),
    });
    const expected = await statement();
    expect(expected[0]).toMatchObject({ tenant: "kept", tokens: 3e6, amount_usd: "7.000000000" });

    for (const home of ["clickhouse", "postgres"]) {
      if (home === "postgres") await store.dropRowTable((await ownTable()).split("_")[1]);
      expect(await restore(backup, home)).toMatchObject({ traces: 2 });
      expect(await database.select(sql`SELECT last_queued FROM erasures`)).toEqual([{ last_queued: 0 }]);
      expect(await statement()).toEqual(expected);
      await finish(repricing(), expiry());
      await finishErasures();
      expect([await statement(), (await stored()).map(({ id }) => id)]).toEqual([expected, ["kept2"]]);
    }
  },
);

onServer.each([
  ["a change of price", () => price(5)],
  ["an erasure", () => ask(startErasure, { tenant: "a", confirm: "a" })],
  ["the end of an expiry", () => rows.fence({ advanceTo: THEN + DAY, lifts: 0 }).then(() => finish(expiry()))],
])("%s between the tables' moment and the rows' is noticed", async (_, before) => {
  await post(calls("a", [0]));
  await expect(backUp({ before })).rejects.toThrow(Overtaken);
});

test("a backup during a move, either way, has each row once, and restores with no move under way", async () => {
  await append([row("a"), row("b", { timestamp: THEN + DAY })]);
  for (const [to, home] of [
    ["postgres", "clickhouse"],
    ["clickhouse", "postgres"],
  ]) {
    const onProgress = ({ phase }) => phase === "checking" && Promise.reject(new Error("stopped"));
    await expect(store.moveRows(to, { onProgress })).rejects.toThrow("stopped");
    await append([row(`while in ${home}`)]);
    const [expected, backup] = [await stored(), await backUp()];
    if (to === "postgres") await store.dropRowTable((await ownTable()).split("_")[1]);
    await restore(backup, to);
    expect([await stored(), await database.select(sql`SELECT 1 FROM store_move`)]).toEqual([expected, []]);
  }
  expect(await tables()).toEqual([await ownTable()]);
});

test("a day that ClickHouse has lost, or whose rows are not those that it was given, fails the backup", async () => {
  await append([row("a"), row("b", { timestamp: THEN + DAY })]);
  const { local } = (await currentView()).table;
  // The day's sums stay the same.
  await execute(sql`
    INSERT INTO ${local} SELECT * REPLACE (toString(added) AS id, added AS sign) FROM ${local}
    ARRAY JOIN [1, -1] AS added WHERE "timestamp" > ${THEN}`);
  await expect(backUp()).rejects.toThrow("What it holds of 2025-03-11 (UTC) does not add up");
  await execute(sql`ALTER TABLE ${local} DROP PARTITION ${THEN / DAY}`);
  await expect(backUp()).rejects.toThrow("What it holds of 2025-03-10 (UTC) does not add up");
});

test("a restore that fails leaves the old rows and no new table, and the next drops that of one that was killed", async () => {
  await append([row("a")]);
  const backup = await backUp();
  await append([row("b")]);
  const before = [await stored(), await tables()];
  await server().fail("lose-request");
  await expect(restore(backup, "clickhouse")).rejects.toThrow(/\(ClickHouse: .*Nothing was changed/);
  expect([await stored(), await tables()]).toEqual(before);

  const killed = { ...TARGET, store: { ...store, dropRowTable: async () => false } };
  await server().fail("lose-reply");
  await expect(restore(backup, "clickhouse", { clickHouse: killed })).rejects.toThrow("(ClickHouse: ");
  expect(await tables()).toHaveLength(2);
  await restore(backup, "clickhouse");
  expect(await tables()).toEqual([await ownTable()]);
});

test("release 0.1.0's backup gives the same rows in either store", async () => {
  const backup = await read(fs.readFileSync("e2e/upgrade/releases/0.1.0/data.backup"));
  const { traces } = await restore(backup, "clickhouse");
  const inClickHouse = await stored();
  expect(await database.select(sql`SELECT 1 FROM traces UNION ALL SELECT 1 FROM rollups`)).toEqual([]);
  await store.dropRowTable((await ownTable()).split("_")[1]);
  expect(await restore(backup, "postgres")).toMatchObject({ traces });
  expect(inClickHouse.length).toBeGreaterThan(0);
  expect(inClickHouse).toEqual(await stored());
});

test("a backup fails without ClickHouse, or without its address", async () => {
  await append([row("a")]);
  const unset = withClient(process.env.DATABASE_URL, (client) => dump(client, migrations).next());
  await expect(unset).rejects.toThrow("set TOKENSCOPE_CLICKHOUSE_URL");
  await server().kill();
  await expect(backUp()).rejects.toThrow("ClickHouse is not answering");
});
