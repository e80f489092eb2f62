// What a restore does for rows that go to ClickHouse, or come from it.
import type pg from "pg";
import type { Migration } from "@/lib/db/migration/read-migrations";
import type { dropRowTable, NewTable } from "@/lib/rows";
import type { BackupPart } from "../parts";
import { readTables } from "./catalogue";
import { dumpTable } from "./dump";
import { causeOf } from "./failure";
import { POSTGRES_TOTALS, type RowTable } from "./row-tables";

export interface ClickHouseTarget {
  store: { NewTable: typeof NewTable; dropRowTable: typeof dropRowTable };
  /** Marks the new table until it is whole. It is the same for every restore into this database. */
  note: string;
}

/** Gives the trace rows to `table`, and passes on what Postgres is to hold. */
export async function* divertRows(parts: AsyncIterable<BackupPart>, table: NewTable): AsyncGenerator<BackupPart> {
  let current = { table: "", columns: [] as string[] };
  for await (const part of parts) {
    if ("table" in part) current = part;
    if (!("rows" in part)) yield part;
    else if (current.table === "traces") await table.add(current.columns, JSON.parse(part.rows));
    else if (!POSTGRES_TOTALS.includes(current.table)) yield part;
  }
}

export async function takeFromPostgres(client: pg.Client, migrations: Migration[], table: NewTable): Promise<void> {
  const traces = (await readTables(client, migrations)).find(({ name }) => name === "traces")!;
  const columns = traces.columns.map(({ name }) => name);
  for await (const part of dumpTable(client, traces))
    if ("rows" in part) await table.add(columns, JSON.parse(part.rows));
  await client.query(`TRUNCATE traces, ${POSTGRES_TOTALS.join()}`);
}

/** ClickHouse can hold calls that share an id, and Postgres cannot. Every call must count, so later ones are renamed as in a move. */
export async function withTwinsRenamed<Result>(client: pg.Client, load: () => Promise<Result>): Promise<Result> {
  await client.query("ALTER TABLE traces DROP CONSTRAINT traces_pkey");
  const loaded = await load();
  await client.query(`
    UPDATE traces SET id = id || '~' || (extract(epoch FROM "timestamp") * 1000)::int8 WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM (SELECT ctid, row_number() OVER (PARTITION BY id, retry_count ORDER BY "timestamp") AS place FROM traces) placed
      WHERE place > 1));
    ALTER TABLE traces ADD PRIMARY KEY (id, retry_count)`);
  return loaded;
}

/** The restore has succeeded whatever comes of this. Gives what to say if the replaced rows are still there. */
export async function dropReplaced(
  replaced: RowTable | null,
  clickHouse?: ClickHouseTarget,
): Promise<string | undefined> {
  if (!replaced) return undefined;
  const cause = await (clickHouse?.store
    .dropRowTable(replaced.tableId)
    .then((wasThere) => (wasThere ? null : "TOKENSCOPE_CLICKHOUSE_URL names a database without it"), causeOf) ??
    "TOKENSCOPE_CLICKHOUSE_URL is not set");
  if (cause === null || !replaced.isHome) return undefined;
  return `The replaced rows' table in ClickHouse, traces_${replaced.tableId}, was not dropped (${cause}): drop it if it still exists.`;
}
