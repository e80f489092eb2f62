import { inReadTurn } from "@/lib/db/read-turns";
import { database } from "@/lib/db/session";
import { empty, list, type Sql, sql, trusted } from "@/lib/db/sql";
import { refuseTooManyTotals } from "@/lib/query/aggregation";
import type { Count, Counting } from "../../reads";
import { HORIZON_SQL } from "../retention/horizon";
import { countKeySql, selectionSql, testSql } from "../sql/dialect";
import { sentEarlierSql } from "../sql/outcome-time";
import { columnSql } from "./chosen-columns";
import { inSlices } from "./slices";

function countedSql({ range, conditions, among }: Counting): Sql {
  if (among === "sent-earlier")
    return sql`SELECT * FROM (${sentEarlierSql(range)}) earlier WHERE "timestamp" >= ${HORIZON_SQL} AND ${testSql(conditions)}`;
  const newest = among === "all" ? empty : sql`ORDER BY "timestamp" DESC LIMIT ${among.newest}`;
  return sql`SELECT * FROM traces WHERE ${selectionSql({ range, conditions })} ${newest}`;
}

function countAtOnce(counting: Counting): Promise<Count[]> {
  const { by, least } = counting;
  const names = by.map((_, at) => `key${at}`);
  const keys = by.map((key, at) => sql`${countKeySql(key)} AS ${trusted(names[at]!)}`);
  return database.select<Count>(sql`
    SELECT json_build_array(${trusted(names.join())}) AS "group", count(*) AS rows, min(value) AS least
    FROM (SELECT ${list([...keys, sql`${least ? columnSql(least) : sql`NULL::int`} AS value`])} FROM (${countedSql(counting)}) traces) keyed
    GROUP BY ${trusted(names.join() || "()")} HAVING count(*) > 0`);
}

export async function countRows(counting: Counting): Promise<Count[]> {
  if (counting.among !== "all") return inReadTurn(() => countAtOnce(counting));
  const counts = new Map<string, Count>();
  for await (const found of inSlices(counting, (range) => countAtOnce({ ...counting, range }))) {
    for (const { group, rows, least } of found) {
      const key = JSON.stringify(group);
      const held = counts.get(key) ?? { group, rows: 0, least };
      held.rows += rows;
      if (least !== null) held.least = Math.min(least, held.least ?? least);
      counts.set(key, held);
    }
    refuseTooManyTotals(counts.size, {});
  }
  return [...counts.values()];
}
