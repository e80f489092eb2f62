"use client";

import type { ReactElement } from "react";
import { BreakdownTable } from "@/components/panels/breakdown-table";
import { TimeSeriesPanel } from "@/components/panels/time-series-panel";
import type { Dimension } from "@/lib/trace/dimensions";

const BY_TOOL = {
  filters: { kind: "tool" },
  group_by: ["name"] as Dimension[],
  description: "Times leave out errors. Runs has them with every outcome.",
  empty: "No timed tool calls. Send rows with `kind: tool`, a `name` and `duration_ms`.",
};

export function ToolPanels(): ReactElement {
  return (
    <div className="grid gap-3 lg:grid-cols-2">
      <TimeSeriesPanel {...BY_TOOL} title="Tool time p95" metrics={["duration_ms_p95"]} order_by="-requests" />
      <BreakdownTable
        {...BY_TOOL}
        title="Time and failures by tool"
        metrics={["requests", "duration_ms_p50", "duration_ms_p95", "failure_rate"]}
        labels={{
          name: "Tool",
          requests: "Calls",
          duration_ms_p50: "p50",
          duration_ms_p95: "p95",
          failure_rate: "Failed",
        }}
        limit={6}
      />
    </div>
  );
}
