import { type MetricName, METRICS } from "@/lib/query/metrics";
import type { Board, QueryContent, QueryPanel } from "../schemas";

type Unnamed = Omit<QueryPanel, "id">;
type Extras = Pick<QueryContent, "chart" | "labels"> & { width?: number };

export function figure(metric: MetricName, title = METRICS[metric].label): Unnamed {
  return { kind: "figure", title, query: { metrics: [metric] }, width: 2, height: 2 };
}

export function series(title: string, query: QueryContent["query"], extras: Extras = {}): Unnamed {
  return { kind: "time_series", title, query, width: 4, height: 4, ...extras };
}

/** Tall enough for seven groups and "other". */
export function table(title: string, query: QueryContent["query"], extras: Extras = {}): Unnamed {
  return { kind: "table", title, query: { limit: 7, ...query }, width: 6, height: 6, ...extras };
}

export function shippedBoard(
  board: Pick<Board, "id" | "title" | "description"> & { from: string; panels: Unnamed[] },
): Board {
  const { from, panels, ...names } = board;
  return {
    ...names,
    defaults: { from, to: "now", timezone: null, filters: {}, compare: false, refresh: 0 },
    panels: panels.map((panel, at) => ({ id: `panel-${at + 1}`, ...panel })),
    built_in: true,
    tenant: null,
    shared: false,
    revision: 1,
    created_at: null,
    updated_at: null,
  };
}
