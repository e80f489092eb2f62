import type { TimeRange } from "@/lib/base/time-range";
import type { Session } from "@/lib/db/session";
import { epochMs, list, type Sql, sql, trusted } from "@/lib/db/sql";
import type { Aggregation } from "@/lib/query/aggregation";
import { LINE_DIMENSIONS, LINE_MEASURES } from "@/lib/query/billed-usage";
import { confined, type Confinement } from "../../confinement";
import type { Partials } from "../../tally";
import { ROLLUP_ROWS, selectPartials } from "../rollups/partials";
import { fieldSql, measureSql, rangeSql, selectionSql, testSql } from "../sql/dialect";

const NAMES = trusted(["kind", "waived", ...LINE_DIMENSIONS].join());

/**
 * The start of the range that a row is summed in: its UTC day, or its quarter of an hour at the times when a month begins in
 * some zone, from 14 hours before it does in UTC to 12 after. So a month can still be cut in any zone.
 */
const RANGE_START = sql`CASE
  WHEN date_trunc('month', "timestamp" + interval '14 hours', 'UTC') > "timestamp" - interval '12 hours'
  THEN date_bin('15 minutes', "timestamp", timestamptz 'epoch')
  ELSE greatest(date_trunc('day', "timestamp", 'UTC'), date_trunc('month', "timestamp", 'UTC') + interval '12 hours') END`;

/** Adds what statements need of `rows` to the kept sums. It belongs in the statement that deletes them. */
export function keepUsageSql(rows: Sql): Sql {
  // In key order, so that two replicas cannot deadlock.
  return sql`
    INSERT INTO expired_usage ("timestamp", key, lifts, ${NAMES}, ${trusted(LINE_MEASURES.join())})
    SELECT ${RANGE_START}, sha256(convert_to(json_build_array(${NAMES})::text, 'UTF8')), (SELECT lifts FROM retention),
      ${NAMES}, ${list(LINE_MEASURES.map((name) => sql`coalesce(${measureSql(name)}, 0)`))}
    FROM ${rows}
    WHERE NOT simulated AND (kind = 'llm' OR (kind = 'tool' AND cost_nanos > 0))
      AND "timestamp" >= (SELECT lost_before FROM retention)
    GROUP BY 1, ${NAMES} ORDER BY 1, 2
    ON CONFLICT ("timestamp", lifts, key) DO UPDATE
    SET ${trusted(LINE_MEASURES.map((name) => `${name} = expired_usage.${name} + excluded.${name}`).join())}`;
}

export interface Expiry {
  horizon: number;
  lost_before: number;
  lifts: number;
}

export async function selectExpiry(session: Session): Promise<Expiry> {
  const [expiry] = await session.select<Expiry>(
    sql`SELECT ${epochMs(sql`horizon`)} AS horizon, ${epochMs(sql`lost_before`)} AS lost_before, lifts FROM retention`,
  );
  return expiry!;
}

export async function selectFirstUsage(session: Session, confinement: Confinement): Promise<number | null> {
  const first = sql`least(
    (SELECT min("timestamp") FROM expired_usage WHERE ${testSql(confined(confinement))}),
    (SELECT min("timestamp") FROM traces WHERE "timestamp" >= (SELECT lost_before FROM retention) AND ${testSql(confined(confinement))}))`;
  return (await session.select<{ at: number | null }>(sql`SELECT ${epochMs(first)} AS at`))[0]!.at;
}

/** Adds up the kept sums: all of them, or those that were kept after the horizon had been lifted `lifts` times. */
export function readExpired(session: Session, aggregation: Aggregation, lifts?: number): Promise<Partials> {
  return selectPartials(session, aggregation, {
    source: sql`(SELECT *, false AS simulated FROM expired_usage) kept
      WHERE ${selectionSql(aggregation)} AND ${lifts === undefined ? sql`true` : sql`lifts = ${lifts}::int`}`,
    keys: aggregation.groupBy.map(fieldSql),
    reading: ROLLUP_ROWS,
  });
}

/** The UTC days that expired, and have been sent rows since the horizon was lifted. Oldest first. */
export function selectResentDays(session: Session, range: TimeRange): Promise<{ day: number; lifts: number[] }[]> {
  return session.select(sql`
    SELECT ${epochMs(sql`day`)} AS day, array_agg(DISTINCT lifts) AS lifts
    FROM expired_usage, date_trunc('day', "timestamp", 'UTC') day WHERE ${rangeSql(range)} GROUP BY day.day
    HAVING min(lifts) < max(lifts) OR (min(lifts) < (SELECT lifts FROM retention) AND EXISTS (
      SELECT FROM traces WHERE "timestamp" >= day AND "timestamp" < day + interval '24 hours'))
    ORDER BY 1`);
}
