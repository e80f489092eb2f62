import os from "node:os";
import { sumOf } from "@/lib/base/sum-of";
import { INGEST_CLIENTS, LEFT_TO_GATHER, post, rolledUp } from "../load";
import { compare, record, rounded, rowsPerSecond, verdict } from "../report";
import type { ServerSite } from "../site";
import { busyMsIn, inParallel } from "../timing";
import { BATCH_ROWS, type TrafficShape } from "../traffic";
import { bytesPerRow, type ClickHouse, closeSite, openSite, tableOf } from "./site";

/** Names the site whose rows all came through the API. */
export const POSTED = "posted";
const WARM_UP_SHARE = 0.2;
const MOST_BYTES = 100;

/** Times are milliseconds, and all but `clock` are of a processor. */
type Spent = Record<"clock" | "machine" | "webServer" | "clickhouse" | "walBytes", number>;

async function spentSoFar({ instance, postgres }: ServerSite, clickhouse: ClickHouse): Promise<Spent> {
  const clock = performance.now();
  const wal = await postgres.query<{ bytes: number }>("SELECT (pg_current_wal_lsn() - '0/0')::float8 AS bytes");
  const [stat] = await clickhouse.ask<{ line: string }>("SELECT line FROM file('/proc/self/stat', LineAsString)");
  const machine = sumOf(os.cpus(), ({ times }) => times.user + times.sys + times.irq);
  return {
    clock,
    machine,
    webServer: instance.busyMs(),
    clickhouse: busyMsIn(stat!.line),
    walBytes: wal.rows[0]!.bytes,
  };
}

/** What each row took, from the first post until `catchUp` ends. */
async function spentOnRows(
  site: ServerSite,
  clickhouse: ClickHouse,
  batches: number,
  catchUp: () => Promise<void>,
): Promise<(what: keyof Spent) => number> {
  async function postAll(bodies: Buffer[]): Promise<void> {
    await inParallel(bodies, INGEST_CLIENTS, (body) => post(site.instance, body));
    await catchUp();
  }
  const [warmUp, bodies] = [site.nextBodies(Math.ceil(batches * WARM_UP_SHARE)), site.nextBodies(batches)];
  await postAll(warmUp);
  await rolledUp(site.instance);
  await site.postgres.query("CHECKPOINT");
  const before = await spentSoFar(site, clickhouse);
  await postAll(bodies);
  const after = await spentSoFar(site, clickhouse);
  const stored = await site.countRows();
  if (stored !== site.storedRows) throw new Error(`${site.storedRows} rows were sent, and ${stored} stored.`);
  return (what) => (after[what] - before[what]) / (batches * BATCH_ROWS);
}

async function recordBytes({ postgres, storedRows }: ServerSite, clickhouse: ClickHouse): Promise<void> {
  const { all, indexes, totals } = await bytesPerRow(clickhouse, tableOf(POSTED));
  const ledger = await postgres.query<{ bytes: number }>("SELECT pg_total_relation_size('ledger')::float8 AS bytes");
  record([
    "Bytes a posted row in ClickHouse",
    `${rounded(all)} (indexes ${rounded(indexes)}, totals ${rounded(totals)})`,
    `the ledger: ${rounded(ledger.rows[0]!.bytes / storedRows)}`,
    "",
    verdict(`≤ ${MOST_BYTES}`, all <= MOST_BYTES),
  ]);
}

/** Posts the same rows to each store, and leaves ClickHouse's in the table of `POSTED`. */
export async function ingestBesidePostgres(
  serverUrl: string,
  clickhouse: ClickHouse,
  shape: TrafficShape,
  batches: number,
): Promise<void> {
  await clickhouse.untilMerged();
  const plain = await openSite(serverUrl, "postgres", shape);
  const theirs = await spentOnRows(plain, clickhouse, batches, () => rolledUp(plain.instance, LEFT_TO_GATHER));
  // Or autovacuum would do it in the other side's time.
  await plain.postgres.query("VACUUM ANALYZE");
  await closeSite(plain);

  await clickhouse.run(`DROP TABLE IF EXISTS ${tableOf(POSTED)} SYNC`);
  const site = await openSite(serverUrl, POSTED, shape, clickhouse);
  // A read ships the last rows, which would otherwise be left to gather.
  const ours = await spentOnRows(site, clickhouse, batches, () =>
    site.countRows().then(() => clickhouse.untilMerged()),
  );

  const rate = (spent: typeof ours): number => 1000 / spent("clock");
  const work = "Ingest in 1,000-row batches, caught up";
  compare(work, rowsPerSecond(rate(ours)), "on Postgres", rowsPerSecond(rate(theirs)), { atLeast: 1.5 });
  const busy = (spent: typeof ours, what: keyof Spent): string => rounded(1000 * spent(what));
  record([
    "Processor time for a row",
    `${busy(ours, "machine")} µs (web server ${busy(ours, "webServer")}, ClickHouse ${busy(ours, "clickhouse")})`,
    `on Postgres: ${busy(theirs, "machine")} µs (web server ${busy(theirs, "webServer")})`,
  ]);
  record(["Bytes of WAL for a row", rounded(ours("walBytes")), `on Postgres: ${rounded(theirs("walBytes"))}`]);
  await recordBytes(site, clickhouse);
  await closeSite(site);
}
