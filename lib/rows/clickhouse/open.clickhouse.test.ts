import fs from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { ALL_TIME, DAY } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { useTestDatabase } from "@/lib/db/testing/database";
import { freePort } from "@/lib/db/testing/free-port";
import { UNPRICED } from "@/lib/pricing/unpriced";
import { blankDraft } from "@/lib/trace/draft";
import { UNCONFINED } from "../confinement";
import { closeClickHouse } from "./connection/client";
import { openClickHouse, readying, startOnClickHouse } from "./open";
import { shipBatch } from "./outbox/ship";
import { shippedView } from "./read/view";
import { clickHouseStatus } from "./status";
import { clickHouseMaintenance, clickHouseStore as store } from "./store";
import { dropTable, hasTable } from "./table/create";
import { startWithGrants } from "./testing/config";

useTestDatabase();

const THEN = Date.UTC(2025, 2, 10);
const MANUAL = fs.readFileSync("docs/operate/clickhouse.md", "utf8");
const [FOR_ONE_SERVER, FOR_CLUSTER] = Array.from(MANUAL.matchAll(/```sql\n(.*?)```/gs), ([, block]) =>
  Array.from(block.matchAll(/^GRANT (.*?) TO tokenscope;/gms), ([, grant]) => grant),
);

const row = (id, tenant, timestamp) => ({
  ...blankDraft().row,
  ...UNPRICED,
  ...{ id, retry_count: 0, tenant, timestamp, received_at: timestamp, kind: "llm", status: "ok", cost_nanos: 1 },
});

async function pointAt(url) {
  await closeClickHouse();
  vi.stubEnv("TOKENSCOPE_CLICKHOUSE_URL", url);
}

function useServer(grants) {
  const held = {};
  beforeAll(async () => {
    Object.assign(held, await startWithGrants(grants));
    await database.execute(sql`TRUNCATE ledger, outbox, shipped_days`);
    await database.execute(sql`UPDATE row_store SET home = 'postgres', clickhouse_address = NULL`);
  });
  afterAll(async () => {
    await closeClickHouse();
    vi.unstubAllEnvs();
    await held.stop();
  });
  return held;
}

async function cost() {
  const asked = { range: { from: 0, to: Date.now() }, conditions: [], groupBy: [], distributions: [] };
  const [all] = await store.snapshot(UNCONFINED, ({ aggregate }) =>
    aggregate({ ...asked, measures: ["requests", "cost_nanos"] }),
  );
  return all.total("cost_nanos");
}

describe("one server, with the manual's grants", () => {
  const server = useServer(FOR_ONE_SERVER);

  test("the grants that another database or a cluster would need are named", async () => {
    await pointAt(`${server.url}/other`);
    await expect(startOnClickHouse()).rejects.toThrow(
      /run GRANT SELECT, INSERT, .*OPTIMIZE.*ALTER DELETE.* ON other\.\* TO/,
    );
    await pointAt(`${server.url}/tokenscope?cluster=alone`);
    await expect(startOnClickHouse()).rejects.toThrow(/run GRANT .*REMOTE ON \*\.\* TO default\.$/);
  });

  test("only the first start adopts an empty installation", async () => {
    await pointAt(`${server.url}/tokenscope`);
    expect(await startOnClickHouse()).toEqual({ home: "clickhouse", isReady: true });
    await database.execute(sql`UPDATE row_store SET home = 'postgres'`);
    expect(await startOnClickHouse()).toEqual({ home: "postgres", isReady: true });
    expect(await clickHouseStatus()).toBeUndefined();
    // A copy of the database, made while it had no table, must not come to share one.
    const { name } = (await shippedView()).table;
    expect(await openClickHouse()).toBe("clickhouse");
    expect((await shippedView()).table.name).not.toBe(name);
  });

  test("an address that has worked may be down, and the table is made ready when it is back", async () => {
    const { table } = await shippedView();
    await dropTable(table);
    await server.kill();
    await pointAt(`http://127.0.0.1:${await freePort()}/tokenscope`);
    await expect(startOnClickHouse()).rejects.toThrow("Nothing listens");
    await pointAt(`${server.url}/tokenscope`);
    expect(await startOnClickHouse()).toEqual({ home: "clickhouse", isReady: false });

    await store.append({ rows: [row("a", "acme", THEN)], priceVersion: 0 });
    expect(await clickHouseStatus()).toEqual({
      answers: false,
      backlog_rows: 1,
      backlog_limit: 2_000_000,
      backlog_age_seconds: expect.any(Number),
      days_amiss: 0,
    });
    vi.stubEnv("TOKENSCOPE_CLICKHOUSE_UNREADY", "1");
    const [job] = readying();
    await expect(job.step()).rejects.toThrow("Nothing listens");

    await server.start();
    await job.step();
    expect(await cost()).toBe(1);
    expect(await clickHouseStatus(5000)).toMatchObject({ answers: true, backlog_rows: 0, backlog_age_seconds: null });
  });

  test("a ClickHouse that lacks the rows' table gets no empty one until an admin accepts the loss", async () => {
    const { table } = await shippedView();
    await dropTable(table);
    expect([(await startOnClickHouse()).isReady, await hasTable(table)]).toEqual([false, false]);
    await database.execute(sql`UPDATE row_store SET clickhouse_address = 'another'`);
    await expect(startOnClickHouse()).rejects.toThrow(`The rows are in the table tokenscope.${table.name}, which`);

    await clickHouseMaintenance.rebuild();
    expect(await store.append({ rows: [row("a", "acme", THEN)], priceVersion: 0 })).toEqual(["inserted"]);
    expect(await cost()).toBe(1);
  });
});

