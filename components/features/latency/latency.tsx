"use client";

import type { ReactElement } from "react";
import { TimeoutPanels } from "@/components/features/advice/timeout-panels";
import { HeatmapPanel } from "@/components/panels/heatmap-panel";
import { percentilePanel, type TimingField } from "@/components/panels/percentile-panel";
import { ScatterPanel } from "@/components/panels/scatter-panel";
import { SharedMetrics } from "@/components/panels/shared-metrics";
import { TimeSeriesPanel } from "@/components/panels/time-series-panel";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import type { MetricName } from "@/lib/query/metrics";
import { LatencyBreakdown } from "./latency-breakdown";
import { SEGMENT_TABLE_METRICS, SegmentTable } from "./segment-table";
import { ToolPanels } from "./tool-panels";

const CHARTED: TimingField[] = ["ttft_ms", "itl_ms", "duration_ms", "queue_ms"];
const STACK: MetricName[] = ["segment_queue_ms", "segment_first_token_ms", "segment_decode_ms"];
const HEATMAP_METRICS: MetricName[] = [
  "ttft_ms_p95",
  "ttft_ms_p50",
  "itl_ms_p95",
  "itl_ms_p50",
  "duration_ms_p95",
  "queue_ms_p95",
  "failure_rate",
  "requests",
];

export function Latency(): ReactElement {
  return (
    <SharedMetrics metrics={[...SEGMENT_TABLE_METRICS, ...STACK]}>
      <div className="space-y-4">
        <PageHeader title="Latency" description="Where the time goes, from the queue to the last token." />
        <div className="grid gap-3 lg:grid-cols-2">
          <SegmentTable />
          <TimeSeriesPanel
            title="Queue, first token and decode"
            description="Means over the same ok streamed attempts, so they add up to their duration."
            type="area"
            metrics={STACK}
            height={212}
          />
          {CHARTED.map((timing) => (
            <TimeSeriesPanel key={timing} {...percentilePanel(timing, [50, 95, 99])} />
          ))}
        </div>
        <LatencyBreakdown />
        <Section title="Timeout advice">
          <TimeoutPanels />
        </Section>
        <Section title="Patterns">
          <div className="grid gap-3 lg:grid-cols-2">
            <ScatterPanel title="TTFT against input size" x="input_tokens" y="ttft_ms" />
            <ScatterPanel title="Duration against output size" x="output_tokens" y="duration_ms" />
          </div>
          <HeatmapPanel title="By hour and weekday" metrics={HEATMAP_METRICS} param="heatmap" />
        </Section>
        <Section title="Tools">
          <ToolPanels />
        </Section>
      </div>
    </SharedMetrics>
  );
}
