import { expect, test } from "vitest";
import { langfuseObservation, NOON, PROMPT, rowOf } from "./testing/records";

const CALL = {
  id: "obs-1",
  trace_id: "trace-1",
  parent_id: "obs-0",
  kind: "llm",
  timestamp: NOON,
  model: "gpt-4o",
  input_tokens: 1600,
  cached_input_tokens: 600,
  output_tokens: 100,
  reasoning_tokens: 20,
  ttft_ms: 250,
  duration_ms: 1500,
  reported_cost_usd: 0.003,
  status: "ok",
};

test("a generation's buckets add up to its input and output", () => {
  expect(rowOf(langfuseObservation())).toMatchObject({
    ...CALL,
    tenant: "acme",
    environment: "production",
    user_id: "u-17",
    session_id: "s-4",
    prompt_name: "letter",
    prompt_version: "12",
    max_output_tokens: 512,
    metadata: null,
  });
});

test("the blob export's names, zoneless times and quoted counts give the same call", () => {
  const record = {
    id: "obs-1",
    trace_id: "trace-1",
    parent_observation_id: "obs-0",
    type: "GENERATION",
    start_time: "2025-06-01 12:00:00.000000",
    completion_start_time: "2025-06-01 12:00:00.250000",
    end_time: "2025-06-01 12:00:01.500000",
    provided_model_name: "gpt-4o",
    environment: "default",
    user_id: "",
    usage_details: { input: "1000", input_cached_tokens: "600", output: "80", output_reasoning_tokens: "20" },
    total_cost: 0.003,
  };
  expect(rowOf(record)).toMatchObject({ ...CALL, environment: null, user_id: null });
});

test("cells that are each written as JSON give the same call", () => {
  const cells = Object.entries(langfuseObservation()).map(([name, value]) => [name, JSON.stringify(value)]);
  expect(rowOf(Object.fromEntries(cells))).toMatchObject(CALL);
});

test.each([
  ["in milliseconds", { latency: 1500, timeToFirstToken: -250 }],
  [
    "in milliseconds, with no time of the first token",
    { latency: 1500, timeToFirstToken: 250, completionStartTime: null },
  ],
  ["in seconds, with no other times", { completionStartTime: null, endTime: null }],
  ["beside times that were cut to minutes", { startTime: "2025-06-01 12:00", endTime: "2025-06-01 12:00" }],
])("a latency %s is read", (_, fields) => {
  expect(rowOf(langfuseObservation(fields))).toMatchObject({ ttft_ms: 250, duration_ms: 1500 });
});

test.each([
  [
    {
      usageDetails: {
        input: 10,
        cache_read_input_tokens: 900,
        cache_creation_input_tokens: 90,
        output: 5,
        total: 1005,
      },
    },
    1000,
    5,
  ],
  [{ usageDetails: { input: 1000, input_cache_read: 900, output: 5, total: 1005 } }, 1000, 5],
  [{ usageDetails: { prompt_tokens: 1000, completion_tokens: 5 } }, 1000, 5],
  [{ usageDetails: undefined, usage: { input: 1000, output: 5, unit: "TOKENS" } }, 1000, 5],
  [{ usageDetails: undefined, usage: { input: 1000, output: 5, unit: "CHARACTERS" } }, null, null],
  [{ usageDetails: {}, promptTokens: 0, completionTokens: 0 }, null, null],
  [{ type: "EMBEDDING", usageDetails: { input: 8, total: 8 } }, 8, 0],
])("the usage %j is %s in and %s out", (fields, input_tokens, output_tokens) => {
  expect(rowOf(langfuseObservation(fields))).toMatchObject({ input_tokens, output_tokens });
});

test("a cost of 0 and an email address are unknown", () => {
  const record = langfuseObservation({ costDetails: {}, totalCost: 0, userId: "someone@example.com" });
  expect(rowOf(record)).toMatchObject({ reported_cost_usd: null, user_id: null });
});

test("a 429 has its class, and neither its echo of the prompt nor a guessed cost", () => {
  const statusMessage = `Error code: 429 - Rate limit reached on tokens per min (TPM) for: ${PROMPT}`;
  const record = langfuseObservation({
    level: "ERROR",
    statusMessage,
    completionStartTime: null,
    timeToFirstToken: null,
  });
  expect(rowOf(record)).toMatchObject({
    status: "rate_limited",
    http_status: 429,
    limit_class: "token_rate",
    input_tokens: null,
    reported_cost_usd: null,
  });
});

test("only generations are calls", () => {
  const spent = { input_tokens: null, model: null, duration_ms: 1500 };
  expect(rowOf(langfuseObservation({ type: "AGENT" }))).toMatchObject({
    ...spent,
    kind: "step",
    reported_cost_usd: null,
  });
  expect(rowOf(langfuseObservation({ type: "TOOL" }))).toMatchObject({
    ...spent,
    kind: "tool",
    reported_cost_usd: 0.003,
  });
  expect(rowOf(langfuseObservation({ type: "SPAN", level: "ERROR" }))).toMatchObject({ kind: "step", status: "error" });
  expect(rowOf(langfuseObservation({ type: "EVENT" }))).toBeNull();
});
