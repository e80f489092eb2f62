/** What runs can be sorted by. */
export const RUN_SORT_FIELDS = ["cost_usd", "turns", "duration_ms", "timestamp"] as const;
export type RunSortField = (typeof RUN_SORT_FIELDS)[number];

/** The orders of a list of runs. A leading `-` sorts downwards. */
export const RUN_SORTS = RUN_SORT_FIELDS.flatMap((field) => [field, `-${field}`] as const);

export interface RunSort {
  field: RunSortField;
  descending: boolean;
}

/** To the microsecond. Adding a duration to an epoch time leaves noise below that. */
export const elapsedMs = (from: number, to: number): number => Math.round((to - from) * 1000) / 1000;

/** A run's place in a list: its sorted value, with costs in nano-dollars, and its trace id. */
export interface RunPosition {
  value: number | null;
  traceId: string;
}
