"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { prepareScatter } from "@/components/charts/prepare-scatter";
import { ScatterPlot } from "@/components/charts/scatter-plot";
import { Swatch } from "@/components/charts/swatch";
import { rowLink } from "@/components/view/addresses";
import { intersectFilters } from "@/components/view/filter-edits";
import { useScoped } from "@/components/view/use-scoped";
import { useView } from "@/components/view/use-view";
import { formatCount } from "@/lib/query/format-value";
import { type RowDistribution, sampleOf } from "@/lib/query/measures";
import { LegendGroup } from "./legend-group";
import { Panel } from "./panel";
import { LEGEND } from "./series-legend";

const SAMPLE_SIZE = 400;

/** A sample of calls, one field against another, coloured by model. */
export function ScatterPanel({ title, x, y }: { title: string; x: RowDistribution; y: RowDistribution }): ReactElement {
  const view = useView();
  const router = useRouter();
  const filters = intersectFilters({ ...sampleOf(x), ...(!view.filters.kind && { kind: "llm" }) }, sampleOf(y));
  const sample = useScoped("GET /api/v1/sample", { filters, limit: SAMPLE_SIZE });
  const { points, legend, unplaced } = prepareScatter(sample.data?.rows ?? [], x, y);

  return (
    <Panel
      title={title}
      description={`A sample of ok attempts, on log scales${unplaced > 0 ? `, leaving out ${formatCount(unplaced, "attempt")} at zero` : ""}.`}
      offer={{
        kind: "table",
        title,
        query: {
          metrics: [`${y}_p50`, `${y}_p95`, `${x}_p50`, `${x}_p95`],
          group_by: ["model"],
          filters,
          order_by: "-requests",
        },
        differs: "There it is a table of both fields’ percentiles by model, as a dashboard plots no single attempts.",
      }}
      height={288}
      queries={[sample]}
      empty={points.length === 0 && `No attempts to plot. Send \`${y}\` and \`${x}\` together.`}
      actions={
        points.length > 0 && (
          <Link
            href={view.href("/requests", { filters })}
            prefetch={false}
            className="text-xs text-ink-muted hover:underline"
          >
            {formatCount(points.length, "attempt")} shown
          </Link>
        )
      }
    >
      <ScatterPlot
        {...{ points, x, y }}
        timezone={view.timezone}
        onOpen={(point) => router.push(rowLink(point, view.href("")))}
      />
      <ul aria-label="Legend" className={LEGEND}>
        {legend.map(({ label, color, model }) => (
          <li key={color} className="flex items-center gap-1.5">
            <Swatch color={color} />
            {model === undefined ? (
              label
            ) : (
              <LegendGroup {...{ label, filters }} dimensions={["model"]} values={[model]} />
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
