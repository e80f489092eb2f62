import { beforeEach, expect, test } from "vitest";
import { ALL_TIME, DAY } from "@/lib/base/time-range";
import { sql, trusted } from "@/lib/db/sql";
import { ingestRows } from "@/lib/ingest/ingest-rows";
import { needsOf } from "@/lib/query/aggregation";
import { STATED_IDS } from "@/lib/trace/testing/stated-ids";
import { UNCONFINED } from "../../confinement";
import { execute, selectNamed } from "../connection/client";
import { auditDays } from "../outbox/audit";
import { readBatch, releaseBatch, takeBatch } from "../outbox/batches";
import { currentView, shippedView } from "../read/view";
import { clickHouseMaintenance, clickHouseStore as store } from "../store";
import { emptyClickHouse, useTestClickHouse } from "../testing/database";
import { insertEncoded } from "./native";
import { createTable } from "./create";
import { projections } from "./totals";

useTestClickHouse();

const FIRST = Date.UTC(2025, 2, 10);

const post = (id, timestamp) =>
  ingestRows([{ value: { id, timestamp, model: "m", trace_url: "https://example.com/1" } }]);

async function requests(from, to) {
  const asked = { range: { from, to }, conditions: [], groupBy: [], ...needsOf([]) };
  return (await store.snapshot(UNCONFINED, ({ aggregate }) => aggregate(asked)))[0]?.total("requests") ?? 0;
}

beforeEach(async () => {
  await emptyClickHouse();
  await post("a", FIRST);
  await post("b", FIRST + DAY);
  await currentView();
});

test("a day that ClickHouse has lost gives no figure until an admin accepts that, and the other days do", async () => {
  const { local, onCluster } = (await shippedView()).table;
  await post("waiting", FIRST + DAY);
  await auditDays();
  expect(await requests(FIRST, FIRST + 2 * DAY)).toBe(3);

  await execute(sql`ALTER TABLE ${local} ${onCluster} DROP PARTITION ${FIRST / DAY}`);
  await post("after the loss", FIRST);
  await currentView();
  await auditDays();
  await expect(requests(FIRST, FIRST + 2 * DAY)).rejects.toMatchObject({
    code: "clickhouse_incomplete",
    message: expect.stringContaining("2025-03-10"),
  });
  await expect(store.erase({ tenant: "any" }, 9)).rejects.toMatchObject({ code: "clickhouse_incomplete" });
  expect(await requests(FIRST + DAY, FIRST + 2 * DAY)).toBe(2);

  await clickHouseMaintenance.rebuild();
  await auditDays();
  expect(await requests(FIRST, FIRST + 2 * DAY)).toBe(3);
  expect([(await post("a", FIRST)).accepted, (await post("after the loss", FIRST)).duplicates]).toEqual([1, 1]);
});

test("a batch that emptied one day, and reached only that one, doubles nothing when it comes again or late", async () => {
  const { all, local, localName, onCluster } = (await shippedView()).table;
  await store.change([{ id: "a", retry_count: 0 }], () => null);
  await post("c", FIRST + DAY);
  await post("d", FIRST + 2 * DAY);
  const batch = await takeBatch();
  const { structure, payloads } = await readBatch(batch);
  const { table } = await shippedView();
  const insert = (some) => insertEncoded(table, batch.token, { structure, payloads: some });
  await insert(payloads.slice(0, 1));
  await execute(sql`OPTIMIZE TABLE ${local} ${onCluster} PARTITION ${FIRST / DAY} FINAL`);
  const parts = sql`SELECT name FROM system.parts WHERE table = ${localName} AND partition = ${String(FIRST / DAY)} AND active`;
  await expect.poll(() => selectNamed(parts), { timeout: 60_000, interval: 200 }).toEqual([]);

  await releaseBatch(batch);
  await currentView();
  // A token holds for a day whichever other days come with it.
  await insert(payloads.slice(2));
  expect(await selectNamed(sql`SELECT id, sign FROM ${all} ORDER BY id`)).toEqual(
    ["b", "c", "d"].map((id) => ({ id, sign: 1 })),
  );
});

test("rows from before users and sessions have those of their metadata, which last through changes and merges", async () => {
  await emptyClickHouse();
  await ingestRows(STATED_IDS.map(({ sent }, at) => ({ value: { ...sent, timestamp: FIRST + at, model: "m" } })));
  const { table } = await currentView();
  const alter = (change) =>
    execute(sql`ALTER TABLE ${table.local} ${table.onCluster} ${trusted(change)}`, { mutations_sync: "2" });
  await alter("DROP COLUMN user_id, DROP COLUMN session_id");
  await createTable(table);
  const found = () =>
    store.find(UNCONFINED, { within: ALL_TIME, inOrderFrom: "oldest", columns: ["user_id", "session_id"] });
  const expected = STATED_IDS.map(({ ids }) => ids);
  expect(await found()).toMatchObject(expected);

  await store.change((await found()).slice(0, 1), (row) => ({ ...row, user_id: null }));
  await currentView();
  await execute(sql`OPTIMIZE TABLE ${table.local} ${table.onCluster} FINAL`);
  expect(await found()).toMatchObject(expected.with(0, { ...expected[0], user_id: null }));
});

test("a table of an earlier version gains this one's columns and totals, and keeps its rows", async () => {
  const { table } = await shippedView();
  const alter = (change) =>
    execute(sql`ALTER TABLE ${table.local} ${table.onCluster} ${trusted(change)}`, { mutations_sync: "2" });
  await alter(`DROP PROJECTION ${[...projections().keys()][0]}`);
  await alter("ADD PROJECTION totals_outdated (SELECT kind, sum(sign) GROUP BY kind)");
  await alter("DROP COLUMN trace_url");

  await createTable(table);
  const [{ statement }] = await selectNamed(sql`SHOW CREATE TABLE ${table.local}`);
  expect(statement.match(/totals_\w+/g).sort()).toEqual([...projections().keys()].sort());
  await post("c", FIRST);
  const rows = await store.find(UNCONFINED, { within: ALL_TIME, inOrderFrom: "oldest", columns: ["trace_url"] });
  expect(rows.map(({ trace_url }) => trace_url)).toEqual([null, "https://example.com/1", null]);
  expect(await requests(FIRST, FIRST + 2 * DAY)).toBe(3);
});
