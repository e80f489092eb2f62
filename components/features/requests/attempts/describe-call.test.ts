import { expect, test } from "vitest";
import { apiRow } from "../testing/api-row";
import { describeCall } from "./describe-call";

const refused = apiRow({ status: "rate_limited", duration_ms: 100 });

test("a recovered call's times run from its earliest attempt, in any order", () => {
  const last = apiRow({ retry_count: 2, at: 3000, ttft_ms: 400, duration_ms: 2000 });
  expect(describeCall([last, refused])).toEqual({
    outcome: "The call recovered on attempt 3.",
    wait: "It took 3.40 s to its first token and 5.00 s in all. Earlier attempts and back-off took 3.00 s of that.",
  });
});

test.each([
  [{ status: "error", ttft_ms: 400 }, "failed", "Earlier attempts and back-off took 1.00 s."],
  [{ status: "partial", ttft_ms: 400 }, "failed", "It took 1.40 s to its first token. "],
  [{ status: "cancelled", duration_ms: 500 }, "was cancelled", "It took 1.50 s in all. "],
  [{ streaming: false, ttft_ms: 500, duration_ms: 500 }, "recovered", "It took 1.50 s in all. "],
] as const)("a last attempt of %j claims only what it measured", (fields, ending, start) => {
  const call = describeCall([refused, apiRow({ retry_count: 1, at: 1000, ...fields })]);
  expect(call?.outcome).toBe(`The call ${ending} on attempt 2.`);
  expect(call?.wait.slice(0, start.length)).toBe(start);
});

test("a lone attempt is not described twice", () => {
  expect(describeCall([apiRow({ retry_count: 1 })])).toBeNull();
});
