import type { Label } from "@/lib/query/causes";
import { conditionText, fieldLabel } from "@/lib/query/filter-labels";
import { toConditions } from "@/lib/query/filters";
import { formatValue } from "@/lib/query/format-value";
import type { Diagnosis, DiagnosisCheck, DiagnosisStep, Example, Finding, RowCount, RuledOut } from "./schemas";

/** Weightiest first. */
export const ROLE_LABELS: Record<Finding["role"], Label> = {
  cause: { label: "Cause", tone: "accent" },
  also: { label: "Also changed", tone: "warn" },
  symptom: { label: "Symptom", tone: "neutral" },
  context: { label: "Context", tone: "neutral" },
};

export const OUTCOME_LABELS: Record<RuledOut["outcome"], string> = {
  steady: "Ruled out",
  improved: "Improved",
  moved: "Moved",
  not_measured: "Not measured",
  too_few: "Too few attempts",
};

export const isRuledOut = ({ outcome }: RuledOut): boolean => outcome === "steady" || outcome === "improved";

/** A question's answer in a word or two. What moved, or could not be checked, is never called ruled out. */
export function stepLabel({ findings, ruled_out }: DiagnosisStep): Label {
  const weightiest = Object.entries(ROLE_LABELS).find(([role]) => findings.some((finding) => finding.role === role));
  if (weightiest) return weightiest[1];
  if (ruled_out.some(({ outcome }) => outcome === "moved")) return { label: OUTCOME_LABELS.moved, tone: "warn" };
  if (!ruled_out.some(isRuledOut)) return { label: "Cannot tell", tone: "neutral" };
  return ruled_out.every(isRuledOut)
    ? { label: "Ruled out", tone: "good" }
    : { label: "Partly ruled out", tone: "neutral" };
}

/** What a check's samples count. */
export const checkedNoun = (check: DiagnosisCheck): string => (check === "tool_failures" ? "tool call" : "attempt");

export function rowsText({ total, analysed }: RowCount): string {
  const all = `${formatValue("count", total)} ${total === 1 ? "attempt" : "attempts"}`;
  return analysed < total ? `${formatValue("count", analysed)} of ${all}` : all;
}

export function filtersText({ filters }: Diagnosis): string {
  return toConditions(filters)
    .map(({ field, ...operators }) => `${fieldLabel(field)} ${conditionText(field, operators)}`)
    .join("; ");
}

export function providerIds(examples: Example[]): string[] {
  return [...new Set(examples.flatMap(({ provider_request_id: id }) => id ?? []))];
}
