import type pg from "pg";
import { SetupError } from "@/lib/base/setup-error";
import { LIFT_TIMEOUTS, readHistory } from "@/lib/db/migration/history";
import type { Migration } from "@/lib/db/migration/read-migrations";
import manifest from "@/package.json" with { type: "json" };
import { type BackupPart, FORMAT, type Header } from "../parts";
import { seal } from "../sealed-secrets";
import { type DatabaseTable, EXACT_TEXT, listOf, quote, readSequences, readTables } from "./catalogue";
import { asParts, type LiveRows, readClickHouse } from "./dump-clickhouse";
import { isCopied, POSTGRES_TOTALS } from "./row-tables";
import { readDestinationSecrets, WITHHELD_COLUMNS, WITHHELD_ROWS } from "./secrets";

const FETCH_ROWS = 1000;
const BATCH_CHARACTERS = 1_000_000;

/** By a cursor rather than COPY, whose whole output the embedded database would gather in memory. */
export async function* dumpTable(
  client: pg.Client,
  { name, columns }: DatabaseTable,
  withheld: string[] = [],
): AsyncGenerator<BackupPart> {
  yield { table: name, columns: columns.map((column) => column.name) };
  if (withheld.includes(name)) return;
  const values = columns
    .map((column) => (WITHHELD_COLUMNS.includes(`${name}.${column.name}`) ? "''" : `${quote(column.name)}::text`))
    .join(", ");
  await client.query(`DECLARE dump NO SCROLL CURSOR FOR SELECT to_json(ARRAY[${values}])::text FROM ${quote(name)}`);
  // Rows can be of any size, so the first are fetched a few at a time.
  for (let count = 4; ;) {
    const { rows } = await client.query<[string]>({ text: `FETCH ${count} FROM dump`, rowMode: "array" });
    if (rows.length === 0) break;
    const batch = `[${rows.join(",")}]`;
    yield { rows: batch };
    count = Math.min(FETCH_ROWS, count * 4, Math.ceil((rows.length * BATCH_CHARACTERS) / batch.length));
  }
  await client.query("CLOSE dump");
}

/**
 * Every table as of one moment, without holding up any writer of rows. Secrets go only under a `passphrase`.
 * Rows in ClickHouse are read through `live`. If that is `Overtaken`, it is so before the header.
 */
export async function* dump(
  client: pg.Client,
  migrations: Migration[],
  passphrase?: string,
  live?: LiveRows,
): AsyncGenerator<Header | BackupPart> {
  const expected = (await readTables(client, await readHistory(client, migrations))).filter(isCopied);
  if (expected.length === 0) {
    throw new SetupError("This database has no Tokenscope tables: give the DATABASE_URL that Tokenscope runs with.");
  }
  // A stopped embedded database is one session, which the row store could not use during the transaction.
  let rows = live?.isEmbedded ? await readClickHouse(client, migrations, live) : null;
  try {
    // The lock comes before the first query, which takes the snapshot: a table truncated after that would look empty.
    await client.query(`
      BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
      SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0; ${EXACT_TEXT};
      LOCK TABLE ${listOf(expected)} IN ACCESS SHARE MODE;
      ${LIFT_TIMEOUTS}`);
    const applied = await readHistory(client, migrations);
    const tables = (await readTables(client, applied)).filter(isCopied);
    const sequences = await readSequences(client, applied);
    rows ??= await readClickHouse(client, migrations, live);
    yield {
      tokenscope_backup: FORMAT,
      release: manifest.version,
      created_at: new Date().toISOString(),
      migrations: applied.map(({ name, checksum }) => ({ name, checksum })),
      rows_from: rows ? "clickhouse" : undefined,
      sealed_secrets: passphrase && seal(await readDestinationSecrets(client), passphrase),
    };
    // They come first, since ClickHouse gives up on a reader that keeps it waiting.
    if (rows) yield* asParts(rows);
    const withheld = rows ? [...WITHHELD_ROWS, ...POSTGRES_TOTALS] : WITHHELD_ROWS;
    for (const table of tables) if (!rows || table.name !== "traces") yield* dumpTable(client, table, withheld);
    yield* sequences;
    await client.query("COMMIT");
  } finally {
    rows?.close();
  }
}
