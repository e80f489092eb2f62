"use client";

import type { ReactElement } from "react";
import { ObjectivePanel } from "@/components/features/objectives/objective-panel";
import { BreakdownTable } from "@/components/panels/breakdown-table";
import { MetricTile } from "@/components/panels/metric-tile";
import { PeriodTable } from "@/components/panels/period-table";
import { TimeSeriesPanel } from "@/components/panels/time-series-panel";
import type { PanelContent } from "@/lib/features/boards/schemas";
import { UNTITLED_OBJECTIVE } from "./editor/panel-draft";

/** Draws a board's panel with the components that the other pages use. */
export function PanelView({ panel }: { panel: PanelContent }): ReactElement {
  if (panel.kind === "objective")
    return <ObjectivePanel id={panel.objective_id} title={panel.title === UNTITLED_OBJECTIVE ? null : panel.title} />;
  const { kind, title, query, chart, labels } = panel;
  const { metrics, filters, group_by = [], interval, order_by, limit } = query;
  // A panel keeps its last reply and its sort while it loads, which belong to no other query.
  const key = JSON.stringify([metrics, group_by, interval, order_by, limit]);
  const shared = { title, labels, metrics, filters, group_by, order_by, limit };
  if (kind === "figure")
    return <MetricTile key={key} metric={metrics[0] ?? "requests"} label={title} filters={filters} />;
  if (kind === "time_series" && interval !== "hour_of_week")
    return <TimeSeriesPanel key={key} {...shared} interval={interval} type={chart} />;
  return interval ? (
    <PeriodTable key={key} {...shared} interval={interval} />
  ) : (
    <BreakdownTable key={key} {...shared} />
  );
}
