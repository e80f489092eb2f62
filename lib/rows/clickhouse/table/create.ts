import { SetupError } from "@/lib/base/setup-error";
import { DAY } from "@/lib/base/time-range";
import { list, type Sql, sql, trusted } from "@/lib/db/sql";
import { execute, selectNamed } from "../connection/client";
import { TABLE_COLUMNS } from "./columns";
import type { Table } from "./names";
import { projections } from "./totals";

/** A batch that is sent again is known as long as fewer than this many parts have been inserted since. */
const REMEMBERED_INSERTS = 10_000;
const IDS = ["id", "provider_request_id", "trace_id", "import_line"];

const INDEXES = [
  ...IDS.map((name) => `INDEX ${name}_idx ${name} TYPE bloom_filter(0.001) GRANULARITY 1`),
  "INDEX tenant_idx tenant TYPE bloom_filter(0.01) GRANULARITY 1",
  "INDEX import_id_idx import_id TYPE set(16) GRANULARITY 1",
  "INDEX sign_idx sign TYPE minmax GRANULARITY 1",
  "INDEX received_at_idx received_at TYPE minmax GRANULARITY 1",
];

const FOR_ALL = {
  // A merge drops rows that were taken away, so it must add up the rest afresh.
  deduplicate_merge_projection_mode: "rebuild",
  // A day that has been left alone for an hour becomes one part, which drops what was taken from it.
  min_age_to_force_merge_seconds: 3600,
  min_age_to_force_merge_on_partition_only: 1,
};

const WITH_KEEPER = {
  replicated_deduplication_window: REMEMBERED_INSERTS,
  // A batch may be sent again after an outage of any length.
  replicated_deduplication_window_seconds: (365 * DAY) / 1000,
};

const ON_OWN_DISK = {
  // Merging column by column takes a quarter less than row by row, even of a few batches.
  vertical_merge_algorithm_min_rows_to_activate: 10_000,
  // The outbox lets go of a batch once ClickHouse has it, so it must be on disk by then.
  fsync_after_insert: 1,
  fsync_part_directory: 1,
  min_rows_to_fsync_after_merge: 1,
  // Merged parts are synced, so the old ones can go at once, and with them any erased rows.
  old_parts_lifetime: 1,
};

const SETTINGS = {
  single: {
    ...FOR_ALL,
    ...ON_OWN_DISK,
    non_replicated_deduplication_window: REMEMBERED_INSERTS,
    // On a cluster, cleaning up this often would burden Keeper.
    cleanup_delay_period: 1,
    cleanup_delay_period_random_add: 1,
    max_cleanup_delay_period: 5,
  },
  cluster: { ...FOR_ALL, ...ON_OWN_DISK, ...WITH_KEEPER, min_compressed_bytes_to_fsync_after_fetch: 1 },
  // It makes any engine a shared one, whose parts are in object storage.
  cloud: { ...FOR_ALL, ...WITH_KEEPER },
};

/** The next statement may reach any replica. ClickHouse Cloud would otherwise wait for none. */
const ON_EVERY_REPLICA = { alter_sync: "2" };

const columnSql = ([name, definition]: [string, string]): Sql => trusted(`"${name}" ${definition}`);

function createLocalSql({ local, cluster, onCluster, database, localName }: Table, isCloud: boolean): Sql {
  const settings = SETTINGS[isCloud ? "cloud" : cluster === null ? "single" : "cluster"];
  const engine =
    cluster === null
      ? sql`VersionedCollapsingMergeTree(sign, version)`
      : sql`ReplicatedVersionedCollapsingMergeTree(${`/clickhouse/tables/{shard}/${database}/${localName}`}, '{replica}', sign, version)`;
  const parts = [
    ...Object.entries(TABLE_COLUMNS).map(columnSql),
    ...INDEXES.map((index) => trusted(index)),
    ...Array.from(projections(), ([name, definition]) => trusted(`PROJECTION ${name} (${definition})`)),
  ];
  return sql`
    CREATE TABLE IF NOT EXISTS ${local} ${onCluster} (${list(parts)}) ENGINE = ${engine}
    PARTITION BY intDiv("timestamp", ${DAY}) PRIMARY KEY "timestamp" ORDER BY ("timestamp", id, retry_count)
    SETTINGS ${list(Object.entries(settings).map(([name, value]) => sql`${trusted(name)} = ${value}`))}`;
}

/** A row and the copy that takes it away have one id, so they meet on one shard. */
const createDistributedSql = ({ all, local, cluster, onCluster, database, localName }: Table): Sql => sql`
  CREATE TABLE IF NOT EXISTS ${all} ${onCluster} AS ${local}
  ENGINE = Distributed(${cluster}, ${database}, ${localName}, cityHash64(id))`;

