import type { GroupTotals } from "./aggregation";

export type Place = Pick<GroupTotals, "bucket" | "group">;

export const placeKey = ({ bucket, group }: Place): string => JSON.stringify([bucket, group]);

/** Joins two reads by bucket and group. Either may lack a place that the other has. */
export function pairUp<First extends Place, Second extends Place>(
  firsts: First[],
  seconds: Second[],
  join: (first: First | undefined, second: Second | undefined) => GroupTotals,
): GroupTotals[] {
  const unpaired = new Map(seconds.map((second) => [placeKey(second), second]));
  const joined = firsts.map((first) => {
    if (unpaired.size === 0) return join(first, undefined);
    const key = placeKey(first);
    const both = join(first, unpaired.get(key));
    unpaired.delete(key);
    return both;
  });
  return [...joined, ...Array.from(unpaired.values(), (second) => join(undefined, second))];
}
