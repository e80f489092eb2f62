// The rows in ClickHouse are of a moment just after that of the tables in Postgres. What happened between the two either does
// no harm, as when rows arrive or a job that the tables know of goes on, or is noticed here.
import type pg from "pg";
import { SetupError } from "@/lib/base/setup-error";
import { withClient } from "@/lib/db/migration/connect";
import { readHistory } from "@/lib/db/migration/history";
import type { Migration } from "@/lib/db/migration/read-migrations";
import type { EveryRow, readEveryRow } from "@/lib/rows";
import type { BackupPart } from "../parts";
import { readRowStore } from "./row-tables";

export interface LiveRows {
  store: { readEveryRow: typeof readEveryRow };
  /** The database itself, which the store uses. What is dumped may be a copy of it. */
  url: string;
  isEmbedded: boolean;
}

/** The tables would not explain the rows. A backup that begins again is likely to succeed. */
export class Overtaken extends SetupError {
  constructor() {
    super("Prices kept changing, or erasures, imports or expiry kept starting, as the backup began: run it again.");
  }
}

const BATCH_CHARACTERS = 500_000;

/**
 * Differs once a change to the rows has begun that the tables would not take up again. `moves` also counts dropped days.
 * The sums are those of erased users' billed rows, which would be in neither the tables nor ClickHouse.
 */
const BEGUN = `
  SELECT json_build_array(
    (SELECT home || table_id FROM row_store), (SELECT moves FROM row_moves), (SELECT lifts FROM retention),
    (SELECT max(id) FROM repricings), (SELECT max(started_at) AT TIME ZONE 'UTC' FROM erasures),
    (SELECT sum(requests) FROM expired_usage WHERE lifts < 0),
    (SELECT md5(string_agg(id, ' ' ORDER BY id)) FROM imports WHERE state IN ('unfinished', 'finished'))
  )::text AS begun, (SELECT (extract(epoch FROM summed_before) * 1000)::float8 FROM retention) AS summed_before`;

const readBegun = async (client: pg.Client): Promise<{ begun: string; summed_before: number }> =>
  (await client.query(BEGUN)).rows[0];

/** The rows that go with the tables which `client` sees. Null if they are among those. */
export async function readClickHouse(
  client: pg.Client,
  migrations: Migration[],
  live?: LiveRows,
): Promise<EveryRow | null> {
  if (!(await readRowStore(client))?.isHome) return null;
  if (!live) throw new SetupError("The rows are in ClickHouse: set TOKENSCOPE_CLICKHOUSE_URL as it is for the server.");
  if ((await readHistory(client, migrations)).length < migrations.length)
    throw new SetupError("The rows in ClickHouse are an earlier release's: take the backup with that release.");
  const { begun, summed_before } = await readBegun(client);
  // Earlier rows are in `expired_usage`.
  const rows = await live.store.readEveryRow(summed_before);
  try {
    if ((await withClient(live.url, readBegun)).begun !== begun) throw new Overtaken();
    return rows;
  } catch (error) {
    rows.close();
    throw error;
  }
}

export async function* asParts({ columns, batches }: EveryRow): AsyncGenerator<BackupPart> {
  yield { table: "traces", columns };
  let held = "";
  for await (const batch of batches) {
    for (const row of batch) {
      held += (held && ",") + JSON.stringify(row);
      if (held.length < BATCH_CHARACTERS) continue;
      yield { rows: `[${held}]` };
      held = "";
    }
  }
  if (held) yield { rows: `[${held}]` };
}
