import { createHash } from "node:crypto";
import { list, type Sql, sql } from "@/lib/db/sql";
import { type FieldType, STORED_FIELDS } from "@/lib/trace/fields";
import { MASK } from "@/lib/trace/mask";
import { SNAPSHOT_SOURCE } from "@/lib/trace/snapshots";
import { MAX_TEXT_LENGTH } from "@/lib/trace/text";
import { ID_KEYS, NOT_IDS, type PersonalField } from "@/lib/trace/user-and-session";
import type { RowColumn } from "../../reads";
import { IS_UNPRICED_SQL } from "../../sql/conditions";
import { render } from "../connection/render";

/** How a value is written. `JSON` is a String that holds JSON. */
export type BaseType = "String" | "JSON" | "Bool" | "Int32" | "Int64" | "Float64";

export interface Column {
  name: Exclude<RowColumn, "metadata">;
  base: BaseType;
  isNullable: boolean;
  /** Its type and codec. */
  definition: string;
}

const BASE_TYPES: Record<FieldType, BaseType> = {
  text: "String",
  label: "String",
  word: "String",
  boolean: "Bool",
  // Epoch milliseconds. DateTime64 ends in the year 2299, and a row's time does not.
  time: "Int64",
  count: "Int32",
  http_status: "Int32",
  milliseconds: "Float64",
  usd: "Float64",
  worked_out: "Float64",
  json: "JSON",
  usage: "JSON",
  billed_items: "JSON",
  headers: "JSON",
  metadata: "JSON",
  names: "JSON",
};

function columnOf({ column, type, use, required, unbounded }: (typeof STORED_FIELDS)[number]): Column {
  const base = column.endsWith("_nanos") ? "Int64" : BASE_TYPES[type];
  const plain = base === "JSON" ? "String" : base;
  const nullable = required ? plain : `Nullable(${plain})`;
  const hasFewValues = base === "String" && !unbounded && (type === "word" || use === "dimension" || use === "context");
  const packing = type === "time" ? "Delta, " : base.startsWith("Int") ? "T64, " : "";
  const definition = `${hasFewValues ? `LowCardinality(${nullable})` : nullable} CODEC(${packing}ZSTD(1))`;
  return { name: column as Column["name"], base, isNullable: !required, definition };
}

/** A row's fields, but for its metadata. */
export const FIELD_COLUMNS: Column[] = STORED_FIELDS.filter(({ type }) => type !== "metadata").map(columnOf);

/** Every column, in the order in which a row is written. */
export const COLUMN_DEFINITIONS: Record<string, string> = {
  ...Object.fromEntries(FIELD_COLUMNS.map(({ name, definition }) => [name, definition])),
  // Every value is text, as filters and groups take it. The next column has a letter for each one's type.
  metadata: "Map(LowCardinality(String), String) CODEC(ZSTD(1))",
  metadata_types: "LowCardinality(Nullable(String)) CODEC(ZSTD(1))",
  // A row is taken away by a copy of it whose sign is -1, and merges drop the two.
  sign: "Int8 CODEC(ZSTD(1))",
  // Drawn for each commit, so that a copy is not taken for that of a later form of its row.
  version: "Int32 CODEC(ZSTD(1))",
};

const sentType = (definition: string): string =>
  definition.replace(/ CODEC.*| /g, "").replace(/LowCardinality\((String|Nullable\(String\))\)/, "$1");

/** The names of a written row's columns, and their types without dictionaries: `id String;retry_count Int32;` and so on. */
export const ROW_STRUCTURE: string = Object.entries(COLUMN_DEFINITIONS)
  .map(([name, definition]) => `${name} ${sentType(definition)}`)
  .join(";");

/** A name that follows from a definition, so that an upgrade which changes the one adds the other. */
export const nameFor = (prefix: string, definition: string): string =>
  `${prefix}_${createHash("sha256").update(definition).digest("hex").slice(0, 12)}`;

const UNPRICED = `Bool MATERIALIZED ${render(IS_UNPRICED_SQL)} CODEC(ZSTD(1))`;

/** Every question of cost counts the unpriced rows, and reading the seven columns that tell would double its time. */
export const UNPRICED_COLUMN: string = nameFor("unpriced", UNPRICED);

function idInMetadataSql(field: PersonalField): Sql {
  const isId = sql`v != '' AND lengthUTF8(v) <= ${MAX_TEXT_LENGTH} AND NOT has(${NOT_IDS}, v) AND position(v, ${MASK}) = 0`;
  return sql`nullIf(arrayFirst(v -> ${isId}, [${list(ID_KEYS[field].map((key) => sql`metadata[${key}]`))}]), '')`;
}

/** ClickHouse works this out, as it reads them, for the rows that were written before the column was added. */
const withDefault = (field: PersonalField, value: Sql): string =>
  COLUMN_DEFINITIONS[field]!.replace(" CODEC", () => ` DEFAULT ${render(value)} CODEC`);

/** With what ClickHouse works out itself. */
export const TABLE_COLUMNS: Record<string, string> = {
  ...COLUMN_DEFINITIONS,
  user_id: withDefault("user_id", idInMetadataSql("user_id")),
  session_id: withDefault(
    "session_id",
    sql`if(metadata['source'] = ${SNAPSHOT_SOURCE}, trace_id, ${idInMetadataSql("session_id")})`,
  ),
  [UNPRICED_COLUMN]: UNPRICED,
};
