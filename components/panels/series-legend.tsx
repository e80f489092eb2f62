"use client";

import type { ReactElement } from "react";
import { ghostsOf } from "@/components/charts/strokes";
import { Swatch } from "@/components/charts/swatch";
import type { TimeSeries } from "@/components/charts/time-series";
import type { Filters } from "@/lib/query/filters";
import type { ResultRow } from "@/lib/query/query";
import { LegendGroup } from "./legend-group";
import { MetricFigure } from "./metric-figure";
import { MetricLabel } from "./metric-label";
import { rowsBehind } from "./rows-behind";

export const LEGEND = "mt-1.5 flex max-h-20 shrink-0 flex-wrap gap-x-3 overflow-y-auto text-xs leading-6 text-ink-soft";

interface Props {
  chart: TimeSeries;
  /** The figures of the whole range. */
  totals: ResultRow | undefined;
  filters?: Filters;
}

export function SeriesLegend({ chart, totals, filters }: Props): ReactElement {
  const { dimensions, series } = chart;
  return (
    <ul aria-label="Legend" className={LEGEND}>
      {series.map(({ key, label, color, metric, group }) => (
        <li key={key} className="flex items-center gap-1.5">
          <Swatch color={color} />
          {!metric ? (
            label
          ) : dimensions.length === 0 ? (
            <>
              <MetricLabel metric={metric} row={totals}>
                {label}
              </MetricLabel>
              <MetricFigure {...{ metric, filters }} row={totals} caveats="none" className="font-medium text-ink" />
            </>
          ) : group ? (
            <LegendGroup {...{ label, dimensions }} values={group} filters={rowsBehind([metric], filters)} />
          ) : (
            label
          )}
        </li>
      ))}
      {ghostsOf(chart).length > 0 && (
        <li className="flex items-center gap-1.5 text-ink-muted">
          <span aria-hidden className="w-3.5 border-t border-dashed border-ink-muted" />
          Previous period
        </li>
      )}
    </ul>
  );
}
