import type { Sql } from "@/lib/db/sql";
import type { fieldType, FilterField } from "@/lib/query/filters";
import type { SummedField } from "@/lib/query/measures";
import type { RowColumn } from "../reads";

export type ValueType = ReturnType<typeof fieldType>;
export type Value = string | number | boolean;

/**
 * Where the stores' SQL differs. The other files of this folder compile filters, measures and orders into what both read,
 * so that each has one definition. Both stores name their columns alike, and give null for what is unknown.
 */
export interface Dialect {
  /** The columns in which the store keeps fields that would otherwise be computed. */
  kept?: Partial<Record<FilterField, Sql>>;
  value(value: Value, type: ValueType): Sql;
  instant(at: number): Sql;
  epochMs(time: Sql): Sql;
  /** True, or else false or null. There is at least one value. */
  isAnyOf(tested: Sql, values: Value[], type: ValueType): Sql;
  isNotTrue(test: Sql): Sql;
  /** A test as a value that is read back as true or false. */
  asBoolean(test: Sql): Sql;
  /** In any letter case. */
  contains(tested: Sql, text: string): Sql;
  lower(text: Sql): Sql;
  startsWith(tested: Sql, text: string): Sql;
  matches(tested: Sql, pattern: string): Sql;
  /** Null where the key is missing or its value is empty. */
  metadataText(key: string): Sql;
  /** Null unless the value is a number. */
  metadataNumber(key: string): Sql;
  hasValue(column: RowColumn): Sql;
  /** An aggregate that is read back as a list: these values, of the row that has the highest `rank` among those that pass. */
  valuesAtMost(values: Sql[], rank: Sql, test: Sql): Sql;
  /** How many of some ascending edges a number has reached. */
  edgesReached(tested: Sql, edges: number[]): Sql;
  /** A figure times its row's `sign`, in a type whose sums do not overflow. */
  signed(figure: SummedField): Sql;
}
