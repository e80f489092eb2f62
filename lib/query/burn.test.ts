import { expect, test } from "vitest";
import { budgetLeft, burnRate, judgeBurn, worstBurn } from "./burn";

/** Each span is [bad, all], and holds the one before it unless it is given. */
function verdict(spans, target = 0.99) {
  let last = [0, 0];
  const counts = ["5m", "30m", "1h", "6h", "3d"].map((span) => {
    const [bad, all] = (last = spans[span] ?? last);
    return [span, { bad, good: all - bad }];
  });
  const burn = worstBurn(Object.fromEntries(counts), target);
  return burn && `${judgeBurn(burn)} ${burn.long}`;
}

test("a budget that is spent exactly is 0, and over no calls nothing is claimed", () => {
  for (const [target, good] of [
    [0.9, 9],
    [0.99, 99],
    [0.999, 999],
    [0.9999, 9999],
  ])
    expect([burnRate({ good, bad: 1 }, target), budgetLeft({ good, bad: 1 }, target)]).toEqual([1, 0]);
  expect(budgetLeft({ good: 97, bad: 3 }, 0.99)).toBe(-2);
  expect([burnRate({ good: 0, bad: 0 }, 0.99), budgetLeft({ good: 0, bad: 0 }, 0.99)]).toEqual([null, null]);
});

test.each([
  ["an outage", { "5m": [50, 100], "1h": [150, 1000], "3d": [150, 1e5] }, "breach 1h"],
  ["a steady burn", { "5m": [7, 100], "30m": [42, 600], "6h": [490, 7000], "3d": [490, 1e5] }, "breach 6h"],
  ["a slow leak", { "5m": [2, 100], "6h": [140, 7000], "3d": [2000, 1e5] }, "breach 3d"],
  ["a spike that the long spans absorb", { "5m": [50, 100], "1h": [50, 1000], "3d": [50, 1e5] }, "clear 1h"],
  ["an outage that is over", { "5m": [0, 100], "1h": [500, 1000], "3d": [500, 1e5] }, "clear 1h"],
  ["an outage, and then no calls", { "1h": [500, 1000], "3d": [500, 1e5] }, "unknown 1h"],
  ["an outage, and then no calls for hours", { "6h": [50, 5000], "3d": [50, 1e5] }, null],
  ["a burn of exactly the budget", { "5m": [10, 1000] }, "between 3d"],
  ["one bad call of a handful", { "5m": [1, 3] }, "between 1h"],
  ["one bad call of a handful after an outage", { "5m": [1, 3], "3d": [900, 1000] }, "between 1h"],
  ["five calls that all failed", { "5m": [5, 5] }, "breach 1h"],
  ["no calls", {}, null],
])("%s", (_, spans, expected) => expect(verdict(spans)).toBe(expected));
