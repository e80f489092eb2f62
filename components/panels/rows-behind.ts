import { intersectFilters } from "@/components/view/filter-edits";
import type { Filters } from "@/lib/query/filters";
import { type MetricName, METRICS } from "@/lib/query/metrics";
import type { ResultRow } from "@/lib/query/query";
import type { Dimension } from "@/lib/trace/dimensions";

/** Narrows a list to the rows behind some figures: the metrics' own rows, if they all have the same. */
export function rowsBehind(metrics: MetricName[], filters: Filters = {}): Filters {
  const [first = {}, ...rest] = metrics.map((metric) => METRICS[metric].rows ?? {});
  const shared = rest.every((rows) => JSON.stringify(rows) === JSON.stringify(first));
  return shared ? intersectFilters(filters, first) : filters;
}

/** The page that lists what a figure is taken over. */
export const listBehind = (metric: MetricName): string => (METRICS[metric].formula.withRuns ? "/runs" : "/requests");

/** Selects a group's rows. Null for the "other" of several dimensions, which no filter can describe. */
export function groupFilters(row: ResultRow, dimensions: Dimension[], rows: ResultRow[]): Filters | null {
  if (!row.other) return Object.fromEntries(dimensions.map((dimension) => [dimension, [row[dimension] ?? null]]));
  const [only, second] = dimensions;
  if (!only || second) return null;
  return { [only]: { not: rows.filter(({ other }) => !other).map((named) => named[only] ?? null) } };
}
