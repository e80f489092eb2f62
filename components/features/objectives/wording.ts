import { DAY, HOUR, MINUTE } from "@/lib/base/time-range";
import { filterTexts } from "@/lib/features/alerts/wording";
import type { Attainment, Definition } from "@/lib/features/objectives/schemas";
import { formatCount, formatExact, formatValue, UNKNOWN, withoutNoise } from "@/lib/query/format-value";
import { BOUNDED_FIGURES, type BoundedFigure, type BurnSpan, windowDays } from "@/lib/query/objective";

const PROMISES: Record<BoundedFigure, (limit: string) => string> = {
  call_ttft_ms: (limit) => `start answering within ${limit}`,
  itl_ms: (limit) => `stream at ${limit} a token or faster`,
  call_duration_ms: (limit) => `finish within ${limit}`,
};

export const SPAN_NAMES: Record<BurnSpan, string> = {
  "5m": "5 minutes",
  "30m": "30 minutes",
  "1h": "hour",
  "6h": "6 hours",
  "3d": "3 days",
};

const listOf = new Intl.ListFormat("en-GB");

export const targetText = (target: number): string => `${withoutNoise(target * 100)}%`;

export const windowText = (window: string): string => formatCount(windowDays(window), "day");

export const boundText = (ms: number): string => (ms < 1000 ? formatExact("ms", ms) : `${withoutNoise(ms / 1000)} s`);

/** "99% of calls should succeed and start answering within 2 s, over 28 days · Route is /chat" */
export function objectiveText({ target, good, window, filters }: Definition): string {
  const promises = BOUNDED_FIGURES.flatMap((figure) => (good[figure] ? PROMISES[figure](boundText(good[figure])) : []));
  const sentence = `${targetText(target)} of calls should ${listOf.format(["succeed", ...promises])}`;
  return [`${sentence}, over ${windowText(window)}`, ...filterTexts(filters)].join(" · ");
}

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

export const burnText = (rate: number | null): string => (rate === null ? UNKNOWN : `${formatValue("count", rate)}×`);

/** How long a whole budget lasts at a burn rate. */
export function lastingText(rate: number, window: string): string {
  const ms = (windowDays(window) * DAY) / rate;
  if (ms >= 2 * DAY) return formatCount(Math.round(ms / DAY), "day");
  return ms >= 2 * HOUR ? formatCount(Math.round(ms / HOUR), "hour") : formatCount(Math.ceil(ms / MINUTE), "minute");
}
