import { monthLabel } from "@/components/features/statements/wording";
import type { Loss } from "@/lib/features/retention/schemas";
import { formatCount, formatValue } from "@/lib/query/format-value";
import { horizonText } from "@/lib/query/horizon";

const MOST_MONTHS_NAMED = 4;

export const dayText = (horizon: string): string => horizonText(Date.parse(horizon));

export function lossText({ rows, cost_usd }: Loss): string {
  return formatCount(rows, "row") + (cost_usd ? ` (${formatValue("usd", cost_usd)} of spend)` : "");
}

/** The months must be in order. */
export function monthsText(months: string[]): string {
  const labels = months.map(monthLabel);
  if (labels.length <= MOST_MONTHS_NAMED) return labels.join(", ");
  return `${formatCount(labels.length, "month")} from ${labels[0]} to ${labels.at(-1)}`;
}
