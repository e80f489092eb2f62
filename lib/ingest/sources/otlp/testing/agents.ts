import type { Attributes } from "@opentelemetry/api";
import { START, type TestRecord } from "./export";

export const CLAUDE_CODE = { "service.name": "claude-code", "service.version": "2.1.0", "team.id": "platform" };
export const CODEX = { "service.name": "codex_cli_rs" };
export const GEMINI_CLI = { "service.name": "gemini-cli" };
export const EMAIL = "someone@example.com";

export const CLAUDE_PERSON = { "user.account_uuid": "u-17", "user.id": "install-1", "user.email": EMAIL };
export const CLAUDE_CALL = {
  model: "claude-sonnet-4-5",
  request_id: "req_1",
  input_tokens: 10,
  cache_read_tokens: 9000,
  cache_creation_tokens: 990,
  output_tokens: 200,
  duration_ms: 4000,
};
export const CODEX_CALL = {
  "event.kind": "response.completed",
  input_token_count: "5000",
  cached_token_count: 4000,
  output_token_count: "300",
  reasoning_token_count: 200,
  tool_token_count: "5300",
};
export const GEMINI_CALL = {
  input_token_count: 1000,
  cached_content_token_count: 600,
  tool_token_count: 50,
  output_token_count: 100,
  thoughts_token_count: 400,
  total_token_count: 1550,
  duration_ms: 4000,
  status_code: 200,
};
export const GEN_AI_CALL = {
  "gen_ai.operation.name": "chat",
  "gen_ai.provider.name": "openai",
  "gen_ai.request.model": "gpt-4o",
  "gen_ai.response.id": "chatcmpl-1",
  "gen_ai.usage.input_tokens": 1000,
  "gen_ai.usage.output_tokens": 100,
};
export const DETAILS = "gen_ai.client.inference.operation.details";

const eventsOf =
  (prefix: string, common: Attributes) =>
  (name: string, attributes: Attributes = {}, at = START + 4000): TestRecord => ({
    at: 0,
    attributes: {
      ...common,
      "event.name": prefix + name,
      "event.timestamp": new Date(at).toISOString(),
      ...attributes,
    },
  });

export const claudeEvent = eventsOf("", { ...CLAUDE_PERSON, "session.id": "s-1", "prompt.id": "turn-1" });
export const codexEvent = eventsOf("codex.", {
  "conversation.id": "s-1",
  "user.account_id": "u-17",
  "user.email": EMAIL,
  model: "gpt-5",
});
export const geminiEvent = eventsOf("gemini_cli.", {
  "session.id": "s-1",
  prompt_id: "turn-1",
  "installation.id": "u-17",
  "user.email": EMAIL,
  model: "gemini-2.5-pro",
});
