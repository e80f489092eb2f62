"use client";

import type { ReactElement, ReactNode } from "react";
import { sampleText } from "@/components/charts/companions";
import { Tooltip } from "@/components/ui/tooltip";
import type { Filters } from "@/lib/query/filters";
import { formatExact } from "@/lib/query/format-value";
import { type MetricName, METRICS } from "@/lib/query/metrics";
import type { ResultRow } from "@/lib/query/query";

interface Props {
  metric: MetricName;
  /** The row that holds the metric's value and sample count. */
  row?: ResultRow;
  /** What narrowed that row. */
  filters?: Filters | null;
}

export function MetricDefinition({ metric, row, filters }: Props): ReactElement {
  const { label, unit, description } = METRICS[metric];
  return (
    <span className="block max-w-64 space-y-1 text-left font-normal whitespace-normal">
      <span className="flex justify-between gap-4 font-medium">
        <span>{label}</span>
        {row && <span className="tabular-nums">{formatExact(unit, row[metric])}</span>}
      </span>
      <span className="block opacity-80">{description}</span>
      <span className="block tabular-nums opacity-80 empty:hidden">{sampleText(metric, row, filters)}</span>
    </span>
  );
}

/** A metric's name, or other words for it, with its definition a hover or a focus away. */
export function MetricLabel({
  metric,
  row,
  children,
}: Omit<Props, "filters"> & { children?: ReactNode }): ReactElement {
  return (
    <Tooltip content={<MetricDefinition metric={metric} row={row} />}>
      <span
        tabIndex={0}
        className="cursor-help rounded-xs decoration-ink-muted decoration-dotted underline-offset-4 hover:underline"
      >
        {children ?? METRICS[metric].label}
      </span>
    </Tooltip>
  );
}
