// As codex-rs/otel/src/events/session_telemetry.rs in openai/codex writes its events.
import { toNumber } from "@/lib/trace/values";
import { hasAny, textAt } from "../dialect";
import { providerOfModel } from "../read-provider";
import type { LogRecord } from "../span";
import { type Agent, type EventFields, httpStatusIn, isNamed, pick, toolResult } from "./agent";

const requestOf = (record: LogRecord): EventFields => ({
  ...pick(record.attributes, { model: "model", service_tier: "service_tier" }),
  // Only the event that starts a conversation names the provider.
  provider: providerOfModel(textAt(record, "model")),
});

/** Each event of a stream is logged, with the time since the last. The stream's outcome follows, with counts or an error. */
function readStreamEvent(record: LogRecord): EventFields | undefined {
  const { attributes } = record;
  if (attributes.get("event.kind") !== "response.completed") return undefined;
  if (hasAny(record, ["input_token_count", "output_token_count"])) {
    // `tool_token_count` is the total, despite its name.
    const counts = pick(attributes, {
      input_tokens: "input_token_count",
      cached_input_tokens: "cached_token_count",
      cache_write_tokens: "cache_write_token_count",
      output_tokens: "output_token_count",
      reasoning_tokens: "reasoning_token_count",
      ttft_ms: "ttft_ms",
    });
    // It is 0 where the provider reported none.
    if (toNumber(counts.cache_write_tokens) === 0) delete counts.cache_write_tokens;
    return { ...requestOf(record), ...counts, streaming: true };
  }
  const error = textAt(record, "error.message");
  return error ? { ...requestOf(record), streaming: true, status: "failed", error } : undefined;
}

/** An attempt that was answered is counted when its stream ends. */
function readAttempt(record: LogRecord): EventFields | undefined {
  const { attributes } = record;
  const error = textAt(record, "error.message");
  const http_status = httpStatusIn(attributes, "http.response.status_code");
  const hasFailed = error !== "" || (http_status ?? 0) >= 400;
  if (!hasFailed || textAt(record, "endpoint").endsWith("/models")) return undefined;
  return {
    ...requestOf(record),
    ...pick(attributes, { duration_ms: "duration_ms", retry_count: "attempt", provider_request_id: "auth.request_id" }),
    status: "failed",
    error,
    http_status,
  };
}

export const codex: Agent = {
  sent: isNamed(/^(?:codex(?:_cli_rs|_exec|_vscode|-app-server)|Codex Desktop)$/, /^codex_otel/),
  prefix: "codex.",
  events: {
    sse_event: readStreamEvent,
    api_request: readAttempt,
    websocket_request: readAttempt,
    tool_result: ({ attributes }) => toolResult(attributes, "tool_name", { tool_call_id: "call_id" }),
  },
  person: ["user.account_id"],
  session: ["conversation.id"],
  // Its events name no turn.
  turn: ["conversation.id"],
};
