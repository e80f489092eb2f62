import { createHash } from "node:crypto";
import { groupBy } from "@/lib/base/group-by";
import { sumOf } from "@/lib/base/sum-of";
import { DAY, type TimeRange } from "@/lib/base/time-range";
import type { ShippedDay } from "./view";

/** Rows in one statement: a second or so. Tests lower it, to slice a few rows. */
export const SCAN_ROWS = { most: 25_000_000 };
/** Under this share of that, a question is read at once, and is not worth keeping. */
const WORTH_KEEPING_SHARE = 0.05;
/** Late rows and changes mostly fall within this time before the newest day. Older days are finished. */
const UNSETTLED_MS = 2 * DAY;

/** A part of a question's range. */
export interface Run extends TimeRange {
  /** Of its days, whole. */
  rows: number;
  /** The same for as long as the rows of its days are, and never again after. */
  stamp: string;
}

function runOf(days: ShippedDay[], range: TimeRange): Run {
  return {
    from: Math.max(range.from, days[0]!.from),
    to: Math.min(range.to, days.at(-1)!.to),
    rows: sumOf(days, ({ rows }) => rows),
    stamp: createHash("sha256")
      .update(days.map(({ from, stamp }) => `${from} ${stamp}`).join())
      .digest("base64"),
  };
}

/**
 * Cuts a range, whose days are given, into runs that are each read in one statement and kept. Newest first.
 * Runs start at multiples of a length that is a power of two, so a range that slides on meets the same ones again.
 * The unsettled days, and a first day that the range cuts, change from one asking to the next, so they run apart.
 */
export function runsOfDays(range: TimeRange, days: ShippedDay[], newestDay: number): Run[] {
  const rows = sumOf(days, (day) => day.rows);
  if (rows <= SCAN_ROWS.most * WORTH_KEEPING_SHARE) return [{ ...runOf(days, range), ...range }];
  const length =
    rows <= SCAN_ROWS.most ? Infinity : DAY * 2 ** Math.floor(Math.log2((SCAN_ROWS.most * days.length) / rows));
  const runs = groupBy(days, ({ from }) => [
    from < range.from,
    from >= newestDay - UNSETTLED_MS,
    Math.floor(from / Math.max(DAY, length)),
  ]);
  return Array.from(runs.values(), (some) => runOf(some, range)).reverse();
}
