import { MINUTE, type TimeRange } from "@/lib/base/time-range";
import type { Session } from "@/lib/db/session";
import { array, empty, instant, type Sql, sql, trusted } from "@/lib/db/sql";
import type { Aggregation } from "@/lib/query/aggregation";
import { HISTORY_MS } from "@/lib/query/by-outcome";
import { rangeSql } from "./dialect";

// The index traces_outcome_idx repeats OUTCOME_TIME and IS_SLOW, so a change to either needs a migration.
const LENGTH_MS = sql`coalesce(duration_ms, CASE WHEN status = 'timeout' THEN timeout_ms END, 0)`;

/** When a row arrived. One that is history counts at its call's end. */
export const OUTCOME_TIME: Sql = sql`(
  CASE WHEN date_part('epoch', received_at - "timestamp") * 1000 <= ${LENGTH_MS} + ${trusted(String(HISTORY_MS))}
    THEN greatest("timestamp", received_at)
    ELSE timezone('UTC', timezone('UTC', "timestamp") + ${LENGTH_MS} * interval '1 millisecond')
  END)`;

/** These few rows have an index of their own. Any other is found by its timestamp, at most a minute earlier. */
const IS_SLOW = sql`${OUTCOME_TIME} - "timestamp" > interval '1 minute'`;

const END_OF_TIME = Date.UTC(9999, 0);

const isKnownIn = ({ from, to }: TimeRange): Sql =>
  sql`(${OUTCOME_TIME} >= ${instant(from)} AND ${OUTCOME_TIME} < ${instant(to)})`;

/**
 * The rows that were sent before `at` and known from then until `until`. The planner has no statistics for the outcome's
 * time: OFFSET 0, and a bound on each side, keep it to one short scan of each index.
 */
function crossingSql(at: number, until: number): Sql {
  const isKnown = isKnownIn({ from: at, to: until });
  return sql`
    (SELECT * FROM traces WHERE ${rangeSql({ from: at - MINUTE, to: at })} AND NOT ${IS_SLOW} AND ${isKnown} OFFSET 0)
    UNION ALL (SELECT * FROM traces WHERE ${IS_SLOW} AND ${isKnown} AND "timestamp" < ${instant(at)} OFFSET 0)`;
}

/** The rows that were sent before a range, and whose outcome was known in it. */
export const sentEarlierSql = ({ from, to }: TimeRange): Sql => crossingSql(from, to);

/** The rows whose outcome was known in a range. */
export const knownInSql = (range: TimeRange): Sql =>
  sql`SELECT * FROM traces WHERE ${rangeSql(range)} AND ${OUTCOME_TIME} < ${instant(range.to)}
    UNION ALL ${sentEarlierSql(range)}`;

/**
 * Rollups hold a row at the time it was sent. These are the rows to add at the time of their outcome, and those to take
 * away at the time they were sent. Between two buckets only slow rows move, so others count up to a minute early.
 */
export function movedRowsSql({ range, buckets }: Aggregation): { added: Sql; taken: Sql } {
  const starts = array(buckets?.starts ?? [], "timestamptz");
  const betweenBuckets = buckets
    ? sql`UNION ALL SELECT * FROM (SELECT * FROM traces WHERE ${IS_SLOW} AND ${isKnownIn(range)}
        AND width_bucket("timestamp", ${starts}) <> width_bucket(${OUTCOME_TIME}, ${starts}) OFFSET 0) slow
      WHERE ${rangeSql(range)}`
    : empty;
  return {
    added: sql`${sentEarlierSql(range)} ${betweenBuckets}`,
    taken: sql`SELECT * FROM (${crossingSql(range.to, END_OF_TIME)}) later WHERE ${rangeSql(range)} ${betweenBuckets}`,
  };
}

/** How many slow rows placing a range's calls reads, counted no further than `most`. */
export async function countSlowRows(session: Session, { range }: Aggregation, most: number): Promise<number> {
  const [found] = await session.rows<{ count: number }>(
    sql`SELECT count(*)::int AS count FROM (SELECT FROM traces WHERE ${IS_SLOW} AND ${isKnownIn(range)} LIMIT ${most}) slow`,
  );
  return found!.count;
}
