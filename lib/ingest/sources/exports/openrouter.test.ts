import { expect, test } from "vitest";
import { openRouter } from "./openrouter";
import { NOON, openRouterLine, rowOf } from "./testing/records";

const CALL = {
  id: "gen-1748779200-a",
  timestamp: NOON,
  provider: "openrouter",
  model: "openai/gpt-4o",
  user_id: "u-17",
  input_tokens: 1600,
  cached_input_tokens: 600,
  output_tokens: 100,
  reasoning_tokens: 20,
  streaming: true,
  ttft_ms: 250,
  duration_ms: 1500,
  reported_cost_usd: 0.003,
  finish_reason: "stop",
  status: "ok",
  metadata: { upstream_provider: "Azure" },
};

const generation = (fields = {}) => ({
  data: {
    id: "gen-1748779200-a",
    upstream_id: "chatcmpl-1",
    created_at: "2025-06-01T12:00:00.000123+00:00",
    model: "openai/gpt-4o",
    provider_name: "Azure",
    external_user: "u-17",
    origin: "https://app.example.com/",
    streamed: true,
    latency: 250,
    generation_time: 1500,
    tokens_prompt: 1543,
    tokens_completion: 71,
    native_tokens_prompt: 1600,
    native_tokens_completion: 100,
    native_tokens_cached: 600,
    native_tokens_reasoning: 20,
    finish_reason: "stop",
    total_cost: 0.003,
    upstream_inference_cost: 0.003,
    is_byok: false,
    ...fields,
  },
});

test("the export's line and the API's native counts give the same call", () => {
  expect(rowOf(openRouterLine())).toMatchObject(CALL);
  expect(rowOf(generation())).toMatchObject({ ...CALL, provider_request_id: "chatcmpl-1" });
});

test("a line as a German spreadsheet saves it gives the same call", () => {
  const saved = {
    created_at: "45809,5",
    cost_total: "0,003",
    tokens_prompt: "1.600",
    streamed: "WAHR",
    cancelled: "FALSCH",
  };
  expect(rowOf(openRouterLine(saved))).toMatchObject(CALL);
});

test("with the caller's own key, the cost is the fee and the provider's charge, or else unknown", () => {
  expect(rowOf(openRouterLine({ cost_total: "0.25", byok_usage_inference: "5" }))?.reported_cost_usd).toBe(5.25);
  expect(rowOf(generation({ is_byok: true, total_cost: 0.25, upstream_inference_cost: 5 }))?.reported_cost_usd).toBe(
    5.25,
  );
  expect(
    rowOf(generation({ is_byok: true, total_cost: 0, upstream_inference_cost: null }))?.reported_cost_usd,
  ).toBeNull();
});

const NO_OUTPUT = { native_tokens_prompt: 0, native_tokens_completion: 0, finish_reason: null };

test.each([
  [{ total_cost: 0 }, { reported_cost_usd: 0 }],
  [{ streamed: false }, { ttft_ms: null, duration_ms: 1500 }],
  [{ generation_time: 100 }, { ttft_ms: 250, duration_ms: 350 }],
  [{ cancelled: true }, { status: "cancelled", output_tokens: 100 }],
  [{ finish_reason: "error" }, { status: "partial" }],
  [{ provider_responses: [{ status: 429 }, { status: 200 }] }, { status: "ok" }],
  [
    { ...NO_OUTPUT, provider_responses: [{ status: 429 }] },
    { status: "rate_limited", input_tokens: null },
  ],
  [{ response_cache_source_id: "gen-0" }, { kind: "step", input_tokens: null }],
])("%j gives %j", (fields, row) => {
  expect(rowOf(generation(fields))).toMatchObject(row);
});

test.each([
  [{ tokens_prompt: "Dear Wanda" }, "The record's value for input_tokens is not a number."],
  [{ created_at: "01/06/2025 12:00" }, "is ambiguous"],
  [{ created_at: undefined }, "The record has no created_at."],
])("%j is rejected", (fields, message) => {
  expect(() => rowOf(openRouterLine(fields), openRouterLine())).toThrow(message);
});

test("a count that a spreadsheet wrote as 12.000 is not taken for twelve", () => {
  const read = (tokens_prompt) => openRouter.createReader(() => {})({ created_at: NOON, tokens_prompt });
  expect(["12.001", "12,000", "12.0"].map((count) => read(count).input_tokens)).toEqual([12_001, 12_000, 12]);
  expect(() => read("12.000")).toThrow();
});
