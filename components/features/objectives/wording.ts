import { DAY, HOUR, MINUTE } from "@/lib/base/time-range";
import { filterTexts } from "@/lib/features/alerts/wording";
import type { Attainment, Definition } from "@/lib/features/objectives/schemas";
import { formatCount, formatExact, formatValue, withoutNoise } from "@/lib/query/format-value";
import { windowDays } from "@/lib/query/objective";
import { promiseText, targetText } from "@/lib/query/objective-text";

export const objectiveText = (definition: Definition): string =>
  [promiseText(definition), ...filterTexts(definition.filters)].join(" · ");

/** Finer than the target, and rounded down, so that a miss never reads as the target or as 100%. */
export function attainedText(attained: number | null, target: number): string {
  if (attained === null || attained === 1 || attained < 0.01) return formatValue("ratio", attained);
  const digits = Math.max(2, (targetText(target).match(/\.(\d+)/)?.[1]?.length ?? 0) + 1);
  return `${(Math.floor(withoutNoise(attained * 10 ** (digits + 2))) / 10 ** digits).toFixed(digits)}%`;
}

/** A budget that is spent to the last call comes out a hair to either side of 0. */
export const budgetText = (left: number | null): string => formatValue("ratio", left && Number(left.toFixed(9)));

/** The budget in calls: "50 bad calls, of 100 allowed". */
export function allowanceText({ good, bad }: Attainment, target: number): string {
  if (good + bad === 0) return "No calls to judge";
  const allowed = Math.floor(good + bad - withoutNoise(target * (good + bad)));
  return `${formatCount(bad, "bad call")}, of ${formatExact("count", allowed)} allowed`;
}

/** How long a whole budget lasts at a burn rate. */
export function lastingText(rate: number, window: string): string {
  const ms = (windowDays(window) * DAY) / rate;
  if (ms >= 2 * DAY) return formatCount(Math.round(ms / DAY), "day");
  return ms >= 2 * HOUR ? formatCount(Math.round(ms / HOUR), "hour") : formatCount(Math.ceil(ms / MINUTE), "minute");
}
