import { CONTEXT_FIELDS, type ContextField } from "./fields";
import type { TraceRow } from "./row";

/** As much of a span as the tree needs, kept aside until a row turns out to lie under it. */
export type SpanLink = Pick<TraceRow, "id" | "parent_id" | "kind" | "name" | "timestamp" | "duration_ms" | "status"> &
  Partial<Pick<TraceRow, ContextField | "metadata" | "own_labels">> & { trace_id: string };

/** What decides whether a span counts, and which labels it has. */
// prettier-ignore
export const NODE_FIELDS = [
  "id", "retry_count", "trace_id", "parent_id", "kind", "timestamp", "duration_ms", "model", "output_tokens", "summed",
  "metadata", "own_labels", "skip_to", ...CONTEXT_FIELDS,
] as const;
export type SpanNode = Pick<TraceRow, (typeof NODE_FIELDS)[number]>;

/** The rows that earlier spans of some traces made. A row may be given more than once. */
export interface StoredSpans {
  /** The rows with these ids, and those above them: from each row to its `skip_to`, or else to its parent. */
  withAncestors(ids: string[]): Promise<SpanNode[]>;
  /** The rows at most so many levels below these ids. */
  below(ids: string[], levels: number): Promise<SpanNode[]>;
  /** The rows with the trace, response id and output tokens of one of these calls. */
  ofResponses(calls: SpanNode[]): Promise<SpanNode[]>;
}
