// How many rows each rollup would have in a day, without writing them: a HyperLogLog for each, good to about a tenth.
import { DAY } from "@/lib/base/time-range";
import { type DimensionValue, ROLLUP_DIMENSIONS } from "@/lib/trace/dimensions";
import { DIMENSION_SETS, ROLLUPS } from "./layout";
import { makeWay, type PendingBatch, ROWS_PER_STRETCH } from "./take-pending";

const REGISTERS = 128;
const BIAS = 0.7213 / (1 + 1.079 / REGISTERS);

export const emptyCounters = (): Uint8Array => new Uint8Array(ROLLUPS.length * REGISTERS);

function mix(hash: number, value: number): number {
  hash = Math.imul(hash ^ value, 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

function hashOf(value: DimensionValue): number {
  const text = String(value ?? "");
  let hash = 1;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

/** Counts the rollup rows that the batch's added rows fall in. Rows that are taken away stay counted, until the day is counted again. */
export async function countRollupRows(batch: PendingBatch, countersOf: (row: number) => Uint8Array): Promise<void> {
  const hashes = batch.values.map((values) => Int32Array.from(values, hashOf));
  const sets = DIMENSION_SETS.map((set) => ({
    places: set.dimensions.map((name) => ROLLUP_DIMENSIONS.indexOf(name)),
    rollups: ROLLUPS.filter((rollup) => rollup.set === set),
  }));
  for (let row = 0; row < batch.timeOf.length; row++) {
    if (row % ROWS_PER_STRETCH === 0) await makeWay();
    if (batch.signOf[row]! < 0) continue;
    const [counters, timeOfDay] = [countersOf(row), batch.timeOf[row]! % DAY];
    for (const { places, rollups } of sets) {
      let series = 0;
      for (const place of places) series = mix(series, hashes[place]![batch.codes[place]![row]!]!);
      for (const { id, grain } of rollups) {
        const hash = mix(series, Math.floor(timeOfDay / grain));
        const [register, rank] = [id * REGISTERS + (hash & (REGISTERS - 1)), Math.clz32(hash | (REGISTERS - 1)) + 1];
        if (counters[register]! < rank) counters[register] = rank;
      }
    }
  }
}

export function sizesOf(counters: Uint8Array): number[] {
  return ROLLUPS.map(({ id }) => {
    let [sum, unused] = [0, 0];
    for (const rank of counters.subarray(id * REGISTERS, (id + 1) * REGISTERS)) {
      sum += 1 / (1 << rank);
      if (rank === 0) unused++;
    }
    const estimate = (BIAS * REGISTERS ** 2) / sum;
    return Math.round(estimate <= 2.5 * REGISTERS && unused > 0 ? REGISTERS * Math.log(REGISTERS / unused) : estimate);
  });
}
