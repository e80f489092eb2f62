import { onwardFrom } from "@/lib/base/time-range";
import { sql } from "@/lib/db/sql";
import type { Condition } from "@/lib/query/filters";
import type { Extent, RowTotals } from "../../reads";
import { addUpTotals, type PartTotals } from "../../sql/measures";
import { selectColumns, selectNamed } from "../connection/client";
import { rowTotalsSql, selectionSql, testSql } from "../table/dialect";
import { fromTotalsSql, startSql, WITH_TOTALS } from "../table/totals";
import { totalsFor } from "./plan";
import { liveSql, sourceOf } from "./rows";
import { requireWhole, type View } from "./view";

/** The first and last time of the matching rows from `from` on, or null if there are none. */
export async function timesOf(
  view: View,
  from: number,
  conditions: Condition[],
): Promise<{ first: number; last: number } | null> {
  const asked = { range: onwardFrom(from), conditions, groupBy: [], measures: [], distributions: [] };
  // Any other conditions are quickly met or ruled out by an index. These might be looked for in every row.
  const [totals] = conditions.length > 0 ? totalsFor(asked) : [];
  if (totals) {
    const { grain } = totals;
    const [[rows]] = await selectColumns<[number[]]>(
      sql`SELECT sum(sign) FROM ${view.table.all} WHERE ${startSql(grain)} > ${from - grain} AND ${testSql(conditions)}
        ${fromTotalsSql(totals)}`,
      WITH_TOTALS,
    );
    if (rows === 0) return null;
  }
  const live = liveSql(sourceOf(view, asked.range, conditions));
  const [times] = await selectColumns<[number[]]>(sql`
    (SELECT "timestamp" FROM ${live} ORDER BY "timestamp" LIMIT 1)
    UNION ALL (SELECT "timestamp" FROM ${live} ORDER BY "timestamp" DESC LIMIT 1)`);
  return times.length > 0 ? { first: Math.min(...times), last: Math.max(...times) } : null;
}

export async function extentOf(view: View, conditions: Condition[]): Promise<Extent> {
  const { horizon } = view;
  const times = await timesOf(view, view.summedBefore, conditions);
  if (!times || times.last < horizon) return { horizon, first: null, last: null };
  return { horizon, first: Math.max(times.first, horizon), last: times.last };
}

export async function tenantNames(view: View, conditions: Condition[]): Promise<string[]> {
  const [names] = await selectColumns<[string[]]>(sql`
    SELECT tenant FROM ${view.table.all} WHERE ${selectionSql({ range: onwardFrom(view.summedBefore), conditions })} AND tenant IS NOT NULL
    GROUP BY tenant HAVING sum(sign) > 0 ORDER BY tenant`);
  return names;
}

export async function totalsOfImport(view: View, importId: string, conditions: Condition[]): Promise<RowTotals> {
  requireWhole(view, onwardFrom(view.horizon));
  const source = sourceOf(view, onwardFrom(view.horizon), conditions, sql`import_id = ${importId}`);
  return addUpTotals(await selectNamed<PartTotals>(sql`SELECT ${rowTotalsSql} FROM ${liveSql(source)}`));
}
