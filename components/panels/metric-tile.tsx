"use client";

import { clsx } from "clsx";
import { type ReactElement, type ReactNode, use } from "react";
import { coarseInterval } from "@/components/charts/coarse-interval";
import { caveatsOf } from "@/components/charts/companions";
import { prepareTimeSeries } from "@/components/charts/prepare-time-series";
import { metricColor } from "@/components/charts/series-colors";
import { Sparkline } from "@/components/charts/sparkline";
import { ReadProgress } from "@/components/ui/read-progress";
import { Skeleton } from "@/components/ui/skeleton";
import { CARD } from "@/components/ui/styles";
import { useView } from "@/components/view/use-view";
import type { Filters } from "@/lib/query/filters";
import { type MetricName, METRICS } from "@/lib/query/metrics";
import { ChangeBadge } from "./change-badge";
import { emptyHint } from "./empty-hint";
import { MetricCaveats, MetricFigure } from "./metric-figure";
import { MetricLabel } from "./metric-label";
import { PartialMark } from "./partial";
import { SharedMetrics, usePanelMetrics } from "./shared-metrics";
import { CellContext, TitleActions } from "./slots";

export interface MetricTileProps {
  metric: MetricName;
  label?: string;
  filters?: Filters;
  /** A second figure that puts the first in proportion, and the words that follow it. */
  beside?: { metric: MetricName; words: string; wordsForOne?: string };
}

/** One figure, with its change against the previous period and its shape over time. */
export function MetricTile({ metric, label = METRICS[metric].label, filters, beside }: MetricTileProps): ReactElement {
  const query = { metrics: [metric], filters };
  const totals = usePanelMetrics({ metrics: beside ? [metric, beside.metric] : [metric], filters }, { partial: true });
  const previous = usePanelMetrics(query, { previous: true });
  const series = usePanelMetrics({ ...query, interval: coarseInterval(useView().scope) });
  const inCell = use(CellContext) !== null;
  const row = totals.error ? undefined : totals.data?.rows[0];

  function body(): ReactNode {
    if (totals.error)
      return (
        <p role="alert" title={totals.error.message} className="mt-2 line-clamp-4 text-xs text-bad">
          {totals.error.message}
        </p>
      );
    const { progress, partialFrom } = totals;
    if (!row)
      return progress ? <ReadProgress progress={progress} className="mt-auto" /> : <Skeleton className="mt-2 flex-1" />;
    const figure = (
      <MetricFigure
        {...{ metric, row, filters }}
        caveats="none"
        className="text-[22px] leading-8 font-semibold tracking-tight text-ink"
      />
    );
    if (partialFrom)
      return (
        <>
          <div className="mt-1">{figure}</div>
          {/* In a narrow tile the time wraps out of sight, and the badge's title has it. */}
          <PartialMark from={partialFrom} className="h-5 shrink-0 overflow-hidden" />
          {progress && <ReadProgress progress={progress} className="mt-auto" />}
        </>
      );
    const qualified = caveatsOf(metric, row).length > 0;
    const unreported = row[metric] == null && Boolean(row.requests) && !qualified;
    return (
      <>
        <div className="mt-1">{figure}</div>
        {unreported ? (
          <p className="line-clamp-3 text-xs text-ink-muted">{emptyHint(metric).replaceAll("`", "")}</p>
        ) : (
          <>
            <div className="flex min-h-4 shrink-0 flex-wrap items-center gap-x-2 leading-4">
              {Boolean(row.requests) && (
                <ChangeBadge {...{ metric, row }} previous={previous.data?.rows[0]} verbose={!qualified} />
              )}
              <MetricCaveats {...{ metric, row, filters }} />
            </div>
            <div className="mt-2.5 min-h-0 flex-1">
              {series.data && Boolean(row.requests) && (
                <Sparkline chart={prepareTimeSeries(query, { whole: series.data })} color={metricColor(metric)} />
              )}
            </div>
          </>
        )}
        {beside && row[beside.metric] != null && (
          <div className="mt-auto shrink-0 pt-2">
            <p className="truncate border-t pt-2 text-xs text-ink-muted">
              <MetricFigure
                {...{ row, filters }}
                metric={beside.metric}
                caveats="none"
                className="font-medium text-ink-soft"
              />{" "}
              {(row[beside.metric] === 1 && beside.wordsForOne) || beside.words}
            </p>
          </div>
        )}
      </>
    );
  }

  return (
    <div
      role="group"
      aria-label={label}
      aria-busy={totals.isPending || totals.isPlaceholderData}
      className={clsx(
        CARD,
        "group/panel flex min-w-0 flex-col px-4 py-3",
        inCell ? "h-full" : beside ? "h-[168px]" : "h-[136px]",
      )}
    >
      <div className="-mr-2 flex shrink-0 items-center gap-1">
        <p className="truncate text-xs font-medium text-ink-soft">
          <MetricLabel {...{ metric, row }}>{label}</MetricLabel>
        </p>
        <TitleActions offer={{ kind: "figure", title: label, query }} />
      </div>
      {body()}
    </div>
  );
}

const COLUMNS: Record<number, string> = {
  3: "sm:grid-cols-3",
  5: "lg:grid-cols-5",
  6: "sm:grid-cols-3 xl:grid-cols-6",
};

/** A grid of tiles that share their queries. */
export function MetricTiles({
  metrics,
  labels,
}: {
  metrics: MetricName[];
  labels?: Partial<Record<MetricName, string>>;
}): ReactElement {
  return (
    <SharedMetrics metrics={metrics}>
      <div className={clsx("grid grid-cols-2 gap-3", COLUMNS[metrics.length] ?? "lg:grid-cols-4")}>
        {metrics.map((metric) => (
          <MetricTile key={metric} metric={metric} label={labels?.[metric]} />
        ))}
      </div>
    </SharedMetrics>
  );
}
