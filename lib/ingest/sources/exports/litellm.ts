import { isRecord, parseIfJson } from "@/lib/trace/values";
import type { Warn } from "@/lib/trace/warnings";
import type { PayloadFields } from "../litellm/fields";
import { payloadRow } from "../litellm/payload";
import type { CallFormat, ExportRecord } from "./format";
import {
  flagOf,
  fractionOf,
  hasValues,
  joinRow,
  type Lookup,
  lookupIn,
  objectIn,
  type Row,
  startOf,
  textOf,
  timeOf,
  wholeOf,
} from "./values";

/** The `metadata.source` of these rows, by which they are told from the same calls as LiteLLM's logger sent them. */
export const SPEND_LOG_SOURCE = "litellm-spend-log";

/** What LiteLLM makes up for a request that names no session. */
const RANDOM_UUID = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/;

/** The payload that LiteLLM's logger would have sent for the same call, as far as the table keeps it. */
function toPayload(get: Lookup): PayloadFields {
  const metadata = objectIn(get("metadata"));
  const request = objectIn(get("proxy_server_request"));
  const status = textOf(get("status") ?? metadata.status);
  const start = startOf(get("startTime"), "startTime");
  const [end = NaN, firstChunk = NaN] = [timeOf(get("endTime")), timeOf(get("completionStartTime"))];
  const session = textOf(get("session_id"));
  const tags = parseIfJson(get("request_tags"));
  const counts = {
    prompt_tokens: wholeOf(get("prompt_tokens"), "input_tokens"),
    completion_tokens: wholeOf(get("completion_tokens"), "output_tokens"),
  };
  const details = metadata.additional_usage_values;
  return {
    ...counts,
    id: textOf(get("request_id")),
    litellm_call_id: get("litellm_call_id") ?? metadata.litellm_call_id,
    call_type: get("call_type"),
    status,
    startTime: start / 1000,
    // A failure's row is given the time at which it is written as both its start and its end.
    endTime: end - start > (status === "failure" ? 1 : 0) ? end / 1000 : undefined,
    completionStartTime: firstChunk / 1000,
    stream: request.stream ?? (firstChunk > start && firstChunk < end ? true : undefined),
    cache_hit: flagOf(get("cache_hit"), "cache_hit"),
    model: get("model"),
    model_group: get("model_group"),
    model_id: get("model_id"),
    custom_llm_provider: get("custom_llm_provider"),
    response_cost: fractionOf(get("spend"), "cost_usd"),
    usage: isRecord(details) ? { ...details, ...counts } : undefined,
    trace_id: session,
    session_id: session && !RANDOM_UUID.test(session) ? session : undefined,
    end_user: get("end_user"),
    request_tags: Array.isArray(tags) ? tags.filter((tag) => !String(tag).includes("@")) : undefined,
    metadata: { team_id: get("team_id"), ...metadata },
    error_information: metadata.error_information,
    hidden_params: {
      batch_models: metadata.batch_models,
      additional_headers: { "x-litellm-attempted-retries": metadata.attempted_retries ?? null },
    },
    // These are read for the finish reason and the output's cap, and to take their echoes out of an error.
    model_parameters: request,
    messages: [parseIfJson(get("messages")), request.messages],
    response: objectIn(get("response")),
  };
}

function readSpendLog(record: ExportRecord, warn: Warn): Row {
  const payload = toPayload(lookupIn(record));
  const context = { now: Date.now(), clock: (wallTime: number) => wallTime, warn: () => undefined };
  const { headers, streaming, ...row } = payloadRow(payload, context);
  return joinRow(warn, row, {
    // The table has no such column, so only a first chunk or the stored request tells.
    streaming: payload.stream === undefined ? undefined : streaming,
    metadata: { ...objectIn(row.metadata), end_user: undefined, source: SPEND_LOG_SOURCE },
  });
}

export const litellm: CallFormat = {
  name: "LiteLLM's spend logs",
  envelopes: ["data"],
  recognises: (record) =>
    hasValues(record, "request_id", "startTime", "spend", [
      "call_type",
      "api_key",
      "model_group",
      "custom_llm_provider",
    ]),
  createReader: (warn) => (record) => readSpendLog(record, warn),
};
