import { MINUTE } from "@/lib/base/time-range";
import type { Aggregation, Aggregator } from "./aggregation";

/** A row that arrived over this long after its call's end is history. An index in Postgres repeats it. */
export const HISTORY_MS = 10 * MINUTE;

export interface TimedAggregation extends Aggregation {
  /** The range and buckets hold the calls whose outcome was known in them, in place of those sent in them. */
  byOutcome?: boolean;
}

/** For watching the present. By send time, a call that outlasts a trailing window would never be seen in it. */
export function byOutcome(aggregate: Aggregator): Aggregator {
  return (aggregation) => {
    const timed: TimedAggregation = { ...aggregation, byOutcome: true };
    return aggregate(timed);
  };
}
