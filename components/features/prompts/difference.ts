import type { Tone } from "@/components/ui/badge";
import type { ComparisonOutcome, MetricComparison } from "@/lib/features/prompts/schemas";
import { formatValue } from "@/lib/query/format-value";

export const OUTCOME_LABELS: Record<ComparisonOutcome, string> = {
  higher: "Higher",
  lower: "Lower",
  negligible: "Too small to matter",
  no_clear_difference: "No clear difference",
  skewed: "Skewed by failures",
  too_few: "Too few attempts",
  not_measured: "Not measured",
};

/** Null if there is no change. More or fewer tokens is news, but neither good nor bad. */
export function toneOf({ metric, unit, outcome }: MetricComparison): Extract<Tone, "good" | "bad" | "accent"> | null {
  if (outcome !== "higher" && outcome !== "lower") return null;
  if (unit === "tokens") return "accent";
  return (outcome === "higher") === (metric === "cache_hit_ratio") ? "good" : "bad";
}

/** Rates move in points, and the rest by their share of the baseline, if it has a size. */
export function differenceText({ unit, baseline }: MetricComparison, amount: number): string {
  const [sign, size] = [amount < 0 ? "−" : amount > 0 ? "+" : "", Math.abs(amount)];
  if (unit !== "ratio" && !baseline.value) return sign + formatValue(unit, size);
  const percent = (100 * size) / (unit === "ratio" ? 1 : baseline.value!);
  const digits = percent.toLocaleString("en-US", { maximumFractionDigits: percent < 10 ? 1 : 0 });
  return `${digits === "0" ? "" : sign}${digits}${unit === "ratio" ? " pt" : "%"}`;
}

/** The widest difference that is drawn, in smallest effects. */
const REACH = 40;

/** From 0 to 100 across the bar. Each metric is measured in its own smallest effect, and large ones are drawn closer in. */
export function positionOf({ smallest_effect }: MetricComparison, amount: number): number {
  const effects = amount === 0 ? 0 : amount / smallest_effect!;
  return 50 + 50 * Math.max(-1, Math.min(1, Math.asinh(effects) / Math.asinh(REACH)));
}
