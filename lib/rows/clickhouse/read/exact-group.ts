import type { GroupTotals, Needs } from "@/lib/query/aggregation";
import type { TailNeeds } from "@/lib/query/formula";
import type { Distribution } from "@/lib/query/measures";
import { type DistinctSet, NO_VALUES, sizeOfSet } from "../../distinct-set";

/** Some values or bins, in order, and how many rows have each. */
export type Counts = [keys: number[], counts: number[]];

/** A group that holds its rows' values, and not a sketch of them. The sums, counts and sets are in the order of `needs`. */
export function exactGroup(
  place: Pick<GroupTotals, "bucket" | "group">,
  { measures, distributions, distinct = [], thresholds = [] }: Needs & TailNeeds,
  sums: number[],
  counted: Counts[],
  sets: DistinctSet[],
): GroupTotals {
  const countsOf = (field: Distribution): Counts => counted[distributions.indexOf(field)] ?? [[], []];

  function sumOverRows(field: Distribution, term: (value: number) => number): number {
    const [values, counts] = countsOf(field);
    return values.reduce((sum, value, at) => sum + counts[at]! * term(value), 0);
  }

  return {
    ...place,
    total: (measure) => sums[measures.indexOf(measure)] ?? 0,
    percentile(field, percent) {
      const [values, counts] = countsOf(field);
      // By nearest rank.
      let left = Math.ceil((sumOverRows(field, () => 1) * percent) / 100);
      return values.find((_, at) => (left -= counts[at]!) <= 0) ?? null;
    },
    tail: (field) => thresholds.map((threshold) => sumOverRows(field, (value) => Number(value >= threshold))),
    distinct: (field) => sizeOfSet(sets[distinct.indexOf(field)] ?? NO_VALUES),
    logSums: (field) => [sumOverRows(field, Math.log1p), sumOverRows(field, (value) => Math.log1p(value) ** 2)],
  };
}
