import type { Session } from "@/lib/db/session";
import { array, empty, list, type Sql, sql, trusted } from "@/lib/db/sql";
import { type GroupTotals, refuseTooManyTotals, totalsLimit } from "@/lib/query/aggregation";
import type { TimedAggregation } from "@/lib/query/by-outcome";
import { type LogNeeds, type LogSums, PERCENTS, type TailNeeds } from "@/lib/query/formula";
import type { Distribution } from "@/lib/query/measures";
import type { DimensionValue } from "@/lib/trace/dimensions";
import { setOfValues, sizeOfSet } from "../../distinct-set";
import { figureSql } from "../../sql/conditions";
import { everyValueSql } from "../rollups/partials";
import { measureSql, sampleSql, selectionSql, testSql } from "../sql/dialect";
import { groupingOf } from "../sql/grouping";
import { knownInSql } from "../sql/outcome-time";

// Postgres takes the rank as ceil(fraction × count) in floating point. Shaving the fraction keeps an exact
// product, such as 0.95 × 20, from rounding up to the next row.
const FRACTIONS = array(
  PERCENTS.map((percent) => percent / 100 - 1e-13),
  "float8",
);

function percentilesSql(field: Distribution): Sql {
  return sql`percentile_disc(${FRACTIONS}) WITHIN GROUP (ORDER BY ${figureSql(field)}) FILTER (WHERE ${sampleSql(field)})`;
}

function tailSql(field: Distribution, thresholds: number[]): Sql {
  const counts = thresholds.map(
    (threshold) =>
      sql`count(*) FILTER (WHERE ${figureSql(field)} >= ${String(threshold)}::float8 AND ${sampleSql(field)})`,
  );
  return sql`ARRAY[${list(counts)}]`;
}

function logSumsSql(field: Distribution): Sql {
  const log = sql`ln(1 + ${figureSql(field)}::float8)`;
  const sums = [log, sql`${log} ^ 2`].map((term) => sql`coalesce(sum(${term}) FILTER (WHERE ${sampleSql(field)}), 0)`);
  return sql`ARRAY[${list(sums)}]`;
}

/** Adds up the rows themselves. Every figure is exact, which makes this the reference for any faster path. */
export async function aggregateRaw(
  session: Session,
  aggregation: TimedAggregation & TailNeeds & LogNeeds,
): Promise<GroupTotals[]> {
  const {
    range,
    conditions,
    byOutcome,
    measures,
    distributions,
    distinct = [],
    thresholds = [],
    withLogs,
  } = aggregation;
  const { keys, join, read } = groupingOf(aggregation);
  const named = keys.map((key, at) => sql`${key} AS ${trusted(`key${at}`)}`);
  const rows = await session.select<Record<string, unknown>>(sql`
    SELECT ${list([
      ...named,
      ...measures.map((name) => sql`${measureSql(name)} AS ${trusted(name)}`),
      ...distributions.map((field) => sql`${percentilesSql(field)} AS ${trusted(`${field}_percentiles`)}`),
      ...distinct.map((field) => sql`encode(${everyValueSql(field)}, 'hex') AS ${trusted(`${field}_values`)}`),
      ...(thresholds.length ? distributions : []).map(
        (field) => sql`${tailSql(field, thresholds)} AS ${trusted(`${field}_tail`)}`,
      ),
      ...(withLogs ? distributions : []).map((field) => sql`${logSumsSql(field)} AS ${trusted(`${field}_logs`)}`),
    ])}
    FROM ${byOutcome ? sql`(${knownInSql(range)})` : empty} traces ${join}
    WHERE ${byOutcome ? testSql(conditions) : selectionSql(aggregation)}
    ${keys.length ? sql`GROUP BY ${list(keys.map((_, at) => trusted(String(at + 1))))}` : empty}
    HAVING count(*) > 0
    LIMIT ${totalsLimit(aggregation) + 1}`);
  refuseTooManyTotals(rows.length, aggregation);
  return rows.map((row) => ({
    ...read(keys.map((_, at) => row[`key${at}`] as DimensionValue)),
    total: (measure) => (row[measure] as number | null) ?? 0,
    percentile: (field, percent) =>
      (row[`${field}_percentiles`] as number[] | null)?.[PERCENTS.findIndex((known) => known === percent)] ?? null,
    tail: (field) => (row[`${field}_tail`] as number[] | undefined) ?? [],
    distinct: (field) => sizeOfSet(setOfValues(Buffer.from((row[`${field}_values`] as string | null) ?? "", "hex"))),
    ...(withLogs && { logSums: (field: Distribution) => row[`${field}_logs`] as LogSums }),
  }));
}
