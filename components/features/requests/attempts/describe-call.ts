import { formatValue } from "@/lib/query/format-value";
import type { ApiRow } from "@/lib/trace/present";
import { sampledValues } from "../peers/rank-among";

const sentAt = ({ timestamp }: ApiRow): number => Date.parse(timestamp);

/** How a retried call ended and how long its user waited, as the call metrics count them. Null for a lone attempt. */
export function describeCall(attempts: ApiRow[]): { outcome: string; wait: string } | null {
  const last = attempts.toSorted((a, b) => a.retry_count - b.retry_count).at(-1);
  if (!last || attempts.length < 2) return null;
  const ending = last.status === "ok" ? "recovered" : last.status === "cancelled" ? "was cancelled" : "failed";
  const waitedMs = sentAt(last) - Math.min(...attempts.map(sentAt));
  const since = (ms: number): string => formatValue("ms", waitedMs + ms);
  const [ttftMs] = sampledValues([last], "ttft_ms");
  const took = [
    ttftMs !== undefined && `${since(ttftMs)} to its first token`,
    last.duration_ms !== null && `${since(last.duration_ms)} in all`,
  ].filter(Boolean);
  const before = `Earlier attempts and back-off took ${since(0)}`;
  return {
    outcome: `The call ${ending} on attempt ${last.retry_count + 1}.`,
    wait: took.length > 0 ? `It took ${took.join(" and ")}. ${before} of that.` : `${before}.`,
  };
}
