"use client";

import type { ReactElement } from "react";
import { DataTable } from "@/components/panels/data-table";
import { NO_REQUESTS } from "@/components/panels/empty-hint";
import { MetricCaveats, MetricFigure } from "@/components/panels/metric-figure";
import { Panel } from "@/components/panels/panel";
import { type TimingField, TIMINGS } from "@/components/panels/percentile-panel";
import { usePanelMetrics } from "@/components/panels/shared-metrics";
import type { TableColumn } from "@/components/panels/table-model";

const ROWS = Object.keys(TIMINGS) as TimingField[];
const STATISTICS = ["p50", "p95", "p99", "count"] as const;

export const SEGMENT_TABLE_METRICS = ROWS.flatMap((timing) =>
  STATISTICS.map((statistic) => `${timing}_${statistic}` as const),
);

export function SegmentTable(): ReactElement {
  const totals = usePanelMetrics({ metrics: SEGMENT_TABLE_METRICS }, { partial: true });
  const row = totals.data?.rows[0];
  const columns: TableColumn<TimingField>[] = [
    {
      key: "segment",
      label: "Segment",
      value: (timing) => TIMINGS[timing],
      render: (timing) => (
        <span className="flex flex-wrap items-baseline gap-x-2">
          {TIMINGS[timing]}
          <MetricCaveats metric={`${timing}_p50`} row={row} />
        </span>
      ),
    },
    ...STATISTICS.map((statistic): TableColumn<TimingField> => ({
      key: statistic === "count" ? "calls" : `${statistic}_ms`,
      label: statistic === "count" ? "Attempts" : statistic,
      numeric: true,
      value: (timing) => row?.[`${timing}_${statistic}`],
      render: (timing) => (
        <MetricFigure
          metric={`${timing}_${statistic}`}
          row={row}
          caveats="none"
          className={statistic === "count" ? "text-ink-muted" : "font-medium"}
        />
      ),
    })),
  ];
  return (
    <Panel
      title="Percentiles by segment"
      description="Each row ranks its own attempts, so the rows do not add up."
      offer={{
        kind: "table",
        title: "Percentiles by segment",
        query: { metrics: SEGMENT_TABLE_METRICS },
        differs: "There the segments stand side by side in one row.",
      }}
      flush
      minHeight={212}
      queries={[totals]}
      empty={row?.requests === 0 && NO_REQUESTS}
    >
      <DataTable name="Percentiles by segment" rows={ROWS} columns={columns} rowKey={(timing) => timing} />
    </Panel>
  );
}
