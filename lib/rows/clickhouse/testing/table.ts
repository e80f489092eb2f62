import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { closeClickHouse, execute } from "../connection/client";
import { openClickHouse } from "../open";
import { shippedView } from "../read/view";
import { dropTable } from "../table/create";

/** Whether the database tests keep their rows at TEST_CLICKHOUSE_URL. A test of Postgres's own tables is then skipped. */
export const ARE_ROWS_IN_CLICKHOUSE: boolean = process.env.TEST_ROW_STORE === "clickhouse";

export async function openTestTable(url = process.env.TEST_CLICKHOUSE_URL): Promise<void> {
  if (!url) throw new Error("Set TEST_CLICKHOUSE_URL, for example to what `npm run clickhouse:test` serves.");
  process.env.TOKENSCOPE_CLICKHOUSE_URL = url;
  await openClickHouse();
}

export async function emptyTestTable(): Promise<void> {
  const { local, onCluster } = (await shippedView()).table;
  await execute(sql`TRUNCATE TABLE ${local} ${onCluster}`);
  await database.execute(sql`TRUNCATE ledger, outbox, shipped_days, recent_spans`);
  await database.execute(sql`
    UPDATE row_store SET batch = NULL, batch_tries = 0, sending_until = DEFAULT, ledger_from = DEFAULT, pruned_at = DEFAULT`);
}

export async function dropTestTable(): Promise<void> {
  await dropTable((await shippedView()).table);
  await closeClickHouse();
}
