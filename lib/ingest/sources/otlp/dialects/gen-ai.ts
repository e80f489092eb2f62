import { type Dialect, firstWord, hasAny, seconds, type SpanReader, type SpanRole, textAt } from "../dialect";
import type { Span } from "../span";

export const OPERATION = "gen_ai.operation.name";
export const PROVIDER = ["gen_ai.provider.name", "gen_ai.system"];
export const INPUT_TOKENS = ["gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"];
export const OUTPUT_TOKENS = ["gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"];
// The first name of each is the conventions'. Libraries chose the rest before there was one, and share them.
const usage = (...names: string[]): string[] => names.map((name) => `gen_ai.usage.${name}`);
export const CACHE_READS = usage(
  "cache_read.input_tokens",
  "cache_read_input_tokens",
  "cache_read_tokens",
  "cached_input_tokens",
  "input_cached_tokens",
  "input_tokens.cached",
  "cached_tokens",
);
export const CACHE_WRITES = usage(
  "cache_write.input_tokens",
  "cache_creation.input_tokens",
  "cache_creation_input_tokens",
  "cache_write_input_tokens",
  "cache_write_tokens",
  "input_tokens.cache_write",
);
export const REASONING = usage(
  "reasoning.output_tokens",
  "reasoning_tokens",
  "reasoning_output_tokens",
  "output_tokens.reasoning",
);
export const RESPONSE = [...INPUT_TOKENS, ...OUTPUT_TOKENS, "gen_ai.response.model"];

const CALL_OPERATIONS = ["chat", "generate_content", "text_completion", "embeddings"];
const AGENT_OPERATION = /agent|workflow|graph|swarm/;
/** These may name a model and repeat its usage without being a call. */
const STEP_OPERATION = /step|task|chain|cycle|framework|retriev|vectordb|memory|guardrail|plan/;
const TRANSPORT = ["http.request.method", "http.method", "db.system", "db.system.name"];

function roleOf(span: Span): SpanRole | undefined {
  const operation = textAt(span, OPERATION).toLowerCase();
  if (CALL_OPERATIONS.includes(operation)) return "llm";
  if (operation === "execute_tool") return "tool";
  if (AGENT_OPERATION.test(operation)) return "agent";
  if (STEP_OPERATION.test(operation)) return "step";
  if (hasAny(span, RESPONSE)) return "llm";
  if (!operation && hasAny(span, ["gen_ai.tool.name"])) return "tool";
  // Baggage copies the requested model to the HTTP and database spans around a call.
  if (hasAny(span, ["gen_ai.request.model"]) && (hasAny(span, PROVIDER) || !hasAny(span, TRANSPORT))) return "llm";
  return operation ? "step" : undefined;
}

const finishInEvent: SpanReader = ({ events }) =>
  events.find(({ name }) => name === "gen_ai.choice")?.attributes.get("finish_reason");

/** OpenTelemetry's GenAI conventions, new names before old, with its general ones for services and HTTP. */
export const genAi: Dialect = {
  roleOf,
  isEmbedding: (span) => textAt(span, OPERATION).startsWith("embedding"),
  call: {
    provider: PROVIDER,
    address: ["server.address"],
    model: ["gen_ai.request.model", "gen_ai.response.model"],
    model_version: ["gen_ai.response.model"],
    input_tokens: INPUT_TOKENS,
    output_tokens: OUTPUT_TOKENS,
    total_tokens: ["gen_ai.usage.total_tokens"],
    cached_input_tokens: CACHE_READS,
    cache_write_tokens: CACHE_WRITES,
    reasoning_tokens: REASONING,
    max_output_tokens: ["gen_ai.request.max_tokens"],
    streaming: ["gen_ai.request.stream"],
    finish_reason: [firstWord("gen_ai.response.finish_reasons"), finishInEvent],
    service_tier: [
      "openai.response.service_tier",
      "gen_ai.openai.response.service_tier",
      "gen_ai.response.service_tier",
      "openai.request.service_tier",
      "gen_ai.openai.request.service_tier",
    ],
    ttft_ms: [seconds("gen_ai.response.time_to_first_chunk")],
    http_status: ["http.response.status_code", "http.status_code"],
  },
  items: {
    input_audio_tokens: usage("audio.input_tokens"),
    input_image_tokens: usage("image.input_tokens"),
    cache_audio_read_tokens: usage("audio.cache_read.input_tokens"),
    cache_image_read_tokens: usage("image.cache_read.input_tokens"),
    output_audio_tokens: usage("audio.output_tokens"),
    output_image_tokens: usage("image.output_tokens"),
  },
  place: {
    tenant: ["tenant.id"],
    user_id: ["enduser.pseudo.id"],
    service: ["service.name"],
    environment: ["deployment.environment.name", "deployment.environment"],
    release: ["service.version"],
    route: ["http.route"],
    prompt_name: ["gen_ai.prompt.name"],
    prompt_version: ["gen_ai.prompt.version"],
  },
  toolName: ["gen_ai.tool.name"],
  metadata: {
    response_id: ["gen_ai.response.id"],
    conversation_id: ["gen_ai.conversation.id"],
    session_id: ["session.id"],
    user_id: ["user.id", "enduser.id"],
  },
};
