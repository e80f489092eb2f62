import type { TimeRange } from "@/lib/base/time-range";
import type { Targets } from "./plan-change";

/** A range that holds rows which a change of prices may reach. */
export interface CountedRange extends TimeRange {
  matching: number;
  /** All its rows: those that must be read to find the matching ones. */
  rows: number;
}

export const countOf = (ranges: CountedRange[], name: "matching" | "rows"): number =>
  ranges.reduce((sum, range) => sum + range[name], 0);

/** The ranges that have a match, cut to the targets' own if they are a range. The first and last count may then be too high. */
export function withinTargets(targets: Targets, located: CountedRange[]): CountedRange[] {
  const range = targets === null || Array.isArray(targets) ? { from: -Infinity, to: Infinity } : targets;
  return located.flatMap((each) => {
    const [from, to] = [Math.max(each.from, range.from), Math.min(each.to, range.to)];
    return from < to && each.matching > 0 ? [{ ...each, from, to }] : [];
  });
}

/** Cuts ranges into steps, each of which is quick to read in one statement. */
export function planSteps(ranges: CountedRange[], most: Pick<CountedRange, "matching" | "rows">): TimeRange[][] {
  const steps: TimeRange[][] = [];
  let room = { matching: 0, rows: 0 };
  for (const { from, to, matching, rows } of ranges) {
    if (matching > room.matching || rows > room.rows) {
      steps.push([]);
      room = most;
    }
    steps.at(-1)!.push({ from, to });
    room = { matching: room.matching - matching, rows: room.rows - rows };
  }
  return steps;
}

/** Spreads `draws` evenly over the matching rows, and says how many fell in each range that got any. */
export function drawRanges(ranges: CountedRange[], draws: number): (CountedRange & { draws: number })[] {
  const stride = countOf(ranges, "matching") / draws;
  let passed = 0;
  return ranges.flatMap((range) => {
    const before = Math.round(passed / stride);
    const within = Math.round((passed += range.matching) / stride) - before;
    return within > 0 ? [{ ...range, draws: within }] : [];
  });
}
