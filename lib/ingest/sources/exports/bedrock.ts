import { Rejection } from "@/lib/trace/rejection";
import { isRecord, parseIfJson } from "@/lib/trace/values";
import type { Warn } from "@/lib/trace/warnings";
import { outputCap } from "../output-cap";
import type { CallFormat, ExportRecord } from "./format";
import { joinRow, labelsIn, lookupIn, objectIn, type Row, startOf, textOf, wholeOf } from "./values";

const SCHEMA = "ModelInvocationLog";
/** An application's own inference profile has no model in its ARN, and stays whole. */
const MODEL_ARN = /^arn:aws[\w-]*:bedrock:[\w-]*:\d*:(?:inference-profile|foundation-model)\//;
/** What follows the role is the session's name, which is often an email address. */
const ROLE = /:assumed-role\/([^/]+)\//;
const STATUS_OF_ERROR = new Map([
  ["ValidationException", 400],
  ["ServiceQuotaExceededException", 400],
  ["AccessDeniedException", 403],
  ["ResourceNotFoundException", 404],
  ["ModelTimeoutException", 408],
  ["ModelErrorException", 424],
  ["ModelStreamErrorException", 424],
  ["ThrottlingException", 429],
  ["ModelNotReadyException", 429],
  ["InternalServerException", 500],
  ["ServiceUnavailableException", 503],
]);

/** CloudWatch holds the entry as the text of an event's message. */
function entryIn(record: ExportRecord): ExportRecord {
  if (record.schemaType === SCHEMA) return record;
  const message = record.message ?? record["@message"];
  return isRecord(message) || (typeof message === "string" && message.includes(SCHEMA)) ? objectIn(message) : {};
}

/** A reply's outer keys. A stream is logged as its events, and each may add to what the earlier ones said. */
function readReply(body: unknown): ExportRecord {
  const reply: ExportRecord = {};
  const usage: ExportRecord = {};
  for (const event of [parseIfJson(body)].flat().filter(isRecord)) {
    const choice: unknown = Array.isArray(event.choices) ? event.choices[0] : undefined;
    for (const part of [event, event.message, event.delta, event.messageStop, event.metadata, choice]) {
      if (!isRecord(part)) continue;
      for (const key of ["model", "metrics", "serviceTier"]) reply[key] = part[key] ?? reply[key];
      reply.invocation = part["amazon-bedrock-invocationMetrics"] ?? reply.invocation;
      reply.stop = part.stopReason ?? part.stop_reason ?? part.finish_reason ?? reply.stop;
      for (const [key, count] of Object.entries(objectIn(part.usage))) if (count !== null) usage[key] = count;
    }
  }
  return { ...reply, usage: Object.keys(usage).length > 0 ? usage : undefined };
}

function readTokens(entry: ExportRecord, reply: ExportRecord): Row {
  const get = lookupIn({ ...objectIn(reply.invocation), ...objectIn(entry.input), ...objectIn(entry.output) });
  const input = wholeOf(get("inputTokenCount"), "input_tokens");
  const output = wholeOf(get("outputTokenCount"), "output_tokens");
  const counts = {
    // Bedrock leaves the cache out of the input, unless it took its count from a reply in OpenAI's shape.
    [input === objectIn(reply.usage).prompt_tokens ? "input_tokens" : "uncached_input_tokens"]: input,
    cached_input_tokens: wholeOf(get("cacheReadInputTokenCount"), "cached_input_tokens"),
    cache_write_tokens: wholeOf(get("cacheWriteInputTokenCount"), "cache_write_tokens"),
  };
  if (textOf(entry.errorCode)) return output ? { ...counts, delivered_tokens: output } : {};
  const isEmbedding = input !== undefined && /embed/.test(String(entry.modelId));
  const seconds = get("outputVideoDurationSeconds");
  return {
    ...counts,
    output_tokens: output ?? (isEmbedding ? 0 : undefined),
    usage: reply.usage,
    billed_items: seconds === undefined ? undefined : { output_video_seconds: seconds },
  };
}

function readEntry(record: ExportRecord, warn: Warn): Row | null {
  const entry = entryIn(record);
  if (entry.schemaType !== SCHEMA) {
    if (!String(record.message ?? record["@message"]).includes(SCHEMA)) return null;
    throw new Rejection(null, "The event's message is not whole JSON. Export it again, or import the logs from S3.");
  }
  const request = objectIn(objectIn(entry.input).inputBodyJson);
  const config = objectIn(request.inferenceConfig);
  const reply = readReply(objectIn(entry.output).outputBodyJson);
  const { invocationLatency, firstByteLatency } = objectIn(reply.invocation);
  const tokens = readTokens(entry, reply);
  const [error, operation] = [textOf(entry.errorCode), textOf(entry.operation)];
  const streaming = operation?.includes("Stream");
  return joinRow(warn, labelsIn(objectIn(entry.requestMetadata)), tokens, {
    id: entry.requestId,
    provider_request_id: entry.requestId,
    timestamp: startOf(entry.timestamp, "timestamp"),
    provider: "bedrock",
    provider_account: textOf(entry.accountId),
    region: textOf(entry.region),
    model: textOf(entry.modelId)?.replace(MODEL_ARN, ""),
    model_version: textOf(reply.model),
    service_tier: textOf(objectIn(reply.serviceTier).type),
    streaming,
    max_output_tokens: outputCap(config.maxTokens ?? request.max_tokens ?? request.max_gen_len),
    finish_reason: textOf(reply.stop),
    ttft_ms: streaming ? firstByteLatency : undefined,
    duration_ms: invocationLatency ?? objectIn(reply.metrics).latencyMs,
    error,
    // A stream that broke off had already been answered with 200.
    http_status: error && !tokens.delivered_tokens ? STATUS_OF_ERROR.get(error) : undefined,
    metadata: {
      operation,
      inference_region: textOf(entry.inferenceRegion),
      iam_role: ROLE.exec(textOf(objectIn(entry.identity).arn) ?? "")?.[1],
    },
  });
}

export const bedrock: CallFormat = {
  name: "Bedrock's invocation logs",
  envelopes: ["events", "logEvents"],
  recognises: (record) => entryIn(record).schemaType === SCHEMA,
  createReader: (warn) => (record) => readEntry(record, warn),
};
