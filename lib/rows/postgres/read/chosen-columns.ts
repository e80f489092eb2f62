import { database } from "@/lib/db/session";
import { epochMs, list, type Sql, sql } from "@/lib/db/sql";
import type { RowColumn, RowWith } from "../../reads";
import { columnList, selectRows } from "../row-transfer";
import { TRACE_COLUMN_NAMES } from "../trace-columns";

/** A column as a row holds it. Whole numbers are written and parsed faster than doubles. */
export const columnSql = (name: RowColumn): Sql =>
  name === "timestamp" || name === "received_at" ? sql`${epochMs(columnList([name]))}::int8` : columnList([name]);

export const namedColumnsSql = (names: readonly RowColumn[]): Sql =>
  list([...new Set(names)].map((name) => sql`${columnSql(name)} AS ${columnList([name])}`));

/** Runs a SELECT of whole rows. Postgres leaves the columns that are not chosen out of its work. */
export function selectChosen<Column extends RowColumn>(
  query: Sql,
  columns?: readonly Column[],
): Promise<RowWith<Column>[]> {
  if (!columns) return selectRows(database, sql`SELECT ${columnList(TRACE_COLUMN_NAMES)} FROM (${query}) whole`);
  return database.select(
    sql`SELECT ${namedColumnsSql(["id", "retry_count", "timestamp", ...columns])} FROM (${query}) whole`,
  );
}
