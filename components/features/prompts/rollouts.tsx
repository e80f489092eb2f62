"use client";

import { type ReactElement, useState } from "react";
import { Panel } from "@/components/panels/panel";
import { SharedMetrics, usePanelMetrics } from "@/components/panels/shared-metrics";
import { TimeSeriesPanel, type TimeSeriesPanelProps } from "@/components/panels/time-series-panel";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { ScopedView } from "@/components/view/scoped-view";
import { useView } from "@/components/view/use-view";
import type { DimensionValue } from "@/lib/trace/dimensions";

const PROMPTS_AT_A_TIME = 4;

// Both charts rank by traffic, so that they name and colour the same versions.
const BY_VERSION: Partial<TimeSeriesPanelProps> = {
  group_by: ["prompt_version"],
  order_by: "-requests",
  limit: 6,
  height: 180,
};

function Rollout({ prompt }: { prompt: DimensionValue }): ReactElement {
  // A bad version may be live for a few hours, which coarser buckets would shrink to a dot.
  // One tenant's versions have no totals that fine, and would need its raw rows.
  const charts = { ...BY_VERSION, ...(useView().filters.tenant === undefined && { interval: "auto" as const }) };
  return (
    <Section title={prompt === null ? "Attempts with no prompt name" : String(prompt)}>
      <ScopedView filters={{ prompt_name: prompt }}>
        <SharedMetrics metrics={["requests", "cache_hit_ratio"]}>
          <div className="grid gap-3 lg:grid-cols-2">
            <TimeSeriesPanel {...charts} title="Traffic by version" type="bar" metrics={["requests"]} />
            <TimeSeriesPanel {...charts} title="Cache-hit ratio by version" metrics={["cache_hit_ratio"]} />
          </div>
        </SharedMetrics>
      </ScopedView>
    </Section>
  );
}

/** For each prompt, the busiest first: which version had the traffic when, and how well it used the cache. */
export function Rollouts(): ReactElement {
  const [limit, setLimit] = useState(PROMPTS_AT_A_TIME);
  const prompts = usePanelMetrics({ metrics: ["requests"], group_by: ["prompt_name"], limit });
  if (prompts.error || !prompts.data) return <Panel title="Versions over time" queries={[prompts]} minHeight={180} />;
  const { rows } = prompts.data;
  return (
    <div className="space-y-3 wrap-anywhere">
      {rows.map(
        ({ prompt_name = null, other }) => !other && <Rollout key={JSON.stringify(prompt_name)} prompt={prompt_name} />,
      )}
      {rows.some(({ other }) => other) && (
        <Button onClick={() => setLimit(limit + PROMPTS_AT_A_TIME)}>Show more prompts</Button>
      )}
    </div>
  );
}
