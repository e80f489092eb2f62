import { inReadTurn } from "@/lib/db/read-turns";
import { database } from "@/lib/db/session";
import { epochMs, type Sql, sql } from "@/lib/db/sql";
import type { Condition } from "@/lib/query/filters";
import type { StoredRow } from "@/lib/trace/row";
import { LongRead } from "../../long-read";
import type { RowTotals } from "../../reads";
import { addUpTotals, type PartTotals } from "../../sql/measures";
import { HORIZON_SQL } from "../retention/horizon";
import { rowsSql } from "../row-transfer";
import { rangeSql, rowTotalsSql, testSql } from "../sql/dialect";
import type { TraceColumn } from "../trace-columns";
import { sliceAtEnd, sliceRows } from "./slices";

// prettier-ignore
const TOTALLED: TraceColumn[] = [
  "kind", "status", "input_tokens", "cached_input_tokens", "cache_write_tokens", "output_tokens", "reasoning_tokens",
  "tenant", "timestamp", "reported_cost_usd", "cost_nanos", "item_cost_nanos", "unpriced_items",
];

async function addUp(source: Sql, conditions: Condition[]): Promise<PartTotals> {
  const [totals] = await database.select<PartTotals>(
    sql`SELECT ${rowTotalsSql} FROM (${source}) calls WHERE ${testSql(conditions)}`,
  );
  return totals!;
}

/** Oldest first. */
async function partsOfImport(importId: string, conditions: Condition[]): Promise<PartTotals[]> {
  const isOwn = sql`import_id = ${importId}`;
  const [extent] = await database.select<Pick<RowTotals, "first" | "last">>(sql`
    SELECT ${epochMs(sql`min("timestamp")`)} AS first, ${epochMs(sql`max("timestamp")`)} AS last
    FROM traces WHERE ${isOwn} AND "timestamp" >= ${HORIZON_SQL}`);
  const { first, last } = extent!;
  if (first === null || last === null) return [];
  const parts: PartTotals[] = [];
  const to = last + 1;
  let long: LongRead | undefined;
  for (let from = first; from < to;) {
    const slice = await inReadTurn(() => sliceAtEnd(database, { from, to }, isOwn, sliceRows(), false));
    if (slice.to < to) long ??= new LongRead(to - first);
    const read = (): Promise<PartTotals> =>
      inReadTurn(() => addUp(sql`SELECT * FROM traces WHERE ${isOwn} AND ${rangeSql(slice)}`, conditions));
    parts.push(await (long ? long.slice(slice.to - from, read) : read()));
    from = slice.to;
  }
  return parts;
}

/** The conditions may name only the tenant. */
export async function totalsOf(of: { importId: string } | StoredRow[], conditions: Condition[]): Promise<RowTotals> {
  const all = Array.isArray(of)
    ? [await addUp(rowsSql(of, TOTALLED), conditions)]
    : await partsOfImport(of.importId, conditions);
  return addUpTotals(all);
}
