import { METRICS } from "@/lib/query/metrics";
import { dimensionLabel } from "@/lib/trace/dimensions";
import { MAX_TITLE_LENGTH } from "./limits";
import type { BoardQuery, QueryContent } from "./schemas";

export function titleFor({ metrics, group_by = [] }: BoardQuery): string {
  const what = metrics.map((metric) => METRICS[metric].label).join(", ") || "Panel";
  const by = group_by.map((dimension) => dimensionLabel(dimension).toLowerCase()).join(" and ");
  return (by ? `${what} by ${by}` : what).slice(0, MAX_TITLE_LENGTH);
}

/** Leaves out what this kind of panel has no use for, and names it after its query if it has no title. */
export function tidyPanel({ kind, title, query: given, chart, labels = {} }: QueryContent): QueryContent {
  const { metrics, filters, interval } = given;
  const ungrouped = kind === "figure" ? { metrics: metrics.slice(0, 1), filters } : { metrics, filters, interval };
  const query: BoardQuery = kind !== "figure" && given.group_by?.length ? given : ungrouped;
  const shown: string[] = [...query.metrics, ...(query.group_by ?? [])];
  const used = Object.entries(labels).filter(([name]) => shown.includes(name));
  return {
    kind,
    title: title.trim() || titleFor(query),
    query,
    chart: kind === "time_series" ? chart : undefined,
    labels: used.length > 0 ? Object.fromEntries(used) : undefined,
  };
}
