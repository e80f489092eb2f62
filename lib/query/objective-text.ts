import { formatCount, formatExact, formatValue, UNKNOWN, withoutNoise } from "./format-value";
import { BOUNDED_FIGURES, type BoundedFigure, type BurnSpan, type FigureBounds, windowDays } from "./objective";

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

export const burnText = (rate: number | null): string => (rate === null ? UNKNOWN : `${formatValue("count", rate)}×`);

/** "99% of calls should succeed and start answering within 2 s, over 28 days" */
export function promiseText({ target, good, window }: { target: number; good: FigureBounds; window: string }): string {
  const promises = BOUNDED_FIGURES.flatMap((figure) => (good[figure] ? PROMISES[figure](boundText(good[figure])) : []));
  return `${targetText(target)} of calls should ${listOf.format(["succeed", ...promises])}, over ${windowText(window)}`;
}
