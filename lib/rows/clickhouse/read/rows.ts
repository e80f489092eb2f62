import type { TimeRange } from "@/lib/base/time-range";
import { allOf, anyOf, empty, list, type Sql, sql } from "@/lib/db/sql";
import type { Condition } from "@/lib/query/filters";
import type { StoredRow } from "@/lib/trace/row";
import type { RowColumn, RowWith } from "../../reads";
import { selectColumns } from "../connection/client";
import { chosenSql, decodeColumn, ROW_COLUMNS } from "../table/decode";
import { rangeSql, testSql } from "../table/dialect";
import type { VersionedRow } from "../table/encode";
import type { View } from "./view";

/** Which rows. The test must not look at the sign. */
export interface Source {
  view: View;
  where: Sql;
}

export const sourceOf = (view: View, range: TimeRange, conditions: Condition[], more?: Sql): Source => ({
  view,
  where: allOf([rangeSql(range), testSql(conditions), ...(more ? [more] : [])]),
});

export const inRangesSql = (ranges: TimeRange[]): Sql => anyOf(ranges.map(rangeSql));

/** ClickHouse refuses an empty list. */
export const isInSql = (tested: Sql, values: Sql[]): Sql =>
  values.length > 0 ? sql`${tested} IN (${list(values)})` : sql`false`;

/**
 * What follows FROM, for the rows that have not been taken away. A copy passes any test that its row does, and an index leads
 * to the few that are yet to be merged away. So this costs next to nothing, where FINAL would merge every row that is read.
 */
export function liveSql({ view: { table }, where }: Source): Sql {
  const taken = sql`WHERE sign = -1 AND ${where}`;
  // When there are none, the first test is a constant, and the ids are not read.
  return sql`${table.all} WHERE ${where} AND sign = 1 AND ((SELECT count() FROM ${table.all} ${taken}) = 0
    OR (id, retry_count, version) NOT IN (SELECT id, retry_count, version FROM ${table.local} ${taken}))`;
}

type Name = RowColumn | "version";

/** `rest` orders and limits. */
export async function selectArrays(source: Source, names: readonly Name[], rest: Sql = empty): Promise<unknown[][]> {
  const columns = await selectColumns(sql`SELECT ${chosenSql(names)} FROM ${liveSql(source)} ${rest}`);
  return names.map((name, at) => decodeColumn(name, columns[at]!));
}

function rowsOf<Row>(names: readonly Name[], columns: unknown[][]): Row[] {
  // An object that gains so many keys one by one becomes a slow dictionary.
  const blank: Record<string, unknown> = JSON.parse(
    JSON.stringify(Object.fromEntries(names.map((name) => [name, null]))),
  );
  return columns[0]!.map((_, at) => {
    const row = { ...blank };
    names.forEach((name, place) => (row[name] = columns[place]![at]));
    return row as Row;
  });
}

export async function selectRows<Column extends RowColumn>(
  source: Source,
  chosen: readonly Column[] | undefined,
  rest?: Sql,
): Promise<RowWith<Column>[]> {
  const names = chosen ? [...new Set<RowColumn>(["id", "retry_count", "timestamp", ...chosen])] : ROW_COLUMNS;
  return rowsOf(names, await selectArrays(source, names, rest));
}

export async function selectVersioned(source: Source, rest?: Sql): Promise<VersionedRow[]> {
  const columns = await selectArrays(source, [...ROW_COLUMNS, "version"], rest);
  const versions = columns.at(-1) as number[];
  return rowsOf<StoredRow>(ROW_COLUMNS, columns).map((row, at) => ({ row, version: versions[at]! }));
}
