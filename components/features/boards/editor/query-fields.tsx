"use client";

import type { ReactElement } from "react";
import { canStack } from "@/components/charts/metric-traits";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import type { BoardQuery, PanelKind, QueryContent } from "@/lib/features/boards/schemas";
import { tidyPanel } from "@/lib/features/boards/tidy-panel";
import { INTERVALS } from "@/lib/query/query";
import { type Dimension, dimensionLabel } from "@/lib/trace/dimensions";
import { FIELD } from "../form-parts";
import { FilterField } from "./filter-field";
import { findDimensions, findMetrics, metricLabel } from "./find-names";
import { NameList } from "./name-list";
import { RankingFields } from "./ranking-fields";

const CHARTS = [
  { value: "line", label: "Lines" },
  { value: "bar", label: "Bars" },
  { value: "area", label: "Areas" },
] as const;

function intervalsOf(kind: PanelKind): { value: NonNullable<BoardQuery["interval"]> | ""; label: string }[] {
  const fixed = INTERVALS.map((value) => ({ value, label: value }));
  return kind === "table"
    ? [
        { value: "", label: "Whole range" },
        { value: "auto", label: "Automatic" },
        ...fixed,
        { value: "hour_of_week", label: "Hour of week" },
      ]
    : [{ value: "", label: "Automatic" }, { value: "auto", label: "Automatic, finest" }, ...fixed];
}

interface Props {
  content: QueryContent;
  onChange(next: QueryContent): void;
}

export function QueryFields({ content, onChange }: Props): ReactElement {
  const { kind, query } = content;
  const { group_by = [] } = query;
  const ask = (change: Partial<BoardQuery>): void => onChange({ ...content, query: { ...query, ...change } });

  function regroup(next: Dimension[]): void {
    const orphaned = group_by.some((each) => !next.includes(each) && query.order_by?.replace(/^-/, "") === each);
    ask({ group_by: next, order_by: orphaned ? undefined : query.order_by });
  }

  return (
    <>
      <NameList
        legend={kind === "figure" ? "Metric" : "Metrics"}
        noun="metric"
        single={kind === "figure"}
        chosen={tidyPanel(content).query.metrics}
        labelOf={metricLabel}
        find={findMetrics}
        onChange={(metrics) => ask({ metrics })}
      />
      {kind !== "figure" && (
        <>
          <NameList
            legend="Group by"
            noun="dimension"
            chosen={group_by}
            labelOf={dimensionLabel}
            find={findDimensions}
            onChange={regroup}
          />
          {group_by.length > 0 && <RankingFields {...{ kind, query }} onChange={ask} />}
          <div className="flex flex-wrap items-end gap-2">
            <div className={FIELD}>
              Interval
              <Select
                label="Interval"
                value={query.interval ?? ""}
                options={intervalsOf(kind)}
                onChange={(next) => ask({ interval: next || undefined })}
              />
            </div>
            {kind === "time_series" && canStack(query.metrics, group_by.length > 0) && (
              <Segmented
                label="Drawn as"
                value={content.chart ?? "line"}
                options={CHARTS}
                onChange={(chart) => onChange({ ...content, chart })}
              />
            )}
          </div>
        </>
      )}
      <FilterField filters={query.filters ?? {}} onChange={(filters) => ask({ filters })} />
    </>
  );
}
