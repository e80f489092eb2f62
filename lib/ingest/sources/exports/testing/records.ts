// One record of each program's export, as its maker writes it, and ways to read and to save them.
import { createNormaliser } from "@/lib/trace/normalise";
import type { TraceRow } from "@/lib/trace/row";
import type { ExportRecord } from "../format";
import { createFormatReader, recogniseFormat } from "../recognise";

export const PROMPT = "Draft a letter to Wanda about the overdue invoice";
/** Every record below has some of these, and no row may. */
export const PRIVATE = /Wanda|example\.com|203\.0\.113|feedface/;
export const NOON = Date.UTC(2025, 5, 1, 12);

const messages = [{ role: "user", content: PROMPT }];

export const bedrockEntry = (fields: ExportRecord = {}): ExportRecord => ({
  schemaType: "ModelInvocationLog",
  schemaVersion: "1.0",
  timestamp: "2025-06-01T12:00:00Z",
  accountId: "012345678901",
  identity: { arn: "arn:aws:sts::012345678901:assumed-role/Support/someone@example.com" },
  region: "us-east-1",
  inferenceRegion: "us-west-2",
  requestId: "5d1c0a52-7b1e-4c56-9a40-1f6f0c9be001",
  operation: "Converse",
  modelId: "arn:aws:bedrock:us-east-1:012345678901:inference-profile/us.anthropic.claude-sonnet-4-20250514-v1:0",
  requestMetadata: { tenant: "acme", userId: "u-17", note: PROMPT },
  input: {
    inputBodyJson: { messages, inferenceConfig: { maxTokens: 512 } },
    inputTokenCount: 1000,
    cacheReadInputTokenCount: 600,
    cacheWriteInputTokenCount: 200,
  },
  output: {
    outputBodyJson: {
      output: { message: { role: "assistant", content: [{ text: "Dear Wanda" }] } },
      stopReason: "max_tokens",
      metrics: { latencyMs: 1500 },
      usage: {
        inputTokens: 1000,
        outputTokens: 512,
        cacheReadInputTokens: 600,
        cacheWriteInputTokens: 200,
        totalTokens: 2312,
      },
    },
    outputTokenCount: 512,
  },
  ...fields,
});

export const langfuseObservation = (fields: ExportRecord = {}): ExportRecord => ({
  id: "obs-1",
  traceId: "trace-1",
  parentObservationId: "obs-0",
  type: "GENERATION",
  name: "answer",
  level: "DEFAULT",
  environment: "production",
  startTime: "2025-06-01T12:00:00.000Z",
  completionStartTime: "2025-06-01T12:00:00.250Z",
  endTime: "2025-06-01T12:00:01.500Z",
  latency: 1.5,
  timeToFirstToken: 0.25,
  model: "gpt-4o",
  modelParameters: { max_tokens: 512 },
  input: messages,
  output: "Dear Wanda",
  metadata: { tenant_id: "acme", email: "someone@example.com" },
  usageDetails: { input: 1000, input_cached_tokens: 600, output: 80, output_reasoning_tokens: 20, total: 1700 },
  costDetails: { input: 0.002, output: 0.001, total: 0.003 },
  promptName: "letter",
  promptVersion: 12,
  userId: "u-17",
  sessionId: "s-4",
  ...fields,
});

export const spendLog = (fields: ExportRecord = {}): ExportRecord => ({
  request_id: "chatcmpl-1",
  call_type: "acompletion",
  api_key: "feedface",
  spend: 0.003,
  total_tokens: 1700,
  prompt_tokens: 1600,
  completion_tokens: 100,
  startTime: "2025-06-01 12:00:00",
  completionStartTime: "2025-06-01 12:00:00.25",
  endTime: "2025-06-01 12:00:01.5",
  model: "openai/gpt-4o",
  model_group: "chat",
  custom_llm_provider: "openai",
  user: "owner@example.com",
  metadata: {
    user_api_key: "feedface",
    user_api_key_alias: "owner@example.com",
    user_api_key_team_alias: "acme",
    requester_ip_address: "203.0.113.9",
    additional_usage_values: { prompt_tokens_details: { cached_tokens: 600 } },
  },
  cache_hit: "None",
  request_tags: ["environment:production", "by:owner@example.com"],
  team_id: "t-1",
  end_user: "u-17",
  requester_ip_address: "203.0.113.9",
  messages,
  response: {},
  session_id: "7c0e3f0a-52b1-4d0e-8a55-3b9d1c2e4f60",
  status: "success",
  ...fields,
});

/** A line of the CSV export. */
export const openRouterLine = (fields: ExportRecord = {}): ExportRecord => ({
  generation_id: "gen-1748779200-a",
  created_at: "2025-06-01 12:00:00.000",
  cost_total: "0.003",
  cost_cache: "-0.0007",
  byok_usage_inference: "0",
  tokens_prompt: "1600",
  tokens_completion: "100",
  tokens_reasoning: "20",
  tokens_cached: "600",
  model_permaslug: "openai/gpt-4o",
  provider_name: "Azure",
  cancelled: "false",
  streamed: "true",
  user: "u-17",
  finish_reason_normalized: "stop",
  generation_time_ms: "1500",
  time_to_first_token_ms: "250",
  api_key_name: "sk-or-v1-feedface",
  ...fields,
});

export const heliconeRequest = (fields: ExportRecord = {}): ExportRecord => ({
  request_id: "req-1",
  response_id: "res-1",
  request_created_at: "2025-06-01 12:00:00.000",
  response_status: 200,
  request_body: { messages, stream: true, max_tokens: 512 },
  response_body: { helicone_message: "fetching body from signed_url..." },
  request_user_id: "u-17",
  request_properties: { "Helicone-Session-Id": "s-4", Environment: "production", Customer: "someone@example.com" },
  provider: "OPENAI",
  request_model: "gpt-4o",
  delay_ms: 1500,
  time_to_first_token: "250",
  prompt_tokens: "1000",
  prompt_cache_read_tokens: "600",
  prompt_cache_write_tokens: "0",
  completion_tokens: "80",
  reasoning_tokens: "20",
  cost: 0.003,
  cache_reference_id: "00000000-0000-0000-0000-000000000000",
  signed_body_url: "https://bodies.example.com/1?signature=feedface",
  ...fields,
});

/** The row that a record would be stored as, under a zone that no export is written in. Null if it is skipped. */
export function rowOf(record: ExportRecord, recognisedBy = record): TraceRow | null {
  const format = recogniseFormat([{ value: recognisedBy }]);
  if (!format) throw new Error("The record was not recognised.");
  const read = createFormatReader(format, () => {})({ value: record });
  if (read === null) return null;
  if ("problem" in read) throw new Error(read.problem);
  const sent = JSON.stringify(read.value);
  if (PRIVATE.test(sent)) throw new Error(`Something private would be sent: ${sent}`);
  const normaliser = createNormaliser({ now: Date.now(), timezone: "Asia/Kolkata", keepErrorBodies: true });
  const normalised = normaliser.normalise(JSON.parse(sent));
  if ("message" in normalised) throw new Error(normalised.message);
  return normalised.row;
}

export function asCsv(records: ExportRecord[], delimiter = ","): string {
  const names = [...new Set(records.flatMap(Object.keys))];
  const cell = (value: unknown): string =>
    value == null
      ? ""
      : `"${(typeof value === "object" ? JSON.stringify(value) : String(value)).replaceAll('"', '""')}"`;
  const lines = records.map((record) => names.map((name) => cell(record[name])).join(delimiter));
  return [names.join(delimiter), ...lines, ""].join("\n");
}
