import { DAY } from "@/lib/base/time-range";
import { isEmbedded } from "@/lib/db/is-embedded";
import { database, type Session } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { newestSlice } from "../read/slices";
import { rangeSql } from "../sql/dialect";
import { addToRollups } from "./add-to-rollups";
import { type CountedDay, dropRollups, readDueDay, saveDays } from "./days";
import { DIMENSION_SETS } from "./layout";
import { dueAt, isBusy, needsRecount, reviewDay } from "./merit";
import { PENDING_COLUMNS } from "./pending";
import { countRollupRows, sizesOf } from "./sizes";
import { asRollupWriter } from "./state";
import { takePending } from "./take-pending";

/** Reads the next of a day's rows, from the newest back, into the rollups that it is building or into its counters. */
async function readAgain(
  session: Session,
  start: number,
  { state, counters }: CountedDay,
  { builtFrom, stepRows }: { builtFrom: number; stepRows: number },
): Promise<void> {
  const range = await newestSlice(
    session,
    { range: { from: start, to: state.buildingFrom }, conditions: [] },
    stepRows,
  );
  // A rollup holds the rows as they were before the changes that are pending. One statement sees both at one moment.
  const taking = sql`taken AS (
    SELECT NULL::int8 AS seq, 1::int2 AS sign, ${PENDING_COLUMNS} FROM traces WHERE ${rangeSql(range)}
    UNION ALL SELECT seq, -sign, ${PENDING_COLUMNS} FROM pending WHERE ${rangeSql(range)})`;
  const batch = await takePending(session, taking, builtFrom);
  if (state.isRecounting) await countRollupRows(batch, () => counters);
  await addToRollups(session, batch, DIMENSION_SETS, [{ range, rollups: state.building }]);
  state.buildingFrom = range.from;
  if (range.from > start) return;
  state.kept.push(...state.building.splice(0));
  if (!state.isRecounting) return;
  Object.assign(state, { isRecounting: false, sizes: sizesOf(counters) });
  await dropRollups(session, start, reviewDay(state, start));
}

/**
 * Takes one step in a day's upkeep: judging it once it is over, counting it again after it lost rows, or building the rollups
 * that it has come to merit. Its place is stored. Gives false when there is nothing to do, or another process is writing.
 */
export async function tendDay(
  stepRows: number = isEmbedded() ? 2000 : 30_000,
  now: number = Date.now(),
): Promise<boolean> {
  if ((await readDueDay(database, now)).size === 0) return false;
  const stepped = await asRollupWriter(async (session, builtFrom) => {
    const days = await readDueDay(session, now);
    for (const [start, day] of days) {
      if (isBusy(day.state)) await readAgain(session, start, day, { builtFrom, stepRows });
      else if (!needsRecount(day.state)) await dropRollups(session, start, reviewDay(day.state, start));
      else {
        day.counters.fill(0);
        Object.assign(day.state, { isRecounting: true, lostRows: 0, buildingFrom: start + DAY });
      }
    }
    await saveDays(session, days, dueAt);
    return days.size > 0;
  });
  return stepped ?? false;
}
