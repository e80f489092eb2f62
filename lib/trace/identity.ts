import { HOUR } from "@/lib/base/time-range";
import type { TraceRow } from "./row";

export const CALL_FIGURES = [
  "model",
  "input_tokens",
  "cached_input_tokens",
  "cache_write_tokens",
  "output_tokens",
  "reasoning_tokens",
  "duration_ms",
] as const;
export const CALL_OWNERS = ["tenant", "service"] as const;
export const CALL_FIELDS = [...CALL_FIGURES, ...CALL_OWNERS, "timestamp"] as const;

export type CallField = (typeof CALL_FIELDS)[number];

export const identityKey = (row: Pick<TraceRow, "id" | "retry_count">): string => `${row.retry_count}:${row.id}`;

/** How far a resend's time may be from the stored row's. */
export const RESEND_MS = HOUR;

/** A row that states no time is dated to its arrival. */
export const statesTime = (row: Pick<TraceRow, "timestamp" | "received_at">): boolean =>
  row.timestamp !== row.received_at;

/** What shows a row to be another call than the stored one whose identity it has. Undefined for a resend. */
export function differenceFrom(stored: Pick<TraceRow, CallField>, sent: TraceRow): CallField | undefined {
  return CALL_FIELDS.find((field) =>
    field === "timestamp"
      ? statesTime(sent) && Math.abs(sent.timestamp - stored.timestamp) > RESEND_MS
      : stored[field] !== sent[field],
  );
}