describe("a cluster of one, with the manual's grants", () => {
  const server = useServer([...FOR_ONE_SERVER, ...FOR_CLUSTER]);

  test("an unknown or unsound cluster is refused, and so is a table of the other form", async () => {
    await pointAt(`${server.url}/tokenscope?cluster=nowhere`);
    await expect(openClickHouse()).rejects.toThrow("has no cluster named nowhere");
    await pointAt(`${server.url}/tokenscope?cluster=unsound`);
    await expect(openClickHouse()).rejects.toThrow("set internal_replication to true");
    await pointAt(`${server.url}/tokenscope?cluster=alone`);
    expect(await openClickHouse()).toBe("clickhouse");
    await pointAt(`${server.url}/tokenscope`);
    await expect(openClickHouse()).rejects.toThrow("was made for a cluster");
  });

  test("through the Distributed table a resend counts once, and rows are changed, erased and expired", async () => {
    await pointAt(`${server.url}/tokenscope?cluster=alone`);
    const rows = [row("a", "acme", THEN), row("b", "acme", THEN + DAY), row("c", "gone", THEN + DAY)];
    await store.append({ rows, priceVersion: 0 });
    await server.fail("lose-reply");
    await expect(shipBatch()).rejects.toThrow("ClickHouse is not answering");
    expect(await cost()).toBe(3);

    const range = { from: THEN, to: THEN + 2 * DAY };
    expect(await store.sample(UNCONFINED, { range, conditions: [], size: 3 })).toHaveLength(3);

    await store.change([rows[1]], (old) => ({ ...old, cost_nanos: 10 }));
    await clickHouseMaintenance.rebuild();
    let mark = null;
    await vi.waitUntil(
      async () => {
        const step = await store.erase({ tenant: "gone" }, 100, mark);
        mark = step.mark;
        return step.next === "done";
      },
      { timeout: 120_000, interval: 250 },
    );
    expect(await cost()).toBe(11);

    onTestFinished(() => database.execute(sql`UPDATE retention SET horizon = DEFAULT, summed_before = DEFAULT`).then());
    await database.execute(sql`UPDATE retention SET horizon = ${new Date(THEN + DAY)}, is_deleting = true`);
    while (await store.expire(100, 0));
    expect((await shippedView()).days.map(({ from }) => from)).toEqual([THEN + DAY]);
    const kept = await store.find(UNCONFINED, { within: ALL_TIME, inOrderFrom: "oldest", columns: ["cost_nanos"] });
    expect(kept).toMatchObject([{ id: "b", cost_nanos: 10 }]);
  });
});
