import { sumOf } from "@/lib/base/sum-of";
import { DAY, LATEST_INSTANT, type TimeRange } from "@/lib/base/time-range";
import type { Part, Periods, RunSource } from "./source";

/** Late rows and changes mostly fall within this time before the newest. */
const UNSETTLED_MS = 2 * DAY;
/** A late row costs the reading of its part, and so does a range that slides on. Parts that are likely to meet either are this much smaller. */
const FINER = 16;

/**
 * The parts of a range that may have rows, newest first. All of time is halved until each part is small enough or one period,
 * so other ranges meet the same parts.
 */
export function partsOf(range: TimeRange, periods: Periods, { periodMs, sliceRows }: RunSource): Part[] {
  const filled = [...periods].filter(([, { rows }]) => rows > 0);
  const newest = filled.reduce((latest, [start]) => Math.max(latest, start), 0);
  const settledBefore = Math.min(newest, Date.now()) - UNSETTLED_MS;

  function cut(start: number, length: number, around: typeof filled): Part[] {
    const [from, to] = [Math.max(range.from, start), Math.min(range.to, start + length)];
    const within = around.filter(([at]) => at + periodMs > from && at < to);
    if (from >= to || within.length === 0) return [];
    const rows = sumOf(within, ([, period]) => period.rows);
    const isSteady = to - from === length && to <= settledBefore;
    if (length === periodMs || rows <= sliceRows / (isSteady ? 1 : FINER)) return [{ from, to, rows }];
    return [...cut(start + length / 2, length / 2, within), ...cut(start, length / 2, within)];
  }

  return cut(0, periodMs * 2 ** Math.ceil(Math.log2(LATEST_INSTANT / periodMs)), filled);
}
