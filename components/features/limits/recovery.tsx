"use client";

import type { ReactElement } from "react";
import { MetricTile, type MetricTileProps } from "@/components/panels/metric-tile";
import { Section } from "@/components/ui/section";

const TILES: Required<Omit<MetricTileProps, "filters">>[] = [
  { metric: "throttled_calls", label: "Throttled calls", beside: { metric: "calls", words: "calls in all" } },
  {
    metric: "throttled_recovered_calls",
    label: "Recovered by retry",
    beside: { metric: "throttled_recovery_rate", words: "of throttled calls" },
  },
  {
    metric: "throttled_wait_ms_avg",
    label: "Mean wait to recover",
    beside: { metric: "throttled_wait_ms", words: "of waiting in all" },
  },
];

export const RECOVERY_METRICS = TILES.flatMap(({ metric, beside }) => [metric, beside.metric]);

/** How many throttled calls got through in the end, and how long their users waited for that. */
export function Recovery(): ReactElement {
  return (
    <Section
      title="What users felt"
      actions={<p className="text-xs text-ink-muted">Each call counts once, as its last attempt.</p>}
    >
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-3 max-sm:*:last:col-span-2">
        {TILES.map((tile) => (
          <MetricTile key={tile.metric} {...tile} />
        ))}
      </div>
    </Section>
  );
}
