import { endLease } from "@/lib/db/lease";
import { inTransaction, type Session } from "@/lib/db/session";
import { type Sql, sql } from "@/lib/db/sql";
import { BACKGROUND_BACKLOG, drainBelow } from "../rollups/backlog";
import { noteDaysSql } from "../rollups/day-changes";
import { waitForRollupLock } from "../rollups/state";
import { vacuumEmbedded } from "../vacuum";
import { finishDeletion, leaseDeletion } from "./deletion";
import { keepUsageSql } from "./expired-usage";
import { HAS_EXPIRED_ROWS_SQL, HORIZON_SQL } from "./horizon";

// Each statement reads the horizon itself. One that stalled past its lease cannot then delete what a lifted horizon let in.

const DELETIONS_PER_VACUUM = 5000;

let deletedSinceVacuum = 0;

const daysOfSql = (rows: Sql): Sql => sql`SELECT DISTINCT date_trunc('day', "timestamp", 'UTC') FROM ${rows}`;

/**
 * Deletes the oldest expired rows, and keeps what statements need of them.
 * They are not queued: the horizon cuts no rollup row, so theirs go whole. Their days count as changed, since
 * rolling up may then never note a late row among them.
 * It skips the rows that another job has locked, because waiting for them out of key order could deadlock.
 */
async function deleteRows(session: Session, limit: number, priceVersion: number | null): Promise<number> {
  const [deleted] = await session.rows<{ count: number }>(sql`
    WITH deleted AS (
      DELETE FROM traces WHERE (SELECT version FROM price_book) = ${priceVersion}::int AND ctid = ANY (ARRAY(
        SELECT ctid FROM traces WHERE "timestamp" < ${HORIZON_SQL} ORDER BY "timestamp" LIMIT ${limit} FOR UPDATE SKIP LOCKED))
      RETURNING *
    ), kept AS (${keepUsageSql(sql`deleted`)}),
    noted AS (${noteDaysSql(daysOfSql(sql`deleted`))})
    SELECT count(*)::int AS count FROM deleted`);
  return deleted!.count;
}

/**
 * Deletes expired rollup rows, and the queued changes that would make them again. Gives how many, or null while an expired row is
 * left: a change to it would be queued later.
 */
async function deleteRollupRows(session: Session, limit: number): Promise<number | null> {
  if ((await session.rows(sql`SELECT 1 WHERE ${HAS_EXPIRED_ROWS_SQL}`)).length > 0) return null;
  // One of them may be the removal of a billed row, which the next statement must credit.
  await session.execute(sql`
    WITH dropped AS (DELETE FROM pending WHERE "timestamp" < ${HORIZON_SQL} RETURNING "timestamp"),
      forgotten AS (DELETE FROM rollup_days WHERE day < ${HORIZON_SQL})
    ${noteDaysSql(daysOfSql(sql`dropped`))}`);
  return session.execute(sql`
    DELETE FROM rollups WHERE ctid = ANY (ARRAY(
      SELECT address FROM generate_series(0, (SELECT max(rollup) FROM rollups)) rollup_id, LATERAL (
        SELECT ctid AS address FROM rollups WHERE rollup = rollup_id AND "timestamp" < ${HORIZON_SQL}
        ORDER BY "timestamp" LIMIT ${limit}
      ) rollup_row LIMIT ${limit}))`);
}

/** Deletes the rows, then their totals, then the span links. */
export async function expire(limit: number, priceVersion: number | null): Promise<boolean> {
  const lease = await leaseDeletion(HAS_EXPIRED_ROWS_SQL);
  if (!lease) return false;
  // Rolling up waits for this, so it goes first whenever it is behind.
  await drainBelow(BACKGROUND_BACKLOG);
  const deleted = await inTransaction(async (session) => {
    await waitForRollupLock(session);
    return (await deleteRows(session, limit, priceVersion)) || deleteRollupRows(session, limit);
  }, "ReadCommitted");
  deletedSinceVacuum += deleted ?? 0;
  if (deleted !== 0) {
    await endLease(lease);
    return deleted !== null;
  }

  await finishDeletion(lease);
  if (deletedSinceVacuum >= DELETIONS_PER_VACUUM) {
    deletedSinceVacuum = 0;
    await vacuumEmbedded();
  }
  return true;
}
