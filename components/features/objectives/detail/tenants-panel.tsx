"use client";

import { clsx } from "clsx";
import Link from "next/link";
import type { ReactElement } from "react";
import { DataTable } from "@/components/panels/data-table";
import { Panel } from "@/components/panels/panel";
import type { TableColumn } from "@/components/panels/table-model";
import { tenantLink } from "@/components/view/addresses";
import { useView } from "@/components/view/use-view";
import type { Objective, TenantAttainments } from "@/lib/features/objectives/schemas";
import { valueText } from "@/lib/query/filter-labels";
import { formatExact } from "@/lib/query/format-value";
import { isMissed } from "../standing";
import { useTenantAttainments } from "../use-objectives";
import { attainedText, budgetText } from "../wording";

type Row = TenantAttainments["tenants"][number];

/** More rows than this scroll, so that the alerts below stay within reach. */
const ROWS_IN_SIGHT = 10;
const SCROLLING_HEIGHT = 448;

function TenantLink({ tenant }: Row): ReactElement {
  const { href } = useView();
  if (tenant === null) return <span className="text-ink-muted">{valueText(tenant)}</span>;
  return (
    <Link href={href(...tenantLink(tenant))} prefetch={false} className="font-medium hover:text-accent-ink">
      {tenant}
    </Link>
  );
}

function columnsOf(target: number): TableColumn<Row>[] {
  const figure = (key: Exclude<keyof Row, "tenant">, label: string): TableColumn<Row> => ({
    key,
    label,
    numeric: true,
    value: (row) => row[key],
    render: (row) => formatExact("count", row[key]),
  });
  const tinted = (row: Row, text: string): ReactElement => (
    <span className={clsx(isMissed(row, target) && "font-medium text-bad")}>{text}</span>
  );
  return [
    { key: "tenant", label: "Tenant", value: ({ tenant }) => tenant, render: (row) => <TenantLink {...row} /> },
    { ...figure("attained", "Good calls"), render: (row) => tinted(row, attainedText(row.attained, target)) },
    {
      ...figure("budget_left", "Budget left"),
      hint: "As if the objective were about this tenant’s calls alone.",
      render: (row) => tinted(row, budgetText(row.budget_left)),
    },
    figure("bad", "Bad calls"),
    { ...figure("good", "Good"), csvOnly: true },
    figure("unjudged", "Unjudged"),
  ];
}

export function TenantsPanel({ objective: { id, target } }: { objective: Objective }): ReactElement {
  const query = useTenantAttainments(id);
  const { tenants = [], total = 0 } = query.data ?? {};
  return (
    <Panel
      title="Tenants"
      description="Worst first. An objective can be met overall, and still missed for one tenant."
      flush
      height={tenants.length > ROWS_IN_SIGHT ? SCROLLING_HEIGHT : undefined}
      queries={[query]}
      empty={tenants.length === 0 && "No calls in the window."}
    >
      <DataTable
        name="Attainment by tenant"
        rows={tenants}
        columns={columnsOf(target)}
        rowKey={({ tenant }) => JSON.stringify(tenant)}
        defaultSort={{ key: "attained", descending: false }}
        footer={
          total > tenants.length && `The ${tenants.length} with the most bad calls, of ${formatExact("count", total)}`
        }
      />
    </Panel>
  );
}
