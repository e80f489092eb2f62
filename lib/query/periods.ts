import { z } from "zod";
import { AppError } from "@/lib/base/errors";
import type { Period } from "@/lib/base/reply-schemas";
import { previousRange, resolveRange, type TimeRange } from "@/lib/base/time-range";
import { writtenFiltersSchema } from "./filter-schema";
import { clampRange, horizonText } from "./horizon";
import { instantSchema } from "./query-schema";

const period = { from: instantSchema, to: instantSchema };

/** Asks for a window to be compared with a baseline. */
export const periodsSchema = z.strictObject({
  ...period,
  baseline: z.strictObject(period).nullish().describe("Default: the equal range before the window."),
  filters: writtenFiltersSchema.nullish(),
});
export type PeriodsRequest = z.output<typeof periodsSchema>;

export interface Periods {
  window: TimeRange;
  baseline: TimeRange;
}

const NAMES = ["window", "baseline"] as const;

function resolvePeriod(name: string, given: Period, now: number): TimeRange {
  let range: TimeRange;
  try {
    range = resolveRange(given, now);
  } catch (error) {
    throw new AppError(400, "invalid_range", `In the ${name}, ${(error as Error).message}`);
  }
  if (range.from < range.to) return range;
  throw new AppError(400, "invalid_range", `The ${name} has no length: from equals to. Make to later.`);
}

export function resolvePeriods(asked: PeriodsRequest, now: number): Periods {
  const window = resolvePeriod("window", asked, now);
  const baseline = asked.baseline ? resolvePeriod("baseline", asked.baseline, now) : previousRange(window);
  if (baseline.from < window.to && window.from < baseline.to) {
    throw new AppError(
      400,
      "invalid_range",
      "The baseline overlaps the window, so attempts would be compared with themselves. End it where the window starts, or leave it out.",
    );
  }
  return { window, baseline };
}

function expired(cause: string, horizon: number): AppError {
  const message = `${cause}: retention keeps nothing before ${horizonText(horizon)}. Choose a later or shorter range.`;
  return new AppError(422, "before_horizon", message);
}

/** For comparing rates and distributions. A period that has wholly expired is refused, since it would read as no traffic. */
export function clampPeriods(periods: Periods, horizon: number): Periods & { notes: string[] } {
  const gone = NAMES.find((name) => periods[name].to <= horizon);
  if (gone) throw expired(`The ${gone} has expired`, horizon);
  return {
    window: clampRange(periods.window, horizon),
    baseline: clampRange(periods.baseline, horizon),
    notes: NAMES.filter((name) => periods[name].from < horizon).map(
      (name) => `The ${name} starts at the retention horizon, ${horizonText(horizon)}.`,
    ),
  };
}

/** For comparing sums. Both periods lose as much as either has, or expired calls would read as growth. */
export function clampPeriodsAlike(periods: Periods, horizon: number): Periods & { notes: string[] } {
  const clamped = clampPeriods(periods, horizon);
  const lost = Math.max(...NAMES.map((name) => clamped[name].from - periods[name].from));
  if (lost === 0) return clamped;
  const trim = ({ from, to }: TimeRange): TimeRange => {
    if (from + lost >= to) throw expired("Too much of one period has expired to compare it with the other", horizon);
    return { from: from + lost, to };
  };
  return {
    window: trim(periods.window),
    baseline: trim(periods.baseline),
    notes: [
      `Retention keeps nothing before ${horizonText(horizon)}, so as much is left off the start of both periods.`,
    ],
  };
}
