// As packages/core/src/telemetry/types.ts in google-gemini/gemini-cli writes its events.
import { toNumber } from "@/lib/trace/values";
import { firstText } from "../dialect";
import type { LogRecord } from "../span";
import { type Agent, type EventFields, httpStatusIn, isNamed, pick, toolResult } from "./agent";

/** The event copies Gemini's usage object under these names. */
const USAGE = {
  promptTokenCount: "input_token_count",
  cachedContentTokenCount: "cached_content_token_count",
  toolUsePromptTokenCount: "tool_token_count",
  candidatesTokenCount: "output_token_count",
  thoughtsTokenCount: "thoughts_token_count",
  totalTokenCount: "total_token_count",
};

const requestOf = ({ attributes }: LogRecord): EventFields => ({
  provider: "google",
  ...pick(attributes, { model: "model", duration_ms: "duration_ms" }),
  http_status: httpStatusIn(attributes, "status_code"),
  metadata: pick(attributes, { auth_type: "auth_type", role: "role" }),
});

function readResponse(record: LogRecord): EventFields {
  const request = requestOf(record);
  const usage = pick(record.attributes, USAGE);
  const toolPrompt = toNumber(usage.toolUsePromptTokenCount);
  return {
    ...request,
    // A response without usage is logged with zeros.
    usage: Object.values(usage).every((count) => toNumber(count) === 0) ? undefined : usage,
    finish_reason: [record.attributes.get("finish_reasons")].flat()[0],
    metadata: { ...request.metadata, ...(toolPrompt > 0 && { tool_prompt_tokens: toolPrompt }) },
  };
}

/** Each attempt that fails has one, so `network_retry_attempt` adds nothing. */
function readError(record: LogRecord): EventFields {
  const type = firstText(record, ["error.type", "error_type"]);
  const error = [type, firstText(record, ["error", "error.message"])].filter(Boolean).join(": ");
  return { ...requestOf(record), status: type === "AbortError" ? "cancelled" : "failed", error };
}

/** It repeats each call as an event of the GenAI conventions, without the cache or the thoughts. That one is not read. */
export const geminiCli: Agent = {
  sent: isNamed(/^gemini-cli$/, /^gemini-cli$/),
  prefix: "gemini_cli.",
  events: {
    api_response: readResponse,
    api_error: readError,
    tool_call: ({ attributes }) => toolResult(attributes, "function_name"),
  },
  person: ["installation.id"],
  session: ["session.id", "gen_ai.conversation.id"],
  turn: ["prompt_id"],
};
