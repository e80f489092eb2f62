import { type MetricName, METRICS } from "@/lib/query/metrics";
import type { ResultRow } from "@/lib/query/query";

export const NO_REQUESTS = "No attempts match. Widen the time range, or remove a filter.";

const HINTS: [RegExp, string][] = [
  [/^(call_)?ttft_ms/, "No first-token times. Send `ttft_ms` with streamed attempts."],
  [/^itl_ms/, "No inter-token times. Send `itl_ms`, or `ttft_ms`, `duration_ms` and `output_tokens`."],
  [/^(queue_ms|segment_queue)/, "No queue times. Send `queue_ms` where you measure it: it is never inferred."],
  [/^(call_)?duration_ms/, "No durations. Send `duration_ms` with each attempt."],
  [/^segment_/, "No timed streams. Send `ttft_ms` and `duration_ms` with streamed attempts."],
  [
    /^limit_hit/,
    "No attempt was rate limited. Send `http_status`, `error` and `headers` with failed attempts to classify any that are.",
  ],
  [/^rate_limited/, "No attempt has the status `rate_limited`. Limit hits also count streams that a limit broke off."],
  [/^throttled_(wait|recovered)/, "No throttled call recovered."],
  [/^throttled/, "No call was throttled."],
  [/^users$/, "No users. Send `user_id` with each attempt."],
  [/^sessions$/, "No sessions. Send `session_id` with each attempt."],
  [/^(runs|run_turns|run_duration)/, "No runs. Give the rows of one task the same `trace_id`."],
  [/^run_cost/, "No priced runs. Give the rows of one task the same `trace_id`, and a `model` with a known price."],
  [/_usd$/, "No priced attempts. Send a `model` with a known price and its `usage`, or send `cost_usd`."],
  [/^cache/, "No attempt reports its cache use. Send `cached_input_tokens`, or the provider's `usage`."],
  [/_tokens/, "No token counts. Send `input_tokens` and `output_tokens`, or the provider's `usage`."],
];

/** Why a metric has nothing to show, and which field would fill it. Field names are in backticks. */
export function emptyHint(metric: MetricName): string {
  return HINTS.find(([pattern]) => pattern.test(metric))?.[1] ?? `${METRICS[metric].label}: none in this view.`;
}

/** A rate of 0% is a finding, and so is a free call. A sum or count of nothing is not worth a chart. */
export function hasData(metric: MetricName, row: ResultRow): boolean {
  const { unit, sample } = METRICS[metric];
  const value = row[metric];
  if (value == null) return false;
  return value !== 0 || (unit !== "count" && unit !== "tokens" && (row[sample] ?? 0) > 0);
}
