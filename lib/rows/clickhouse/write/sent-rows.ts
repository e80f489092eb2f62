import { array, columnsSql, type Sql, sql } from "@/lib/db/sql";
import type { StoredRow } from "@/lib/trace/row";
import { columnArray, columnList } from "../../postgres/row-transfer";
import { TRACE_COLUMN_NAMES, type TraceColumn } from "../../postgres/trace-columns";
import { identityColumns, LEDGER_FIELDS } from "./ledger";

/** As `IS_SPAN_SQL` has it. */
export const isSpan = ({ own_labels, trace_id, id }: StoredRow): boolean =>
  own_labels !== null || (trace_id !== null && id.startsWith(trace_id) && Buffer.byteLength(trace_id) === 32);

/** Rows as a statement takes them. */
export interface SentRows {
  /** Selects what the ledger needs of them, and whatever else was given. */
  select: Sql;
  /** Starts an insert into `recent_spans` of the spans among `source`, which has those columns. Null if there are none. */
  copySpans: ((source: Sql, expiry: Sql) => Sql) | null;
}

export function sentRows(rows: StoredRow[], more: [string, Sql][]): SentRows {
  const spans = rows.map(isSpan);
  const copied = spans.includes(true)
    ? TRACE_COLUMN_NAMES.filter((name) => rows.some((row) => row[name] !== null))
    : [];
  const names = new Set<TraceColumn>([...LEDGER_FIELDS, "received_at", ...copied]);
  names.delete("retry_count");
  const select = columnsSql([
    ...identityColumns(rows),
    ...Array.from(names, (name): [string, Sql] => [name, columnArray(rows, name)]),
    ["is_span", array(spans, "bool")],
    ...more,
  ]);
  const copySpans = (source: Sql, expiry: Sql): Sql => sql`
    INSERT INTO recent_spans (${columnList(copied)}, version, expires_at)
    SELECT ${columnList(copied)}, version, ${expiry} FROM ${source} WHERE is_span`;
  return { select, copySpans: copied.length > 0 ? copySpans : null };
}
