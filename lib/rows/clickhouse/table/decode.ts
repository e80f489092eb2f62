import { list, type Sql, sql, trusted } from "@/lib/db/sql";
import type { Metadata } from "@/lib/trace/row";
import { TRACE_COLUMN_NAMES } from "../../postgres/trace-columns";
import type { RowColumn } from "../../reads";
import { FIELD_COLUMNS } from "./columns";

/** In the order that Postgres gives, so that replies and exports are the same text from either store. */
export const ROW_COLUMNS: RowColumn[] = TRACE_COLUMN_NAMES;

const JSON_COLUMNS = new Set<string>(FIELD_COLUMNS.flatMap(({ name, base }) => (base === "JSON" ? name : [])));

type StoredMetadata = [keys: string[], values: string[], types: string | null];

/** As Postgres keeps them: the shortest key first. So replies and exports are the same text from either store. */
function inKeyOrder<Value>(entries: [string, Value][]): Record<string, Value> {
  const bytesOf = (key: string): Buffer => Buffer.from(key);
  return Object.fromEntries(
    entries.sort(([a], [b]) => Buffer.byteLength(a) - Buffer.byteLength(b) || bytesOf(a).compare(bytesOf(b))),
  );
}

function metadataOf([keys, values, types]: StoredMetadata): Metadata | null {
  if (types === null) return null;
  const typed = (text: string, type?: string): Metadata[string] =>
    type === "n" ? Number(text) : type === "b" ? text === "true" : text;
  return inKeyOrder(keys.map((key, at) => [key, typed(values[at]!, types[at])]));
}

function parsed(name: string, text: string): unknown {
  const value = JSON.parse(text) as object;
  return name === "error" || Array.isArray(value) ? value : inKeyOrder(Object.entries(value));
}

/** What to select, for `decodeColumn`. */
export const chosenSql = (names: readonly (RowColumn | "version")[]): Sql =>
  list(
    names.map((name) =>
      name === "metadata" ? sql`(mapKeys(metadata), mapValues(metadata), metadata_types)` : trusted(`"${name}"`),
    ),
  );

export function decodeColumn(name: RowColumn | "version", values: unknown[]): unknown[] {
  if (name === "metadata") return (values as StoredMetadata[]).map(metadataOf);
  return JSON_COLUMNS.has(name) ? values.map((text) => (text === null ? null : parsed(name, text as string))) : values;
}
