import { LATEST_INSTANT } from "@/lib/base/time-range";
import { inTransaction, type Session } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { newestSlice } from "../read/slices";
import { rangeSql } from "../sql/dialect";
import { noteEveryDayChanged } from "./day-changes";
import { LAYOUT_SIGNATURE } from "./layout";
import { enqueueSql } from "./pending";
import { asRollupWriter, readBuiltFrom, waitForRollupLock } from "./state";

const STEP_ROWS = 10_000;

/** The caller holds the rollups' lock. */
export async function emptyRollups(session: Session): Promise<void> {
  // Every query queues behind a TRUNCATE that is waiting, as it would for the whole of a pg_dump.
  await session.rows(sql`SELECT set_config('lock_timeout', '2s', true)`);
  // A snapshot taken before a TRUNCATE sees the table empty. Truncating the state too makes such a reader use raw rows.
  await session.execute(sql`TRUNCATE rollup_state, rollup_days, rollups`);
  await noteEveryDayChanged(session);
  await session.execute(
    sql`INSERT INTO rollup_state (signature, built_from) VALUES (${LAYOUT_SIGNATURE}, ${String(LATEST_INSTANT)}::int8)`,
  );
}

/** Empties the rollups in the transaction of a change to most of the rows, when adding up the rest again is less work. */
export function changeAndRebuild<Result>(change: (session: Session) => Promise<Result>): Promise<Result> {
  return inTransaction(async (session) => {
    await waitForRollupLock(session);
    await emptyRollups(session);
    return change(session);
  }, "ReadCommitted");
}

/** Empties the rollups, for `rebuildStep` to fill again. With `ifOutdated`, only if they have another layout. */
export function startRebuild({ ifOutdated = false } = {}): Promise<void> {
  return inTransaction(async (session) => {
    await waitForRollupLock(session);
    if (!ifOutdated || (await readBuiltFrom(session)) === null) await emptyRollups(session);
  }, "ReadCommitted");
}

/**
 * Queues the newest rows that the rollups lack, and moves the mark back past them. The mark is stored, so a rebuild
 * goes on after a restart. Gives false when there is nothing to do, or another process is writing.
 */
export async function rebuildStep(stepRows: number = STEP_ROWS): Promise<boolean> {
  const stepped = await asRollupWriter(async (session, builtFrom) => {
    if (builtFrom === 0) return false;
    const slice = await newestSlice(session, { range: { from: 0, to: builtFrom }, conditions: [] }, stepRows);
    // One statement, so one snapshot: the queued changes that it drops are exactly those that its copy includes.
    await session.execute(sql`
      WITH dropped AS (DELETE FROM pending WHERE ${rangeSql(slice)}),
        moved AS (UPDATE rollup_state SET built_from = ${String(slice.from)}::int8)
      ${enqueueSql(sql`traces WHERE ${rangeSql(slice)}`, 1)}`);
    return true;
  });
  return stepped ?? false;
}
