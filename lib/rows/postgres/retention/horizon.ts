import { database, type Session } from "@/lib/db/session";
import { epochMs, instant, type Sql, sql } from "@/lib/db/sql";

/** The horizon is stored, not worked out from a clock, so every replica has the same. */
export const HORIZON_SQL: Sql = sql`(SELECT horizon FROM retention)`;

export const HAS_EXPIRED_ROWS_SQL: Sql = sql`coalesce((SELECT min("timestamp") FROM traces) < ${HORIZON_SQL}, false)`;

/** The same of the rows in ClickHouse. */
export const HAS_EXPIRED_DAYS_SQL: Sql = sql`(EXISTS (SELECT FROM shipped_days WHERE day < ${HORIZON_SQL})
  OR EXISTS (SELECT FROM outbox WHERE day < ${HORIZON_SQL}))`;

/** The horizon in epoch milliseconds if it is later than `at`, else null. */
export const horizonAfterSql = (at: number): Sql =>
  sql`(SELECT ${epochMs(sql`horizon`)} FROM retention WHERE horizon > ${instant(at)})`;

export async function readHorizon(session: Session = database): Promise<number> {
  const [found] = await session.rows<{ horizon: number }>(sql`SELECT ${epochMs(HORIZON_SQL)} AS horizon`);
  return found!.horizon;
}
