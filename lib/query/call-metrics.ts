import { ratio, total } from "./formula";
import { type MeasureName, MEASURES } from "./measures";
import type { Metric } from "./metric";

type Entry = Metric<"calls" | "throttled_calls" | "throttled_recovered_calls">;

function counted(measure: MeasureName, label: string, description: string): Entry {
  const rows = MEASURES[measure].where;
  return { label, unit: "count", counts: "call", description, formula: total(measure), sample: "calls", rows };
}

const WAIT = {
  unit: "ms",
  rows: MEASURES.throttled_wait_sum.where,
  better: "lower",
} as const;

/** What users felt. A call is all the attempts with one id, and counts at the time and under the dimensions of the last. */
export const CALL_METRICS = {
  calls: counted("calls", "Calls", "Model calls, each counted once however often it was retried."),
  failed_calls: {
    ...counted("failed_calls", "Failed calls", "Calls whose last attempt failed, was refused, timed out or broke off."),
    better: "lower",
  },
  call_failure_rate: {
    ...counted("failed_calls", "Call failure rate", "Failed calls ÷ calls."),
    unit: "ratio",
    formula: ratio(["failed_calls"], "calls"),
    better: "lower",
  },
  cancelled_calls: counted("cancelled_calls", "Cancelled calls", "Calls whose last attempt was cancelled."),
  recovered_calls: counted("recovered_calls", "Recovered calls", "Calls that succeeded on a retry."),
  throttled_calls: {
    ...counted("throttled_calls", "Throttled calls", "Calls of which any attempt was rate-limited."),
    better: "lower",
  },
  throttled_recovered_calls: counted(
    "throttled_recovered_calls",
    "Throttled calls that recovered",
    "Throttled calls whose last attempt succeeded.",
  ),
  throttled_recovery_rate: {
    label: "Recovery after throttling",
    unit: "ratio",
    description: "Throttled calls that recovered ÷ throttled calls.",
    formula: ratio(["throttled_recovered_calls"], "throttled_calls"),
    sample: "throttled_calls",
    rows: MEASURES.throttled_calls.where,
    better: "higher",
  },
  throttled_wait_ms: {
    ...WAIT,
    label: "Wait after throttling",
    description: "Over throttled calls that recovered, the total time from the earliest attempt to the last.",
    formula: total("throttled_wait_sum"),
    // Calls that were not throttled show that a wait of 0 is real, so an alert can recover.
    sample: "calls",
  },
  throttled_wait_ms_avg: {
    ...WAIT,
    label: "Mean wait after throttling",
    description: "Over throttled calls that recovered, the mean time from the earliest attempt to the last.",
    formula: ratio(["throttled_wait_sum"], "throttled_recovered_calls"),
    sample: "throttled_recovered_calls",
  },
} satisfies Record<string, Entry>;
