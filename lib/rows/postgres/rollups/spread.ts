import { createHash } from "node:crypto";
import { firstReaching } from "@/lib/base/first-reaching";
import type { TimeRange } from "@/lib/base/time-range";
import { MEASURE_NAMES } from "@/lib/query/measures";
import type { DimensionValue } from "@/lib/trace/dimensions";
import { type DimensionSet, type Rollup, ROLLUPS } from "./layout";
import { combinationsOf, makeWay, type PendingBatch, valuesOf } from "./take-pending";

/** The rollups, by id, that take a batch's rows of one range. */
export interface Share {
  range: TimeRange;
  rollups: number[];
}

/** One combination of a set's values. */
interface Series {
  /** In the order of the set's dimensions. */
  values: DimensionValue[];
  /** A hash of the values: long ones would overflow an index, and nulls would never conflict. */
  key: Uint8Array;
  /** Its rows in the batch, in order of time. */
  rows: number[];
}

/** A rollup row, and the run of its series' rows that falls in it. */
export interface ChangedRollupRow {
  rollup: Rollup;
  at: number;
  series: Series;
  start: number;
  end: number;
  /** What those rows add to each measure. */
  sums: Float64Array;
}

function seriesOf(batch: PendingBatch, set: DimensionSet, combinations: Int32Array, range: TimeRange): Series[] {
  const { order, timeOf, isInEarlyTotals } = batch;
  const placeOf = (time: number): number => firstReaching(time, order.length, (at) => timeOf[order[at]!]!);
  const found = new Map<number, Series>();
  for (const row of order.subarray(placeOf(range.from), placeOf(range.to))) {
    if (set.isEarly && isInEarlyTotals[row]) continue;
    let series = found.get(combinations[row]!);
    if (!series) {
      const values = valuesOf(batch, row, set.dimensions);
      // No stored value is empty or holds a NUL, so this names one combination.
      const key = createHash("sha256").update(values.join("\0")).digest().subarray(0, 16);
      found.set(combinations[row]!, (series = { values, key, rows: [] }));
    }
    series.rows.push(row);
  }
  return [...found.values()];
}

const MEASURES = MEASURE_NAMES.length;
const SUMS_PER_BLOCK = 1024;

/** Hands out zeroed sums from large blocks: an allocation for each rollup row would cost more than adding it up. */
function sumsAllocator(): () => Float64Array {
  let [block, used] = [new Float64Array(0), 0];
  return () => {
    if (used === block.length) [block, used] = [new Float64Array(MEASURES * SUMS_PER_BLOCK), 0];
    return block.subarray(used, (used += MEASURES));
  };
}

function addSums(sums: Float64Array, added: Float64Array, offset: number): void {
  for (let at = 0; at < MEASURES; at++) sums[at]! += added[offset + at]!;
}

const startOf = (at: number, { grain }: Rollup): number => Math.floor(at / grain) * grain;

function fromPending(
  batch: PendingBatch,
  allSeries: Series[],
  rollup: Rollup,
  newSums: () => Float64Array,
): ChangedRollupRow[] {
  const rollupRows: ChangedRollupRow[] = [];
  for (const series of allSeries) {
    let rollupRow: ChangedRollupRow | undefined;
    for (let next = 0; next < series.rows.length; next++) {
      const row = series.rows[next]!;
      const at = startOf(batch.timeOf[row]!, rollup);
      if (rollupRow?.at !== at)
        rollupRows.push((rollupRow = { rollup, at, series, start: next, end: next, sums: newSums() }));
      rollupRow.end++;
      addSums(rollupRow.sums, batch.sums, row * MEASURES);
    }
  }
  return rollupRows;
}

function fromShorter(shorter: ChangedRollupRow[], rollup: Rollup, newSums: () => Float64Array): ChangedRollupRow[] {
  const rollupRows: ChangedRollupRow[] = [];
  let rollupRow: ChangedRollupRow | undefined;
  for (const { series, start, end, sums, at: partAt } of shorter) {
    const at = startOf(partAt, rollup);
    if (rollupRow?.series !== series || rollupRow.at !== at)
      rollupRows.push((rollupRow = { rollup, at, series, start, end, sums: newSums() }));
    rollupRow.end = end;
    addSums(rollupRow.sums, sums, 0);
  }
  return rollupRows;
}

/** The rollup rows of one set that the batch falls in. */
export async function spreadBatch(
  batch: PendingBatch,
  set: DimensionSet,
  shares: Share[],
): Promise<ChangedRollupRow[]> {
  const levels: ChangedRollupRow[][] = [];
  const newSums = sumsAllocator();
  let combinations: Int32Array | undefined;
  for (const { range, rollups } of shares) {
    let shorter: ChangedRollupRow[] | undefined;
    for (const rollup of ROLLUPS.filter((each) => each.set === set && rollups.includes(each.id))) {
      await makeWay();
      combinations ??= combinationsOf(batch, set.dimensions);
      shorter = shorter
        ? fromShorter(shorter, rollup, newSums)
        : fromPending(batch, seriesOf(batch, set, combinations, range), rollup, newSums);
      levels.push(shorter);
    }
  }
  // Rollup rows that are read together are written together.
  return levels.flatMap((rollupRows) => rollupRows.sort((a, b) => a.at - b.at));
}
