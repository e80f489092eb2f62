"use client";

import Link from "next/link";
import type { ReactElement } from "react";
import { api } from "@/components/data/api";
import { useMay } from "@/components/data/caller";
import { useRead } from "@/components/data/use-read";
import { actionColumn } from "@/components/panels/action-column";
import { DataTable } from "@/components/panels/data-table";
import { Panel } from "@/components/panels/panel";
import { groupFilters } from "@/components/panels/rows-behind";
import type { TableColumn } from "@/components/panels/table-model";
import { Button } from "@/components/ui/button";
import { modelToPrice } from "@/components/view/price-path";
import { useView } from "@/components/view/use-view";
import { modelKey } from "@/lib/pricing/book/names";
import type { Price } from "@/lib/pricing/book/price";
import { formatValue, UNKNOWN } from "@/lib/query/format-value";
import type { Query, ResultRow } from "@/lib/query/query";
import type { Dimension } from "@/lib/trace/dimensions";
import { usePrices } from "./use-prices";

const ALL_TIME = { from: "2020-01-01", to: "now+2d" };
const BY = ["model", "model_version", "provider"] satisfies Dimension[];
const QUERY: Query = { ...ALL_TIME, group_by: BY, metrics: ["unpriced_requests"], order_by: "-unpriced_requests" };

const text = (row: ResultRow, name: Dimension): string | null => (row[name] as string | null | undefined) ?? null;

/** The version goes under the model, which leaves room for the button on a phone. */
function names(row: ResultRow): ReactElement {
  const [model, version] = [text(row, "model"), text(row, "model_version")];
  return (
    <span className="block max-w-24 py-1 *:block *:wrap-anywhere *:whitespace-normal sm:max-w-none">
      <span>{row.other ? "Other models" : (model ?? version ?? UNKNOWN)}</span>
      {model !== null && version !== null && version !== model && (
        <span className="text-xs text-ink-muted">{version}</span>
      )}
    </span>
  );
}

/** The price that these calls have already, which then lacks only an item. A new one would hide its rates. */
function standingPrice(prices: Price[], model: string, provider: string | null): Price | undefined {
  const general = prices.filter(
    (price) =>
      modelKey(price.model) === modelKey(model) &&
      (price.provider_account ?? price.region ?? price.service_tier ?? price.from) === null,
  );
  return general.find((price) => price.provider === provider) ?? general.find((price) => price.provider === null);
}

export function UnpricedModels({ onPrice }: { onPrice(price: Partial<Price>): void }): ReactElement {
  const { href } = useView();
  const mayPrice = useMay("admin");
  const prices = usePrices().data?.prices ?? [];
  const query = useRead({
    queryKey: ["POST /api/v1/query", QUERY],
    read: (asking) => api("POST /api/v1/query", { body: QUERY, ...asking }),
    gcTime: 0,
  });
  const rows = query.data?.rows.filter((row) => row.unpriced_requests) ?? [];

  function calls(row: ResultRow): ReactElement | string {
    const count = formatValue("count", row.unpriced_requests);
    const filters = groupFilters(row, BY, rows);
    if (!filters) return count;
    const to = href("/requests", { ...ALL_TIME, filters: { ...filters, unpriced: true } });
    return (
      <Link href={to} prefetch={false} className="hover:underline">
        {count}
      </Link>
    );
  }

  const columns: TableColumn<ResultRow>[] = [
    { key: "model", label: "Model", value: (row) => (row.other ? "Other models" : text(row, "model")), render: names },
    { key: "model_version", label: "Version", csvOnly: true, value: (row) => text(row, "model_version") },
    { key: "provider", label: "Provider", value: (row) => text(row, "provider") },
    {
      key: "unpriced_requests",
      label: "Attempts",
      numeric: true,
      value: (row) => row.unpriced_requests,
      render: calls,
    },
    actionColumn((row) => {
      const model = modelToPrice(text(row, "model"), text(row, "model_version"));
      if (model === null) return !row.other && <span className="text-xs text-ink-muted">Send a model or a cost</span>;
      const provider = text(row, "provider");
      return (
        <Button
          size="sm"
          aria-label={`Set a price for ${model}`}
          onClick={() => onPrice(standingPrice(prices, model, provider) ?? { model, provider })}
        >
          Set a price
        </Button>
      );
    }),
  ];
  return (
    <Panel
      title="Unpriced models"
      description="Stored attempts of any age with no price for their tokens, or for another billed item. Every total leaves that out."
      flush
      minHeight={80}
      queries={[query]}
      empty={rows.length === 0 && "Every attempt that reports tokens has a price."}
    >
      <DataTable
        name="Unpriced models"
        rows={rows}
        columns={columns.filter(({ controls }) => mayPrice || !controls)}
        rowKey={(row) => JSON.stringify([row.other, ...BY.map((name) => row[name])])}
        pinned={({ other }) => other === true}
        defaultSort={{ key: "unpriced_requests", descending: true }}
      />
    </Panel>
  );
}
