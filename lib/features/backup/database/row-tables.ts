import type pg from "pg";

/** They describe one table in ClickHouse, and any move to or from it. A backup leaves them out, so a restore starts afresh. */
export const STORE_BOOKKEEPING = [
  "ledger",
  "outbox",
  "recent_spans",
  "row_store",
  "shipped_days",
  "store_move",
  "store_move_log",
];

/** Kept only for rows in Postgres, which works them out afresh if they are empty. */
export const POSTGRES_TOTALS = ["pending", "rollup_days", "rollup_state", "rollups"];

export const isCopied = ({ name }: { name: string }): boolean => !STORE_BOOKKEEPING.includes(name);

/** An installation's table in ClickHouse, which need not exist unless it is the rows' home. */
export interface RowTable {
  tableId: string;
  isHome: boolean;
}

/** Null for a database that is too old to have one. */
export async function readRowStore(client: pg.Client): Promise<RowTable | null> {
  if (!(await client.query("SELECT WHERE to_regclass('row_store') IS NOT NULL")).rowCount) return null;
  const { rows } = await client.query<RowTable>(
    `SELECT table_id AS "tableId", home = 'clickhouse' AS "isHome" FROM row_store`,
  );
  return rows[0] ?? null;
}
