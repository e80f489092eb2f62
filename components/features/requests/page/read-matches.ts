import type { TraceRows } from "@/lib/features/explore/schemas";
import { formatCount } from "@/lib/query/format-value";
import type { ApiRow } from "@/lib/trace/present";

interface Matches {
  /** `several` is unrelated calls, as when a provider repeats an id. */
  shape: "request" | "trace" | "several";
  summary: string;
  /** The row to show until another is chosen. */
  first: ApiRow | undefined;
}

/** What an id turned out to name. */
export function readMatches(id: string, { rows, truncated }: TraceRows): Matches {
  const requests = new Set(rows.map((row) => row.id)).size;
  const isTrace = rows.every((row) => row.trace_id === id || (row.id === id && row.trace_id === null));
  const shape = requests <= 1 ? "request" : isTrace ? "trace" : "several";
  // A step fails because something under it did, and that is the row worth opening.
  const failure = rows.find((row) => row.kind !== "step" && row.status !== "ok");
  const [firstAttempt] = rows.filter((row) => row.id === id).sort((a, b) => a.retry_count - b.retry_count);
  const first = firstAttempt ?? failure ?? rows.find((row) => row.kind === "llm") ?? rows[0];

  let summary = `${formatCount(requests, "call")} share this id`;
  if (isTrace) summary = `A trace of ${formatCount(rows.length, "row")}`;
  if (rows.every((row) => row.id === id))
    summary = `A ${first?.kind === "step" ? "step" : "call"} with ${formatCount(rows.length, "attempt")}`;
  else if (requests === 1 && !isTrace) summary = `Found in call ${first?.id}`;
  if (truncated) summary = `The first ${formatCount(rows.length, "row")} with this id`;
  return { shape, first, summary: first ? summary : "Not found" };
}
