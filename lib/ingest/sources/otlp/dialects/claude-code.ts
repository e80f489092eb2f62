import { toNumber } from "@/lib/trace/values";
import { type Dialect, type SpanReader, type SpanRole, textAt } from "../dialect";
import type { Span } from "../span";

const isRequest = (span: Span): boolean => span.name === "claude_code.llm_request";

/** Its names are bare words, which mean other things on other spans. */
const own =
  (name: string, read: (value: unknown) => unknown = (value) => value): SpanReader =>
  (span) =>
    isRequest(span) ? read(span.attributes.get(name)) : undefined;

/** A suffix such as [1m] chooses the context window, and is no part of the model's name. */
export const withoutWindow = (model: string): string => model.replace(/\[\w+\]$/, "");

function roleOf(span: Span): SpanRole | undefined {
  if (!span.name.startsWith("claude_code.")) return undefined;
  return isRequest(span) ? "llm" : span.name === "claude_code.tool" ? "tool" : "plain";
}

export const claudeCode: Dialect = {
  roleOf,
  omitsCache: (span) => isRequest(span) && span.attributes.has("input_tokens"),
  call: {
    model: [(span) => (isRequest(span) ? withoutWindow(textAt(span, "model")) : undefined)],
    input_tokens: [own("input_tokens")],
    output_tokens: [own("output_tokens")],
    cached_input_tokens: [own("cache_read_tokens")],
    cache_write_tokens: [own("cache_creation_tokens")],
    service_tier: [own("speed", (speed) => (speed === "fast" ? speed : undefined))],
    ttft_ms: [own("ttft_ms")],
    retry_count: [own("attempt", (attempt) => Math.max(toNumber(attempt) - 1, 0))],
    finish_reason: [own("stop_reason")],
    status: [own("success", (success) => (success === false || success === "false" ? "failed" : undefined))],
    http_status: [own("status_code")],
    provider_request_id: [own("request_id")],
  },
  toolName: ["tool_name"],
};
