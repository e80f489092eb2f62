import { expect, test } from "vitest";
import { burnText } from "@/lib/query/objective-text";
import { allowanceText, attainedText, budgetText, lastingText, objectiveText } from "./wording";

test("an objective reads as a sentence", () => {
  const objective = { target: 0.999, window: "28d", filters: {}, good: {} };
  expect(objectiveText(objective)).toBe("99.9% of calls should succeed, over 28 days");
  expect(objectiveText({ ...objective, filters: { route: "/chat" }, good: { itl_ms: 50, call_ttft_ms: 2005 } })).toBe(
    "99.9% of calls should succeed, start answering within 2.005 s and stream at 50 ms a token or faster, " +
      "over 28 days · Route is /chat",
  );
});

test.each([
  [null, 0.99, "–"],
  [0, 0.99, "0%"],
  [1, 0.99, "100%"],
  [0.29, 0.99, "29.00%"],
  [0.989999, 0.99, "98.99%"],
  [0.9999999, 0.99, "99.99%"],
  [0.999949, 0.99995, "99.9949%"],
])("%s against %s reads %s", (attained, target, text) => expect(attainedText(attained, target)).toBe(text));

test("a budget that is exactly spent is neither overspent nor short of a call", () => {
  expect(budgetText(1 - 10 / ((1 - 0.9) * 100))).toBe("0%");
  expect(allowanceText({ good: 90, bad: 10 }, 0.9)).toBe("10 bad calls, of 10 allowed");
  expect(allowanceText({ good: 49, bad: 1 }, 0.99)).toBe("1 bad call, of 0 allowed");
  expect([null, -1.5].map(budgetText)).toEqual(["–", "−150.0%"]);
});

test("a burn rate is put as how long the budget would last", () => {
  expect([null, 0, 14.4].map(burnText)).toEqual(["–", "0×", "14.4×"]);
  expect([1, 14.4, 1000].map((rate) => lastingText(rate, "28d"))).toEqual(["28 days", "47 hours", "41 minutes"]);
});
