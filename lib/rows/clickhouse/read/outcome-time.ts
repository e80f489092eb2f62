import { MINUTE, type TimeRange } from "@/lib/base/time-range";
import { type Sql, sql } from "@/lib/db/sql";
import { HISTORY_MS } from "@/lib/query/by-outcome";

const LENGTH_MS = sql`coalesce(duration_ms, if(status = 'timeout', timeout_ms, NULL), 0)`;

/** When a row arrived, or the end of its call if it is history. */
export const OUTCOME_TIME: Sql = sql`if(received_at - "timestamp" <= ${LENGTH_MS} + ${HISTORY_MS},
  greatest("timestamp", received_at), "timestamp" + toInt64(${LENGTH_MS}))`;

/** No outcome is known before its row is sent, nor after both that and its arrival. Indexes apply those bounds. */
export const isKnownInSql = ({ from, to }: TimeRange): Sql => sql`(
  "timestamp" < ${to} AND ("timestamp" >= ${from} OR received_at >= ${from})
  AND ${OUTCOME_TIME} >= ${from} AND ${OUTCOME_TIME} < ${to})`;

/** As Postgres's rollups place a row among buckets: one that was known within a minute stays where it was sent. */
export const roughOutcomeSql = ({ from }: TimeRange): Sql =>
  sql`if("timestamp" >= ${from} AND ${OUTCOME_TIME} - "timestamp" <= ${MINUTE}, "timestamp", ${OUTCOME_TIME})`;
