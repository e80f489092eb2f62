import { array, empty, type Sql, sql } from "@/lib/db/sql";
import type { Condition } from "@/lib/query/filters";
import type { Lookup, RowColumn, RowWith } from "../../reads";
import type { RowIdentity } from "../../writes";
import { HORIZON_SQL } from "../retention/horizon";
import { identitiesSql } from "../row-transfer";
import { isAfterPlaceSql, rangeSql, testSql } from "../sql/dialect";
import { selectChosen } from "./chosen-columns";
import { targetRowsSql } from "./target-rows";

// OFFSET 0 holds the planner to a key's index. It might walk that of the time or the tenant, and during an import its
// statistics are far behind the table.

export const withLinesSql = (lines: string[]): Sql => sql`
  SELECT found.* FROM unnest(${array(lines, "text")}) line,
    LATERAL (SELECT * FROM traces WHERE import_line = line OFFSET 0) found`;

const attemptsSql = (attempts: RowIdentity[]): Sql => sql`
  SELECT attempt.* FROM (${identitiesSql(attempts)}) wanted,
    LATERAL (SELECT * FROM traces WHERE id = wanted.id AND retry_count = wanted.retry_count OFFSET 0) attempt`;

function matchingSql(lookup: Lookup): Sql {
  if ("ids" in lookup) return sql`SELECT * FROM traces WHERE id = ANY(${array(lookup.ids, "text")}) OFFSET 0`;
  if ("traceIds" in lookup)
    return sql`SELECT * FROM traces WHERE trace_id = ANY(${array(lookup.traceIds, "text")}) OFFSET 0`;
  if ("attempts" in lookup) return attemptsSql(lookup.attempts);
  if ("rivalsOf" in lookup) return sql`${attemptsSql(lookup.rivalsOf)} UNION ALL ${withLinesSql(lookup.lines)}`;
  if ("within" in lookup) return sql`SELECT * FROM traces WHERE ${rangeSql(lookup.within)}`;
  if ("targets" in lookup) return targetRowsSql(lookup.targets, lookup.ranges, lookup.inOrderFrom);
  const id = lookup.anyId;
  return sql`SELECT * FROM traces WHERE id = ${id} OR provider_request_id = ${id} OR trace_id = ${id} OFFSET 0`;
}

export function findRows<Column extends RowColumn>(
  lookup: Lookup<Column>,
  conditions: Condition[],
): Promise<RowWith<Column>[]> {
  const { inOrderFrom, limit, withExpired, columns } = lookup;
  return selectChosen(
    sql`SELECT * FROM (${matchingSql(lookup)}) matching WHERE ${testSql(conditions)}
      ${withExpired ? empty : sql`AND "timestamp" >= ${HORIZON_SQL}`}
      ${typeof inOrderFrom === "object" ? sql`AND ${isAfterPlaceSql(inOrderFrom)}` : empty}
      ${inOrderFrom ? sql`ORDER BY "timestamp", id, retry_count` : empty}
      ${limit === undefined ? empty : sql`LIMIT ${limit}`}`,
    columns,
  );
}
