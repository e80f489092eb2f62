import { firstReaching } from "@/lib/base/first-reaching";
import { sumOf } from "@/lib/base/sum-of";
import { inOrder, type LongRead } from "../long-read";
import type { Periods, RunSource } from "./source";

/** Past this many slices of changed rows, what was kept is given up. */
const MOST_CHANGED_SLICES = 8;

/** 52 bits. Two ids with one hash only make a part be read again. */
export function hashOf(id: string): number {
  let [high, low] = [0, 0];
  for (let at = 0; at < id.length; at++) {
    high = Math.imul(high ^ id.charCodeAt(at), 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low + high, 0x85ebca6b);
  }
  return (high >>> 0) * 2 ** 20 + (low >>> 12);
}

/** Both ascend. */
export function haveAnyInCommon(some: Float64Array, others: Float64Array): boolean {
  for (let [at, other] = [0, 0]; at < some.length && other < others.length;) {
    if (some[at] === others[other]) return true;
    if (some[at]! < others[other]!) at++;
    else other++;
  }
  return false;
}

/** What has changed since some earlier stamps. */
export interface Changes {
  /** Whether any row may have come, gone or changed between these times, both included. */
  reach(first: number, last: number): boolean;
  /** The traces that now have a row in a period that changed, and their hashes in order. */
  ids: Set<string>;
  hashes: Float64Array;
}

/** Null if they are too many. */
export async function changesSince(
  before: Periods,
  now: Periods,
  source: RunSource,
  long: LongRead,
): Promise<Changes | null> {
  const { periodMs, sliceRows } = source;
  const starts = [...new Set([...before.keys(), ...now.keys()])]
    .filter((start) => before.get(start)?.stamp !== now.get(start)?.stamp)
    .sort((a, b) => a - b);
  const rowsIn = (start: number): number => now.get(start)?.rows ?? 0;
  if (sumOf(starts, rowsIn) > MOST_CHANGED_SLICES * sliceRows) return null;
  const parts = starts
    .map((from) => ({ from, to: from + periodMs, rows: rowsIn(from) }))
    .filter(({ rows }) => rows > 0);
  const ids = new Set<string>();
  for await (const [, found] of inOrder(parts, (part) => source.idsIn(long, part))) for (const id of found) ids.add(id);
  return {
    reach: (first, last) =>
      (starts[firstReaching(first - periodMs + 1, starts.length, (at) => starts[at]!)] ?? Infinity) <= last,
    ids,
    hashes: Float64Array.from([...ids], hashOf).sort(),
  };
}
