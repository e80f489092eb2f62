import { expect, test } from "vitest";
import { draftOf, readDraft } from "./draft";

test.each([0.07, 0.9, 0.999, 0.9995, 0.99999])(
  "an objective with the target %s is saved as it was opened",
  (target) => {
    const definition = { filters: { route: "/chat" }, good: { itl_ms: 12.5 }, target, window: "7d" };
    expect(readDraft(draftOf(definition))).toEqual({ definition });
  },
);

test("a percent sign and spaces are allowed", () => {
  const { definition } = readDraft({ ...draftOf({}), percent: " 99.9 % ", itl_ms: " " });
  expect(definition).toEqual({ filters: {}, good: {}, target: 0.999, window: "28d" });
});

test.each([
  ["percent", "target", ["", "0.99", "100", "99,9", "-5"]],
  ["days", "window", ["", "0", "1.5", "91"]],
  ["call_ttft_ms", "good.call_ttft_ms", ["0", "2 s", "2,000", "Infinity"]],
])("a bad %s is a fault of %s", (field, path, texts) => {
  for (const text of texts)
    expect(readDraft({ ...draftOf({}), [field]: text }), text).toEqual({ faults: [expect.objectContaining({ path })] });
});