async function addColumns(table: Sql, onCluster: Sql): Promise<void> {
  const held = new Set((await selectNamed<{ name: string }>(sql`DESCRIBE TABLE ${table}`)).map(({ name }) => name));
  const missing = Object.entries(TABLE_COLUMNS).filter(([name]) => !held.has(name));
  const additions = missing.map((column) => sql`ADD COLUMN IF NOT EXISTS ${columnSql(column)}`);
  if (missing.length > 0) await execute(sql`ALTER TABLE ${table} ${onCluster} ${list(additions)}`, ON_EVERY_REPLICA);
}

/** Has ClickHouse work out, in the background, the totals that any part lacks. Until then it reads those parts' rows. */
export async function fillTotals({ local, onCluster }: Table, names = [...projections().keys()]): Promise<void> {
  const fillings = names.map((name) => trusted(`MATERIALIZE PROJECTION ${name}`));
  await execute(sql`ALTER TABLE ${local} ${onCluster} ${list(fillings)}`);
}

async function updateProjections(table: Table): Promise<void> {
  const { local, onCluster } = table;
  const [shown] = await selectNamed<{ statement: string }>(sql`SHOW CREATE TABLE ${local}`);
  const held = Array.from(shown!.statement.matchAll(/PROJECTION (totals_\w+)/g), ([, name]) => name!);
  const wanted = projections();
  const missing = [...wanted].filter(([name]) => !held.includes(name));
  const additions = missing.map(([name, definition]) =>
    trusted(`ADD PROJECTION IF NOT EXISTS ${name} (${definition})`),
  );
  const drops = held.filter((name) => !wanted.has(name)).map((name) => trusted(`DROP PROJECTION IF EXISTS ${name}`));
  if (additions.length > 0) await execute(sql`ALTER TABLE ${local} ${onCluster} ${list(additions)}`, ON_EVERY_REPLICA);
  if (drops.length > 0) await execute(sql`ALTER TABLE ${local} ${onCluster} ${list(drops)}`, { alter_sync: "0" });
  if (missing.length > 0) await fillTotals(table, [...new Map(missing).keys()]);
}

interface Survey {
  /** Empty if there is no such database. */
  databaseEngine: string;
  /** Of the table that is read through. Empty if there is none. */
  engine: string;
  isCloud: boolean;
}

/** Fails if a table here would not be what the address says, since reads or erasures would then miss some servers. */
async function survey({ database, name, cluster }: Table): Promise<Survey> {
  const [found] = await selectNamed<Survey>(sql`
    SELECT (SELECT max(engine) FROM system.databases WHERE name = ${database}) AS "databaseEngine",
      (SELECT max(engine) FROM system.tables WHERE database = ${database} AND name = ${name}) AS engine,
      toBool(getSetting('cloud_mode')) AS "isCloud"`);
  const { databaseEngine, engine, isCloud } = found!;
  if (databaseEngine === "Replicated" && !isCloud) {
    throw new SetupError(
      `The ClickHouse database ${database} has the Replicated engine: name an Atomic one, or a new one, with ?cluster=NAME in TOKENSCOPE_CLICKHOUSE_URL.`,
    );
  }
  if (engine && (engine === "Distributed") !== (cluster !== null)) {
    const [made, fix] =
      cluster === null ? ["a cluster", "put its ?cluster=NAME back in"] : ["one server", "leave ?cluster out of"];
    throw new SetupError(`The table ${database}.${name} was made for ${made}: ${fix} TOKENSCOPE_CLICKHOUSE_URL.`);
  }
  return found!;
}

export const hasTable = async (table: Table): Promise<boolean> => (await survey(table)).engine !== "";

/**
 * Makes the table, or brings it up to this version's fields and measures. It can be cut off and run again.
 * It sends only what is needed, since a statement for a cluster waits for every server, even one that is down.
 */
export async function createTable(table: Table): Promise<void> {
  const { all, local, cluster, onCluster, database } = table;
  const { databaseEngine, engine, isCloud } = await survey(table);
  if (!databaseEngine) await execute(sql`CREATE DATABASE IF NOT EXISTS ${trusted(`"${database}"`)} ${onCluster}`);
  if (!engine) await execute(createLocalSql(table, isCloud));
  await addColumns(local, onCluster);
  await updateProjections(table);
  if (cluster === null) return;
  if (!engine) await execute(createDistributedSql(table));
  await addColumns(all, onCluster);
}

export async function dropTable({ all, local, cluster, onCluster }: Table): Promise<void> {
  for (const table of cluster === null ? [all] : [all, local])
    await execute(sql`DROP TABLE IF EXISTS ${table} ${onCluster} SYNC`, { max_table_size_to_drop: 0 });
}
