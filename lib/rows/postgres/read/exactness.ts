// Which questions get exact percentiles, where the rest get a sketch's. Every store follows it, so that their figures agree.
import type { Aggregation } from "@/lib/query/aggregation";
import { shortestGrain } from "../rollups/plan";

/** So few rows cost no more to read than the rollups do. */
export const FEW_ROWS = 1000;

const bucketLength = ({ range, buckets }: Aggregation): number =>
  Math.min(range.to - range.from, buckets ? (buckets.end - buckets.starts[0]!) / buckets.starts.length : Infinity);

/** Such a question is exact up to a slice's work. It does not ask which rollups a day happens to keep: that must change no figure. */
export const isBeyondRollups = (aggregation: Aggregation): boolean =>
  shortestGrain(aggregation) > bucketLength(aggregation);
