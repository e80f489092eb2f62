import { expect, test } from "vitest";
import { caveatsOf, sampleText, withCompanions } from "./companions";

test("a metric is fetched with its sample count and what it leaves out", () => {
  expect(withCompanions(["ttft_ms_p95"])).toEqual(["requests", "timeouts", "ttft_ms_count", "ttft_ms_p95"]);
  expect(withCompanions(["cache_savings_usd"])).toContain("unpriced_requests");
});

test.each([
  ["cost_usd", { unpriced_requests: 3 }, ["3 unpriced"]],
  ["cost_usd", { unpriced_requests: 0 }, []],
  ["cache_hit_ratio", { cache_coverage: 0.8 }, ["80.0% coverage"]],
  ["cache_hit_ratio", { cache_coverage: 1 }, []],
  ["ttft_ms_p50", { timeouts: 1 }, ["1 timeout"]],
  ["call_ttft_ms_p95", { failed_calls: 2, call_ttft_ms_count: 5 }, ["2 failed"]],
  ["call_ttft_ms_p95", { failed_calls: 2, call_ttft_ms_count: 0 }, []],
  ["duration_ms_p50", { timeouts: 1 }, []],
] as const)("%s with %j says %j", (metric, row, texts) => {
  expect(caveatsOf(metric, row).map(({ text }) => text)).toEqual(texts);
});

test.each([
  ["ttft_ms_p95", { ttft_ms_count: 3 }, undefined, "Over 3 attempts"],
  ["failure_rate", { requests: 3 }, { kind: { in: ["tool"] } }, "Over 3 tool calls"],
  ["failure_rate", { requests: 3 }, { kind: ["llm", "step"] }, "Over 3 rows"],
  ["call_ttft_ms_p95", { call_ttft_ms_count: 1 }, undefined, "Over 1 call"],
  ["call_failure_rate", { calls: 2, requests: 5 }, undefined, "Over 2 calls"],
  ["run_turns_avg", { run_turns_count: 4 }, undefined, "Over 4 runs"],
  ["users", { requests: 5 }, undefined, "Over 5 attempts"],
])("the sample of %s is named for what it counts", (metric, row, filters, text) => {
  expect(sampleText(metric, row, filters)).toBe(text);
});
