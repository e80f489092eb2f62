import { expect, test } from "vitest";
import { Random } from "@/lib/base/random";
import { sumOfTotals } from "./aggregation";
import { rankingOf } from "./ranking";

test.each([1, 7, 150, 400])("the best %i groups come first, ties by name, and no group is lost", (limit) => {
  const random = new Random(limit, 0);
  const counted = Array.from({ length: 300 }, () => ({ name: random.hex(12), requests: random.integer(1, 20) }));
  const groups = counted.map(({ name, requests }) => ({ ...sumOfTotals([], 0, [name]), total: () => requests }));
  const ranked = rankingOf("-requests", ["user_id"])
    .sort(groups, limit)
    .map(({ group }) => group![0]);
  const expected = counted
    .sort((a, b) => b.requests - a.requests || (a.name < b.name ? -1 : 1))
    .map(({ name }) => name);
  expect(ranked.slice(0, limit)).toEqual(expected.slice(0, limit));
  expect(ranked.toSorted()).toEqual(expected.toSorted());
});
