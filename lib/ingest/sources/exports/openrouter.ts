import { isRecord } from "@/lib/trace/values";
import type { Warn } from "@/lib/trace/warnings";
import type { CallFormat, ExportRecord } from "./format";
import {
  flagOf,
  fractionOf,
  hasValues,
  joinRow,
  type Lookup,
  lookupIn,
  type Row,
  startOf,
  textOf,
  wholeOf,
} from "./values";

/** The generation API answers with one record under `data`. */
const generationIn = (record: ExportRecord): ExportRecord => (isRecord(record.data) ? record.data : record);

function readTokens(get: Lookup): Row {
  // Beside the provider's own counts, which are billed, the API gives those of one common tokenizer.
  const prefix = get("native_tokens_prompt", "native_tokens_completion") === undefined ? "" : "native_";
  const input = wholeOf(get(`${prefix}tokens_prompt`), "input_tokens");
  const output = wholeOf(get(`${prefix}tokens_completion`), "output_tokens");
  if (!input && !output) return {};
  return {
    input_tokens: input,
    output_tokens: output ?? (get("api_type") === "embeddings" ? 0 : undefined),
    cached_input_tokens: wholeOf(get("native_tokens_cached", "tokens_cached"), "cached_input_tokens"),
    reasoning_tokens: wholeOf(get("native_tokens_reasoning", "tokens_reasoning"), "reasoning_tokens"),
  };
}

/** With the caller's own key, OpenRouter's cost is only its fee, and the provider bills the rest. */
function readCost(get: Lookup): { cost: number | undefined; isByok: boolean } {
  const charged = fractionOf(get("cost_total", "total_cost", "usage"), "cost_usd");
  const billedApart = fractionOf(get("byok_usage_inference"), "cost_usd");
  if (!billedApart && !flagOf(get("is_byok"), "is_byok")) return { cost: charged, isByok: false };
  const upstream = billedApart || fractionOf(get("upstream_inference_cost"), "cost_usd");
  return { cost: upstream ? (charged ?? 0) + upstream : undefined, isByok: true };
}

function readTiming(get: Lookup): Row {
  const streaming = flagOf(get("streamed"), "streaming");
  const wait = wholeOf(get("time_to_first_token_ms", "latency"), "ttft_ms") || undefined;
  const generation = wholeOf(get("generation_time_ms", "generation_time"), "duration_ms") || undefined;
  if (!streaming) return { streaming, duration_ms: Math.max(wait ?? 0, generation ?? 0) || undefined };
  // The generation's time includes the wait for the first token, unless it is too short to.
  const duration = generation && wait && generation < wait ? wait + generation : generation;
  return { streaming, ttft_ms: wait, duration_ms: duration };
}

function readOutcome(get: Lookup, hasOutput: boolean): Row {
  const responses = get("provider_responses");
  const last: unknown = Array.isArray(responses) ? responses.at(-1) : undefined;
  const status = isRecord(last) ? Number(last.status) : NaN;
  const finish = textOf(get("finish_reason_normalized", "finish_reason"));
  if (flagOf(get("cancelled"), "cancelled") || status === 499) return { status: "cancelled" };
  if (finish !== "error" && !(status >= 400)) return { status: "ok", finish_reason: finish };
  return hasOutput ? { status: "partial" } : { status: "failed", http_status: status >= 400 ? status : undefined };
}

function readGeneration(record: ExportRecord, warn: Warn): Row {
  const get = lookupIn(generationIn(record));
  const { cost, isByok } = readCost(get);
  const keyName = textOf(get("api_key_name"));
  const common = {
    id: get("generation_id", "id"),
    timestamp: startOf(get("created_at"), "created_at"),
    trace_id: get("request_id"),
    user_id: get("external_user", "user"),
    session_id: get("session_id"),
    provider: "openrouter",
    model: get("model_permaslug", "model"),
    cost_usd: cost,
    metadata: {
      upstream_provider: textOf(get("provider_name")),
      variant: textOf(get("variant")),
      app: textOf(get("app_name")),
      // A key that was given no name is listed by its two ends.
      key_alias: keyName?.startsWith("sk-") ? undefined : keyName,
      byok: isByok || undefined,
    },
  };
  if (get("response_cache_source_id")) return joinRow(warn, common, { kind: "step", name: "openrouter_cache_hit" });
  const tokens = readTokens(get);
  return joinRow(warn, common, tokens, readTiming(get), readOutcome(get, Boolean(tokens.output_tokens)), {
    provider_request_id: get("upstream_id"),
    service_tier: get("service_tier"),
  });
}

export const openRouter: CallFormat = {
  name: "OpenRouter's activity",
  envelopes: ["data"],
  recognises: (record) =>
    hasValues(record, "generation_id", "created_at", ["model_permaslug", "cost_total", "native_tokens_prompt"]) ||
    hasValues(generationIn(record), "id", "created_at", "total_cost", ["native_tokens_prompt", "is_byok"]),
  createReader: (warn) => (record) => readGeneration(record, warn),
};
