"use client";

import { clsx } from "clsx";
import Link from "next/link";
import type { ReactElement, ReactNode } from "react";
import { caveatsOf } from "@/components/charts/companions";
import { Tooltip } from "@/components/ui/tooltip";
import { useView } from "@/components/view/use-view";
import type { Filters } from "@/lib/query/filters";
import { formatValue } from "@/lib/query/format-value";
import { type MetricName, METRICS } from "@/lib/query/metrics";
import type { ResultRow } from "@/lib/query/query";
import { MetricDefinition } from "./metric-label";
import { listBehind, rowsBehind } from "./rows-behind";

interface Props {
  metric: MetricName;
  /** From `usePanelMetrics`, which fetches the sample count and companions too. */
  row: ResultRow | undefined;
  /** What narrowed the row, beyond the view. Null if no filter can describe it: the figure is then not a link. */
  filters?: Filters | null;
  className?: string;
}

function FigureLink({ metric, row, filters, className, children }: Props & { children: ReactNode }): ReactElement {
  const view = useView();
  const style = clsx("rounded-xs whitespace-nowrap tabular-nums", className);
  return (
    <Tooltip content={<MetricDefinition {...{ metric, row, filters }} />}>
      {filters === null || row?.[metric] == null ? (
        <span className={style}>{children}</span>
      ) : (
        <Link
          href={view.href(listBehind(metric), { filters: rowsBehind([metric], filters) })}
          prefetch={false}
          className={clsx(style, "decoration-line-strong decoration-1 underline-offset-4 hover:underline")}
        >
          {children}
        </Link>
      )}
    </Tooltip>
  );
}

/** What a figure leaves out: unpriced attempts for a cost, coverage for the hit ratio, timeouts for TTFT. */
export function MetricCaveats({ metric, row, filters, className, quiet }: Props & { quiet?: boolean }): ReactElement {
  return (
    <>
      {caveatsOf(metric, row).map((caveat) => (
        <FigureLink
          key={caveat.metric}
          {...{ row, filters }}
          metric={caveat.metric}
          className={clsx(
            "text-[11px] font-normal tracking-normal",
            caveat.metric === "unpriced_requests" && !quiet ? "text-warn" : "text-ink-muted",
            className,
          )}
        >
          {caveat.text}
        </FigureLink>
      ))}
    </>
  );
}

/** A metric's value, linked to the rows or runs behind it, with its caveats on the side given. */
export function MetricFigure({
  caveats = "after",
  ...props
}: Props & { caveats?: "before" | "after" | "none" }): ReactElement {
  const { metric, row, filters } = props;
  return (
    <span className={clsx("inline-flex items-baseline gap-x-2", caveats === "before" && "flex-row-reverse")}>
      <FigureLink {...props}>{formatValue(METRICS[metric].unit, row?.[metric])}</FigureLink>
      {caveats !== "none" && <MetricCaveats {...{ metric, row, filters }} />}
    </span>
  );
}
