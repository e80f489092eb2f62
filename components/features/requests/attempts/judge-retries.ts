import { LIMIT_ADVICE } from "@/lib/trace/limits/advice";
import type { ApiRow } from "@/lib/trace/present";

export type RetryVerdict = "failover" | "futile" | "early" | "overlapped" | null;

export interface JudgedAttempt {
  row: ApiRow;
  /** From this attempt's end to the next one's start. Null if either is unknown. */
  waitedMs: number | null;
  /** On the retry that followed. */
  verdict: RetryVerdict;
}

const TARGET = ["provider", "provider_account", "region", "model"] as const;
/** Timestamps are kept to the millisecond. */
const CLOCK_SLACK_MS = 1;

function judge(row: ApiRow, next: ApiRow): Omit<JudgedAttempt, "row"> {
  const startToStart = Date.parse(next.timestamp) - Date.parse(row.timestamp);
  // Without a duration this is the longest that the wait can have been, which can still prove it too short.
  const longest = startToStart - (row.duration_ms ?? 0);
  if (longest < -CLOCK_SLACK_MS) return { waitedMs: null, verdict: "overlapped" };
  const waitedMs = row.duration_ms === null ? null : Math.max(longest, 0);
  const moved = TARGET.some((field) => row[field] !== null && next[field] !== null && row[field] !== next[field]);
  if (moved) return { waitedMs, verdict: "failover" };
  const hopeless = row.limit_class !== null && LIMIT_ADVICE[row.limit_class].waitingHelps === false;
  if (hopeless && next.limit_class === row.limit_class) return { waitedMs, verdict: "futile" };
  return {
    waitedMs,
    verdict: row.retry_after_ms !== null && longest + CLOCK_SLACK_MS < row.retry_after_ms ? "early" : null,
  };
}

/** One call's attempts in order, each with the wait that followed it. */
export function judgeRetries(rows: ApiRow[]): JudgedAttempt[] {
  return rows
    .toSorted((a, b) => a.retry_count - b.retry_count)
    .map((row, at, sorted) => {
      const next = sorted[at + 1];
      return {
        row,
        ...(next?.retry_count === row.retry_count + 1 ? judge(row, next) : { waitedMs: null, verdict: null }),
      };
    });
}
