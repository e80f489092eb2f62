import { expect, test } from "vitest";
import { bedrockEntry, NOON, PROMPT, rowOf } from "./testing/records";

test("a Converse call has the cache in its input, and its profile's name as the model", () => {
  const row = rowOf(bedrockEntry());
  expect(row).toMatchObject({
    id: "5d1c0a52-7b1e-4c56-9a40-1f6f0c9be001",
    provider_request_id: "5d1c0a52-7b1e-4c56-9a40-1f6f0c9be001",
    timestamp: NOON,
    provider: "bedrock",
    provider_account: "012345678901",
    region: "us-east-1",
    model: "us.anthropic.claude-sonnet-4-20250514-v1:0",
    tenant: "acme",
    user_id: "u-17",
    input_tokens: 1800,
    cached_input_tokens: 600,
    cache_write_tokens: 200,
    output_tokens: 512,
    max_output_tokens: 512,
    finish_reason: "length",
    streaming: false,
    duration_ms: 1500,
    ttft_ms: null,
    status: "ok",
  });
  expect(row?.metadata).toEqual({ operation: "Converse", inference_region: "us-west-2", iam_role: "Support" });
});

test("a stream's events give its timings, its cache, and the model behind an application's profile", () => {
  const modelId = "arn:aws:bedrock:us-east-1:012345678901:application-inference-profile/a1b2";
  const usage = {
    input_tokens: 10,
    cache_read_input_tokens: 900,
    cache_creation_input_tokens: 90,
    cache_creation: { ephemeral_1h_input_tokens: 90 },
    output_tokens: 1,
  };
  const outputBodyJson = [
    { type: "message_start", message: { model: "claude-sonnet-4-20250514", stop_reason: null, usage } },
    { type: "content_block_delta", delta: { text: "Dear Wanda" } },
    { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 40 } },
    { type: "message_stop", "amazon-bedrock-invocationMetrics": { invocationLatency: 900, firstByteLatency: 300 } },
  ];
  const entry = bedrockEntry({
    modelId,
    operation: "InvokeModelWithResponseStream",
    input: { inputBodyJson: { prompt: PROMPT, max_tokens: 64 }, inputTokenCount: 10 },
    output: { outputBodyJson, outputTokenCount: 40 },
  });
  expect(rowOf(entry)).toMatchObject({
    model: modelId,
    model_version: "claude-sonnet-4-20250514",
    input_tokens: 1000,
    cached_input_tokens: 900,
    cache_write_1h_tokens: 90,
    output_tokens: 40,
    finish_reason: "tool_calls",
    streaming: true,
    ttft_ms: 300,
    duration_ms: 900,
  });
});

test("an entry without bodies has its counts, and no timing or cache", () => {
  const entry = bedrockEntry({ input: { inputTokenCount: 7 }, output: { outputTokenCount: 3 } });
  expect(rowOf(entry)).toMatchObject({
    input_tokens: 7,
    output_tokens: 3,
    cached_input_tokens: null,
    duration_ms: null,
  });
});

test("an embedding has no output", () => {
  const entry = bedrockEntry({ modelId: "amazon.titan-embed-text-v2:0", input: { inputTokenCount: 7 }, output: {} });
  expect(rowOf(entry)).toMatchObject({ input_tokens: 7, output_tokens: 0 });
});

test.each([
  ["ThrottlingException", { status: "rate_limited", http_status: 429 }],
  ["AccessDeniedException", { status: "error", error_type: "auth" }],
  ["SomethingNewException", { status: "error", http_status: null }],
])("%s is a failure without counts", (errorCode, outcome) => {
  const entry = bedrockEntry({ errorCode, input: { inputTokenCount: 0 }, output: undefined });
  expect(rowOf(entry)).toMatchObject({ ...outcome, input_tokens: null, output_tokens: null });
});

test("an error after output is partial", () => {
  const entry = bedrockEntry({ operation: "ConverseStream", errorCode: "ModelStreamErrorException" });
  expect(rowOf(entry)).toMatchObject({ status: "partial", delivered_tokens: 512, output_tokens: null });
});

test("CloudWatch's events give the same row, its test message none, and one that was cut short an error", () => {
  const message = JSON.stringify(bedrockEntry());
  const { received_at, ...row } = rowOf(bedrockEntry())!;
  expect(rowOf({ timestamp: NOON + 9000, message })).toMatchObject(row);
  expect(rowOf({ "@timestamp": "2025-06-01 12:00:09.000", "@message": bedrockEntry() })).toMatchObject(row);
  expect(rowOf({ message: "Permissions are correctly set for Amazon Bedrock logs." }, { message })).toBeNull();
  expect(() => rowOf({ message: message.slice(0, 200) }, { message })).toThrow("not whole JSON");
});
