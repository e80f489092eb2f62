import { isRecord, toNumber } from "@/lib/trace/values";
import { outputCap } from "../output-cap";
import type { SourceRow } from "../source-row";
import { kindOf } from "./call-types";
import { readFailure } from "./failure";
import { fieldsOf, firstText, isTrue, type PayloadFields, unlessZero } from "./fields";
import { costWithoutGuardrails } from "./guardrails";
import { isFinished, isJob, readJob } from "./jobs";
import { readCaller, readModel, readOwnMetadata } from "./labels";
import { shortId } from "./spend-id";
import { type PayloadContext, readTiming } from "./timing";
import { readItems, readTokens } from "./usage";

const NOT_A_PAYLOAD =
  "This is not a LiteLLM call: it has no call_type or startTime. Point a generic_api callback here, and send trace rows to /api/v1/traces.";

export const isPayload = (value: unknown): value is PayloadFields =>
  isRecord(value) && ("call_type" in value || "startTime" in value);

function finishReason(response: PayloadFields): string | undefined {
  const { choices, output, status, stop_reason, incomplete_details } = response;
  const choice = fieldsOf(Array.isArray(choices) ? choices[0] : null);
  const stated = firstText(choice.finish_reason, stop_reason, fieldsOf(incomplete_details).reason);
  if (stated !== undefined || status !== "completed" || !Array.isArray(output)) return stated;
  // The Responses API has no finish reason.
  return output.some((item) => fieldsOf(item).type === "function_call") ? "tool_calls" : "stop";
}

const FROM_PROVIDER = /^llm[_-]provider-/i;

/** The response's headers under their real names. The provider's own win over those that the proxy worked out. */
function readResponseHeaders(payload: PayloadFields): PayloadFields {
  const sent = Object.entries(fieldsOf(fieldsOf(payload.hidden_params).additional_headers))
    .filter(([, value]) => value !== null && value !== "" && value !== "None")
    .sort(([a], [b]) => Number(FROM_PROVIDER.test(a)) - Number(FROM_PROVIDER.test(b)));
  return Object.fromEntries(
    sent.map(([name, value]) => [name.replace(FROM_PROVIDER, "").replaceAll("_", "-").toLowerCase(), value]),
  );
}

function attemptsBefore(headers: PayloadFields): number {
  const attempts = [headers["x-litellm-attempted-retries"], headers["x-litellm-attempted-fallbacks"]];
  return attempts.reduce<number>((sum, count) => sum + (toNumber(count) || 0), 0);
}

export function payloadRow(payload: PayloadFields, context: PayloadContext): PayloadFields {
  const id = firstText(payload.id, payload.litellm_call_id);
  const { error_class, error_code } = fieldsOf(payload.error_information);
  const status = firstText(payload.status);
  const failed = status ? /^fail/i.test(status) : firstText(payload.error_str, error_class, error_code) !== undefined;
  const timing = readTiming(payload, failed, context);
  const tokens = readTokens(payload, failed);
  const common = {
    id: id && shortId(id),
    timestamp: payload.startTime,
    trace_id: firstText(payload.trace_id),
    duration_ms: timing.duration_ms,
    cost_usd: unlessZero(costWithoutGuardrails(payload)),
    ...readCaller(payload),
    ...readModel(payload),
    ...(failed && readFailure(payload, timing.ttft_ms !== undefined || tokens.delivered_tokens !== undefined)),
    metadata: readOwnMetadata(payload),
  };

  // No provider was called: its tokens were never used, and its speed is not the model's.
  if (isTrue(payload.cache_hit)) return { ...common, kind: "step", name: "litellm_cache_hit", cost_usd: 0 };
  const callType = firstText(payload.call_type) ?? "completion";
  const step = { ...common, kind: "step", name: callType, cost_usd: undefined };
  const response = fieldsOf(payload.response);
  const hasTokens = Object.keys(tokens).length > 0;
  const hasCost = common.cost_usd !== undefined;

  if (!failed && isJob(callType, response)) {
    return isFinished(response) && (hasTokens || hasCost) ? { ...common, ...readJob(payload, callType, tokens) } : step;
  }
  const kind = kindOf(callType, { hasTokens, hasCost, failed });
  if (kind === "step") return step;
  if (kind === "tool") {
    const tool = fieldsOf(fieldsOf(payload.metadata).mcp_tool_call_metadata);
    return { ...common, kind, name: firstText(tool.name) ?? callType, model: undefined };
  }

  if (typeof payload.usage === "string") {
    context.warn("usage is in LiteLLM's old format, and was not read. Turn generic_api_use_v1 off.");
  }
  const { max_completion_tokens, max_output_tokens, max_tokens } = fieldsOf(payload.model_parameters);
  const headers = readResponseHeaders(payload);
  return {
    ...common,
    ...timing,
    ...tokens,
    ...(!failed && { status: "ok", finish_reason: finishReason(response) }),
    billed_items: failed || hasTokens ? undefined : readItems(callType, response),
    retry_count: attemptsBefore(headers),
    headers,
    max_output_tokens: outputCap(max_completion_tokens ?? max_output_tokens ?? max_tokens),
    service_tier: firstText(response.service_tier),
  };
}

/** One of LiteLLM's standard logging payloads as a trace row. Only the fields named in this folder leave it. */
export function readPayload(sent: SourceRow, context: PayloadContext): SourceRow {
  if ("problem" in sent) return sent;
  return isPayload(sent.value) ? { value: payloadRow(sent.value, context) } : { problem: NOT_A_PAYLOAD };
}
