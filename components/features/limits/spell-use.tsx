"use client";

import { clsx } from "clsx";
import type { ReactElement } from "react";
import { api } from "@/components/data/api";
import { useRead } from "@/components/data/use-read";
import { DataTable } from "@/components/panels/data-table";
import { Panel } from "@/components/panels/panel";
import type { TableColumn } from "@/components/panels/table-model";
import { formatRange } from "@/components/ui/format-time";
import { DimensionValue } from "@/components/view/dimension-value";
import { useView } from "@/components/view/use-view";
import type { Spell, TenantUse } from "@/lib/features/advice/schemas";
import { valueText } from "@/lib/query/filter-labels";
import { formatValue } from "@/lib/query/format-value";

const percent = (share: number | null): string => formatValue("ratio", share);

function ShareBar({ row: { share, usual_share, stands_out } }: { row: TenantUse }): ReactElement {
  return (
    <span className="inline-flex items-center gap-3">
      <span aria-hidden className="relative h-2 w-36 rounded-xs bg-subtle max-sm:hidden">
        <span
          className={clsx("absolute inset-y-0 left-0 rounded-xs", stands_out ? "bg-(--series-amber)" : "bg-accent/55")}
          style={{ width: `${(share ?? 0) * 100}%` }}
        />
        {usual_share !== null && (
          <span className="absolute -inset-y-1 w-px bg-ink" style={{ left: `${usual_share * 100}%` }} />
        )}
      </span>
      <span className={clsx("w-12 font-medium", stands_out && "text-warn")}>{percent(share)}</span>
    </span>
  );
}

function columnsOf(unit: string, noun: string): TableColumn<TenantUse>[] {
  return [
    {
      key: "tenant",
      label: "Tenant",
      value: (row) => (row.other ? "Other" : row.tenant),
      render: (row) =>
        row.other ? (
          <span className="text-ink-muted">Other</span>
        ) : (
          <DimensionValue dimension="tenant" value={row.tenant} />
        ),
    },
    { key: "share", label: "Share", numeric: true, value: (row) => row.share, render: (row) => <ShareBar row={row} /> },
    {
      key: "usual_share",
      label: "Usual",
      numeric: true,
      hint: "Its share of the same account and model in the 24 hours before, marked on the bar. Unknown under 20 attempts.",
      value: (row) => row.usual_share,
      render: (row) => <span className="text-ink-muted">{percent(row.usual_share)}</span>,
    },
    {
      key: unit,
      label: noun.charAt(0).toUpperCase() + noun.slice(1),
      numeric: true,
      hint: "Refused attempts use nothing.",
      value: (row) => row.used,
      render: (row) => formatValue("count", row.used),
    },
    {
      key: "rate_limited",
      label: "429s",
      numeric: true,
      value: (row) => row.rate_limited,
      render: (row) => formatValue("count", row.rate_limited),
    },
  ];
}

function finding(rows: TenantUse[], noun: string): string {
  const noisy = rows.find(({ stands_out }) => stands_out);
  if (noisy) {
    const others = rows.reduce((sum, row) => sum + (row === noisy ? 0 : row.rate_limited), 0);
    const all = formatValue("count", others + noisy.rate_limited);
    return `${valueText(noisy.tenant)} used ${percent(noisy.share)} of the ${noun}, against its usual ${percent(noisy.usual_share)}. Other tenants got ${formatValue("count", others)} of the ${all} 429s.`;
  }
  if (rows.every(({ share }) => share === null)) return `No attempt that was let through then reports any ${noun}.`;
  if (rows.every(({ tenant }) => tenant === null))
    return "These attempts name no tenant. Send one to see who uses the limit.";
  return rows.every(({ usual_share }) => usual_share === null)
    ? "The day before holds too little to say what is usual."
    : "No tenant was far above its usual share.";
}

export function SpellUse({ spell, className }: { spell: Spell; className?: string }): ReactElement {
  const { timezone } = useView();
  const { provider, provider_account, model, used_from: from, to, unit } = spell;
  // Everyone on the account fills its limit, so the view's filters do not apply.
  const params = { from, to, unit, filters: { provider, provider_account, model } };
  const query = useRead({
    queryKey: ["GET /api/v1/advice/limit-use", params],
    read: (asking) => api("GET /api/v1/advice/limit-use", { query: params, ...asking }),
  });
  const rows = query.data?.rows ?? [];
  const noun = unit.replace("_", " ");
  return (
    <Panel
      title="Use by tenant"
      description={`All traced attempts to this account and model, ${formatRange(Date.parse(from), Date.parse(to), timezone)}, whatever the filters.`}
      flush
      minHeight={240}
      className={className}
      queries={[query]}
    >
      <p className="mx-4 mb-2 rounded-md bg-subtle px-3 py-2 wrap-anywhere">{finding(rows, noun)}</p>
      <DataTable
        name="Use by tenant"
        rows={rows}
        columns={columnsOf(unit, noun)}
        rowKey={(row) => JSON.stringify([row.tenant, row.other])}
        pinned={(row) => row.other === true}
      />
    </Panel>
  );
}
