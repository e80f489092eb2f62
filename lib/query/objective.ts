import { DAY, HOUR, MINUTE } from "@/lib/base/time-range";

/** The figures of a call that an objective can bound, each in milliseconds. */
export const BOUNDED_FIGURES = ["call_ttft_ms", "itl_ms", "call_duration_ms"] as const;
export type BoundedFigure = (typeof BOUNDED_FIGURES)[number];

export const FIGURE_LABELS: Record<BoundedFigure, string> = {
  call_ttft_ms: "Call TTFT",
  itl_ms: "Inter-token latency",
  call_duration_ms: "Call duration",
};

/** The most that each figure of a good call may be. */
export type FigureBounds = Partial<Record<BoundedFigure, number>>;

export const DEFAULT_WINDOW = "28d";
export const MAX_WINDOW_DAYS = 90;

export const windowDays = (window: string): number => Number.parseInt(window, 10);

export const BURN_SPANS = { "5m": 5 * MINUTE, "30m": 30 * MINUTE, "1h": HOUR, "6h": 6 * HOUR, "3d": 3 * DAY };
export type BurnSpan = keyof typeof BURN_SPANS;

/** The long span shows that a burn matters, and the short one that it still goes on. The fastest comes first. */
export const BURN_TESTS = [
  { long: "1h", short: "5m", threshold: 14.4 },
  { long: "6h", short: "30m", threshold: 6 },
  { long: "3d", short: "6h", threshold: 1 },
] as const satisfies { long: BurnSpan; short: BurnSpan; threshold: number }[];
export type BurnTest = (typeof BURN_TESTS)[number];
