"use client";

import Link from "next/link";
import type { ReactElement } from "react";
import { useMay } from "@/components/data/caller";
import { breakdownColumns, groupKey } from "@/components/panels/breakdown-columns";
import { DataTable } from "@/components/panels/data-table";
import { NO_REQUESTS } from "@/components/panels/empty-hint";
import { MetricFigure } from "@/components/panels/metric-figure";
import { Panel } from "@/components/panels/panel";
import { HintText } from "@/components/panels/panel-message";
import { usePanelMetrics } from "@/components/panels/shared-metrics";
import type { TableColumn } from "@/components/panels/table-model";
import { pricePath } from "@/components/view/price-path";
import { METRICS } from "@/lib/query/metrics";
import type { ResultRow } from "@/lib/query/query";
import type { Dimension } from "@/lib/trace/dimensions";

const GAPS = {
  unpriced_requests: {
    heading: "Unpriced",
    fix: "Their model, or something else that they were billed for, has no known price. Add one, or send `cost_usd`.",
    none: "Every attempt that reports tokens has a price.",
  },
  unmetered_requests: {
    heading: "Unmetered",
    fix: "They have no output count, yet may be billed. Send the provider’s `usage`.",
    none: "Every attempt that may have been billed reports its output or its cost.",
  },
};

const BY: Dimension[] = ["model", "provider"];

/** Calls with no `model` lead to the list of unpriced models, which has their versions too. */
const pathOf = ({ model, provider }: ResultRow): string =>
  pricePath({ model: (model ?? null) as string | null, provider: provider as string | null });

const ADD_PRICE: TableColumn<ResultRow> = {
  key: "fix",
  label: "Fix",
  numeric: true,
  value: (row) => pathOf(row),
  render: (row) => (
    <Link
      href={pathOf(row)}
      prefetch={false}
      aria-label={row.model == null ? undefined : `Add a price for ${row.model}`}
      className="rounded-xs font-medium text-accent-ink hover:underline"
    >
      Add a price
    </Link>
  ),
};

/** The models whose calls the cost leaves out, for one of the two reasons, and the fix. */
export function MissingCost({ metric }: { metric: keyof typeof GAPS }): ReactElement {
  const { heading, fix, none } = GAPS[metric];
  const mayPrice = useMay("admin");
  const title = METRICS[metric].label;
  const totals = usePanelMetrics({ metrics: [metric] });
  const models = usePanelMetrics({ metrics: [metric], group_by: BY, order_by: `-${metric}`, limit: 8 });
  const total = totals.data?.rows[0];
  const rows = models.data?.rows.filter((row) => row[metric]) ?? [];
  const columns = breakdownColumns(
    { group_by: BY, metrics: [metric, "requests"], labels: { [metric]: heading } },
    rows,
  );
  return (
    <Panel
      title={title}
      offer={{ kind: "table", title, query: { metrics: [metric, "requests"], group_by: BY, limit: 8 } }}
      description={rows.length > 0 && <HintText hint={fix} />}
      actions={total && <MetricFigure metric={metric} row={total} className="font-medium" />}
      flush
      queries={[totals, models]}
      empty={rows.length === 0 && (total?.requests ? none : NO_REQUESTS)}
    >
      <DataTable
        name={title}
        rows={rows}
        columns={mayPrice && metric === "unpriced_requests" ? [...columns, ADD_PRICE] : columns}
        rowKey={(row) => groupKey(row, BY)}
        pinned={({ other }) => other === true}
        defaultSort={{ key: metric, descending: true }}
      />
    </Panel>
  );
}
