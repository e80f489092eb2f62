import { BinaryArray, type Element } from "@/lib/db/binary-array";
import type { Session } from "@/lib/db/session";
import { array, arraySql, columnsSql, type Sql, sql, trusted } from "@/lib/db/sql";
import type { StoredRow } from "@/lib/trace/row";
import type { RowIdentity } from "../writes";
import { TRACE_COLUMNS, type TraceColumn } from "./trace-columns";

export const columnList = (columns: TraceColumn[]): Sql => trusted(columns.map((name) => `"${name}"`).join(", "));

/** A value that is left out is null. */
export function columnArray(rows: Partial<StoredRow>[], name: TraceColumn): Sql {
  const values = new BinaryArray(TRACE_COLUMNS[name]);
  const isJson = values.type === "json" || values.type === "jsonb";
  for (const { [name]: value = null } of rows)
    values.add(isJson && value !== null ? JSON.stringify(value) : (value as Element));
  return arraySql(values);
}

/** A SELECT that gives these columns of the rows. They travel as one array each, which Postgres reads faster than JSON. */
export function rowsSql(rows: StoredRow[], columns: TraceColumn[]): Sql {
  return columnsSql(columns.map((name) => [name, columnArray(rows, name)]));
}

export function identitiesSql(rows: RowIdentity[]): Sql {
  const ids = array(
    rows.map(({ id }) => id),
    "text",
  );
  return sql`SELECT DISTINCT * FROM unnest(${ids}, ${array(
    rows.map(({ retry_count }) => retry_count),
    "int4",
  )}) identity(id, retry_count)`;
}

type JsonRow = Omit<StoredRow, "timestamp" | "received_at"> & { timestamp: string; received_at: string };

/** Runs a SELECT of whole rows of `traces`, and of any more columns. */
export async function selectRows<More = unknown>(session: Session, query: Sql): Promise<(StoredRow & More)[]> {
  const rows = await session.select<JsonRow & More>(query);
  return rows.map((row) => ({
    ...row,
    timestamp: Date.parse(row.timestamp),
    received_at: Date.parse(row.received_at),
  })) as (StoredRow & More)[];
}
