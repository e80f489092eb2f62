import { allOf, array, empty, list, type Sql, sql, trusted } from "@/lib/db/sql";
import type { GroupTotals } from "@/lib/query/aggregation";
import type { TimedAggregation } from "@/lib/query/by-outcome";
import { fieldType } from "@/lib/query/filters";
import type { Dimension, DimensionValue } from "@/lib/trace/dimensions";
import { fieldSql, isOverSql } from "./dialect";
import { OUTCOME_TIME } from "./outcome-time";

/** How rows are split into buckets and groups: expressions to group by, a join that they may need, and how to read them back. */
interface Grouping {
  keys: Sql[];
  join: Sql;
  read(keys: DimensionValue[]): Pick<GroupTotals, "bucket" | "group">;
}

function bucketSql({ buckets, byOutcome }: TimedAggregation): Sql[] {
  if (!buckets) return [];
  const place = sql`width_bucket(${byOutcome ? OUTCOME_TIME : sql`"timestamp"`}, ${array(buckets.starts, "timestamptz")})`;
  return [buckets.slots ? sql`(${array(buckets.slots, "int4")})[${place}]` : sql`${place} - 1`];
}

/** No stored value is empty, so '' can stand for null in a join that hashes. */
function winnersJoin(groupBy: Dimension[], winners: DimensionValue[][]): Sql {
  const names = groupBy.map((_, at) => trusted(`value${at}`));
  const columns = groupBy.map((_, at) =>
    array(
      winners.map((group) => String(group[at] ?? "")),
      "text",
    ),
  );
  const matches = groupBy.map((dimension, at) => {
    const value = fieldType(dimension) === "text" ? fieldSql(dimension) : sql`${fieldSql(dimension)}::text`;
    return sql`coalesce(${value}, '') = winner.${names[at]!}`;
  });
  return sql`LEFT JOIN unnest(${list(columns)}) WITH ORDINALITY winner(${list(names)}, rank) ON ${allOf(matches)}`;
}

export function groupingOf(aggregation: TimedAggregation): Grouping {
  const { groupBy, bounds = [], only } = aggregation;
  const bucket = bucketSql(aggregation);
  return {
    keys: [...bucket, ...(only ? [sql`winner.rank`] : groupBy.map(fieldSql)), ...bounds.map(isOverSql)],
    join: only ? winnersJoin(groupBy, only) : empty,
    read(keys) {
      const group = keys.slice(bucket.length);
      return {
        bucket: bucket.length ? Number(keys[0]) : 0,
        group: only ? (only[Number(group[0]) - 1] ?? null) : group,
      };
    },
  };
}
