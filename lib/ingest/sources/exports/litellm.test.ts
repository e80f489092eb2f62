import { expect, test } from "vitest";
import { NOON, PROMPT, rowOf, spendLog } from "./testing/records";

test("a row of the table is the call that the logger would send", () => {
  expect(rowOf(spendLog())).toMatchObject({
    id: "chatcmpl-1",
    timestamp: NOON,
    trace_id: "7c0e3f0a-52b1-4d0e-8a55-3b9d1c2e4f60",
    session_id: null,
    user_id: "u-17",
    tenant: "acme",
    environment: "production",
    provider: "openai",
    model: "gpt-4o",
    input_tokens: 1600,
    cached_input_tokens: 600,
    output_tokens: 100,
    streaming: true,
    ttft_ms: 250,
    duration_ms: 1500,
    reported_cost_usd: 0.003,
    status: "ok",
  });
});

test.each([
  [{ completionStartTime: "2025-06-01 12:00:01.5" }, { ttft_ms: null, streaming: null }],
  [{ startTime: "2025-06-01T14:00:00+02:00" }, { timestamp: NOON, duration_ms: 1500 }],
  [{ session_id: "chat-4" }, { session_id: "chat-4" }],
  [{ end_user: "someone@example.com" }, { user_id: null }],
  [{ end_user: "203.0.113.9" }, { user_id: null }],
  [{ spend: 0 }, { reported_cost_usd: null }],
  [{ metadata: '{"attempted_retries": 2}' }, { retry_count: 2, tenant: "t-1" }],
  [{ cache_hit: "True" }, { kind: "step", name: "litellm_cache_hit", input_tokens: null, reported_cost_usd: 0 }],
])("%j gives %j", (fields, row) => {
  expect(rowOf(spendLog(fields))).toMatchObject(row);
});

test("a failure has its limit, and no counts, duration or echo", () => {
  const error_information = {
    error_code: "429",
    error_class: "RateLimitError",
    error_message: `Rate limit reached on requests per min (RPM) for: ${PROMPT}`,
    traceback: PROMPT,
  };
  const zeros = { spend: 0, prompt_tokens: 0, completion_tokens: 0, endTime: "2025-06-01 12:00:00.001" };
  const record = spendLog({ ...zeros, call_type: "", status: "failure", metadata: { error_information } });
  expect(rowOf(record)).toMatchObject({
    kind: "llm",
    status: "rate_limited",
    limit_class: "request_rate",
    input_tokens: null,
    duration_ms: null,
    reported_cost_usd: null,
  });
});
