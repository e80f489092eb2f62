// A backup holds each value as text that Postgres reads, whichever store the row came from.
import { toIso } from "@/lib/base/time-range";
import type { StoredRow } from "@/lib/trace/row";
import { TRACE_COLUMNS, type TraceColumn } from "../../postgres/trace-columns";

export type TextRow = (string | null)[];

export function textOf(column: TraceColumn, value: unknown): string | null {
  if (value === null) return null;
  const type = TRACE_COLUMNS[column];
  if (type === "timestamptz") return toIso(value as number);
  if (type === "json" || type === "jsonb") return JSON.stringify(value);
  return Object.is(value, -0) ? "-0" : String(value);
}

function valueOf(column: TraceColumn, text: string | null): unknown {
  const type = TRACE_COLUMNS[column];
  if (text === null || type === "text") return text;
  return type === "timestamptz" ? Date.parse(text) : JSON.parse(text);
}

export const rowOf = (columns: TraceColumn[], texts: TextRow): StoredRow =>
  Object.fromEntries(columns.map((column, at) => [column, valueOf(column, texts[at]!)])) as unknown as StoredRow;
