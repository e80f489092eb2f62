import { type Aggregation, type Aggregator, sumOfTotals } from "./aggregation";
import type { RunTotals } from "./formula";
import { pairUp, type Place } from "./pair-up";

export interface GroupRuns extends Place {
  runs: RunTotals;
}

/** Gives an aggregator the run metrics, by a second read. A bucket can have a run and no call, if a tool began the run. */
export function withRuns(
  aggregate: Aggregator,
  addUpRuns: (aggregation: Aggregation) => Promise<GroupRuns[]>,
): Aggregator {
  return async (aggregation) => {
    if (!aggregation.withRuns) return aggregate(aggregation);
    // An answer so far would show no runs where they are yet to be read.
    const rows = await aggregate({ ...aggregation, withRuns: undefined, onPartial: undefined });
    return pairUp(rows, await addUpRuns(aggregation), (totals, found) =>
      Object.assign(totals ?? sumOfTotals([], found!.bucket, found!.group), { runs: found?.runs }),
    );
  };
}
