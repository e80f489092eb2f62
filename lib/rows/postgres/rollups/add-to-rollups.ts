import { inBatchesOf } from "@/lib/base/in-batches";
import { DAY } from "@/lib/base/time-range";
import type { Session } from "@/lib/db/session";
import type { Coverage } from "./days";
import type { DimensionSet } from "./layout";
import { type Share, spreadBatch } from "./spread";
import { makeWay, type PendingBatch } from "./take-pending";
import { writeRollupRows } from "./write-rollup-rows";

const ROLLUP_ROWS_PER_WRITE = 2000;

/** Each day's rows go to the rollups that it keeps, and to those that it is building as far as they have got. */
export function sharesOf(days: Coverage["days"]): Share[] {
  return [...days].flatMap(([start, { kept, building, buildingFrom }]) => [
    { range: { from: start, to: start + DAY }, rollups: kept },
    { range: { from: buildingFrom, to: start + DAY }, rollups: building },
  ]);
}

export async function addToRollups(
  session: Session,
  batch: PendingBatch,
  sets: DimensionSet[],
  shares: Share[],
): Promise<void> {
  for (const set of sets) {
    const rollupRows = await spreadBatch(batch, set, shares);
    for (const some of inBatchesOf(ROLLUP_ROWS_PER_WRITE, rollupRows)) {
      await makeWay();
      await writeRollupRows(session, batch, set, some);
    }
  }
}
