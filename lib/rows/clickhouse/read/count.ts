import { empty, list, type Sql, sql, trusted } from "@/lib/db/sql";
import { MAX_GROUP_TOTALS, refuseTooManyTotals } from "@/lib/query/aggregation";
import type { DimensionValue } from "@/lib/trace/dimensions";
import type { Count, Counting } from "../../reads";
import { selectColumns } from "../connection/client";
import { countKeySql } from "../table/dialect";
import { isKnownInSql } from "./outcome-time";
import { liveSql, sourceOf } from "./rows";
import type { View } from "./view";

function countedSql(view: View, { range, conditions, among }: Counting): Sql {
  if (among === "sent-earlier")
    return liveSql(sourceOf(view, { from: view.horizon, to: range.from }, conditions, isKnownInSql(range)));
  const newest = among === "all" ? empty : sql`ORDER BY "timestamp" DESC LIMIT ${among.newest}`;
  return sql`${liveSql(sourceOf(view, range, conditions))} ${newest}`;
}

export async function countRows(view: View, counting: Counting): Promise<Count[]> {
  const { by, least } = counting;
  const names = by.map((_, at) => `c${at}`);
  const keys = by.map((key, at) => sql`${countKeySql(key)} AS ${trusted(names[at]!)}`);
  const [rows, leasts, ...groups] = await selectColumns<[number[], (number | null)[], ...DimensionValue[][]]>(
    sql`SELECT ${trusted(["count()", "min(value)", ...names].join())}
      FROM (SELECT ${list([...keys, trusted(`${least ? `"${least}"` : "NULL"} AS value`)])} FROM ${countedSql(view, counting)})
      ${names.length > 0 ? trusted(`GROUP BY ${names.join()}`) : empty} HAVING count() > 0`,
    { max_rows_to_group_by: String(MAX_GROUP_TOTALS) },
  );
  refuseTooManyTotals(rows.length, {});
  return rows.map((count, at) => ({ group: groups.map((column) => column[at]!), rows: count, least: leasts[at]! }));
}
