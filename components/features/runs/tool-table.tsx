"use client";

import type { ReactElement } from "react";
import { DataTable } from "@/components/panels/data-table";
import type { TableColumn } from "@/components/panels/table-model";
import { RequestsLink } from "@/components/view/requests-link";
import type { Tool, Tools } from "@/lib/features/runs/schemas";
import { valueText } from "@/lib/query/filter-labels";
import { formatCount, formatValue } from "@/lib/query/format-value";

const timeColumn = (percent: 50 | 95): TableColumn<Tool> => ({
  key: `duration_ms_p${percent}`,
  label: `p${percent}`,
  numeric: true,
  hint: `The ${percent}th percentile of its duration, over every timed call. Failed calls count too.`,
  value: (tool) => tool[`duration_ms_p${percent}`],
  render: (tool) => formatValue("ms", tool[`duration_ms_p${percent}`]),
});

const FIGURES: TableColumn<Tool>[] = [
  {
    key: "calls",
    label: "Calls",
    numeric: true,
    value: ({ calls }) => calls,
    render: ({ calls }) => formatValue("count", calls),
  },
  { key: "failures", label: "Failures", csvOnly: true, value: ({ failures }) => failures },
  {
    key: "failure_rate",
    label: "Failed",
    numeric: true,
    hint: "Calls that ended in an error, a rate limit, a timeout or part of a result ÷ calls.",
    value: ({ failure_rate }) => failure_rate,
    render: ({ failure_rate }) => (
      <span className={failure_rate === 0 ? "text-ink-muted" : undefined}>{formatValue("ratio", failure_rate)}</span>
    ),
  },
  timeColumn(50),
  timeColumn(95),
];

/** With `linked`, a tool's name leads to its calls in the view. */
export function ToolTable({ tools, tool_count, linked }: Tools & { linked?: boolean }): ReactElement {
  const name: TableColumn<Tool> = {
    key: "name",
    label: "Tool",
    value: (tool) => tool.name,
    render: (tool) =>
      linked ? (
        <RequestsLink filters={{ kind: "tool", name: [tool.name] }}>{valueText(tool.name)}</RequestsLink>
      ) : (
        valueText(tool.name)
      ),
  };
  return (
    <DataTable
      name="Tools"
      rows={tools}
      columns={[name, ...FIGURES]}
      rowKey={(tool) => JSON.stringify(tool.name)}
      defaultSort={{ key: "calls", descending: true }}
      footer={tool_count > tools.length && `The ${tools.length} most called of ${formatCount(tool_count, "tool")}`}
    />
  );
}
