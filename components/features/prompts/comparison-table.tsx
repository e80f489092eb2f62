"use client";

import Link from "next/link";
import type { ReactElement } from "react";
import { DataTable } from "@/components/panels/data-table";
import type { TableColumn } from "@/components/panels/table-model";
import { Badge } from "@/components/ui/badge";
import { intersectFilters } from "@/components/view/filter-edits";
import { useView } from "@/components/view/use-view";
import { writeView } from "@/components/view/view-state";
import type { MetricComparison, PromptComparison } from "@/lib/features/prompts/schemas";
import { SIDES, type VersionSide } from "@/lib/features/prompts/sides";
import { formatCount, formatValue, UNKNOWN } from "@/lib/query/format-value";
import { differenceText, OUTCOME_LABELS, toneOf } from "./difference";
import { IntervalBar } from "./interval-bar";
import { sharedFilters } from "./use-comparison";

interface Props {
  comparison: PromptComparison;
  /** Shows the figures between like calls, in place of those of all calls. */
  isAlike: boolean;
}

function Figure({
  comparison,
  isAlike,
  row,
  side,
}: Props & { row: MetricComparison; side: VersionSide }): ReactElement {
  const view = useView();
  const { version, period } = comparison[side]!;
  const { value, calls } = row[side];
  const model = [...new Set(comparison.models.map((each) => each.model))];
  const own = {
    prompt_name: comparison.prompt_name,
    prompt_version: version,
    ...(isAlike && { model }),
    ...row.filters,
  };
  const search = writeView({
    ...view,
    ...(isAlike && period),
    filters: intersectFilters(sharedFilters(view.filters), own),
  });
  return (
    <span className="inline-flex items-baseline gap-2">
      <span className="text-xs text-ink-muted">{formatCount(calls, "attempt")}</span>
      {value === null ? (
        <span className="min-w-14 text-ink-muted">{UNKNOWN}</span>
      ) : (
        <Link
          href={`/requests${search}`}
          prefetch={false}
          className="min-w-14 rounded-xs decoration-line-strong decoration-1 underline-offset-4 hover:underline"
        >
          {formatValue(row.unit, value)}
        </Link>
      )}
    </span>
  );
}

function Result({ row }: { row: MetricComparison }): ReactElement {
  const [tone, label] = [toneOf(row), OUTCOME_LABELS[row.outcome]];
  return tone ? <Badge tone={tone}>{label}</Badge> : <span className="text-ink-muted">{label}</span>;
}

const exported = (key: string, value: TableColumn<MetricComparison>["value"]): TableColumn<MetricComparison> => ({
  key,
  label: key,
  value,
  csvOnly: true,
});

function columnsOf({ comparison, isAlike }: Props): TableColumn<MetricComparison>[] {
  return [
    { key: "metric", label: "Metric", value: ({ metric }) => metric, render: ({ label }) => label },
    { key: "outcome", label: "Result", value: ({ outcome }) => outcome, render: (row) => <Result row={row} /> },
    ...SIDES.flatMap((side): TableColumn<MetricComparison>[] => [
      {
        key: side,
        label: comparison[side]!.version,
        numeric: true,
        hint: `The ${side}. Timings and sizes are geometric means, which a few extreme attempts cannot sway.`,
        value: (row) => row[side].value,
        render: (row) => <Figure {...{ comparison, isAlike, row, side }} />,
      },
      exported(`${side}_calls`, (row) => row[side].calls),
    ]),
    {
      key: "difference",
      label: "Difference and interval",
      numeric: true,
      hint: "The intervals hold together at 95%, so one alone is wider than usual. The band marks what is too small to matter.",
      value: ({ difference }) => difference?.value,
      render: (row) =>
        row.difference ? (
          <span className="flex items-center justify-end gap-3">
            <span className={toneOf(row) ? "font-medium" : undefined}>{differenceText(row, row.difference.value)}</span>
            <IntervalBar row={row} />
            <span className="min-w-30 text-xs text-ink-muted">
              {differenceText(row, row.difference.low)} to {differenceText(row, row.difference.high)}
            </span>
          </span>
        ) : (
          <span className="text-ink-muted">{UNKNOWN}</span>
        ),
    },
    exported("difference_low", ({ difference }) => difference?.low),
    exported("difference_high", ({ difference }) => difference?.high),
  ];
}

export function ComparisonTable({ comparison, isAlike }: Props): ReactElement {
  return (
    <DataTable
      name="Versions side by side"
      rows={isAlike ? comparison.metrics : comparison.overall}
      columns={columnsOf({ comparison, isAlike })}
      rowKey={({ metric }) => metric}
      footer={<span className="truncate">Timings and sizes are geometric means.</span>}
    />
  );
}
