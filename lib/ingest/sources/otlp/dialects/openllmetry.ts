import { type Dialect, firstWord, hasAny, type SpanRole, textAt, untilEvent } from "../dialect";
import type { Span } from "../span";

const CHUNK_EVENTS = ["gen_ai.content.completion.chunk", "llm.content.completion.chunk"];
const BEDROCK_SCOPES = ["opentelemetry.instrumentation.bedrock", "@traceloop/instrumentation-bedrock"];

function roleOf(span: Span): SpanRole | undefined {
  const kind = textAt(span, "traceloop.span.kind").toLowerCase();
  if (kind === "tool") return "tool";
  if (kind === "task") return "step";
  if (kind === "agent" || kind === "workflow") return "agent";
  return hasAny(span, ["llm.request.type"]) ? "llm" : undefined;
}

export const openLlmetry: Dialect = {
  roleOf,
  isEmbedding: (span) => textAt(span, "llm.request.type") === "embedding",
  // Its other instrumentations add the cache in.
  omitsCache: ({ scope }) => BEDROCK_SCOPES.includes(scope.name),
  call: {
    address: ["gen_ai.openai.api_base"],
    model: ["llm.request.model"],
    input_tokens: ["llm.usage.prompt_tokens"],
    output_tokens: ["llm.usage.completion_tokens"],
    total_tokens: ["llm.usage.total_tokens"],
    reasoning_tokens: ["llm.usage.reasoning_tokens"],
    streaming: ["llm.is_streaming", "gen_ai.is_streaming"],
    finish_reason: ["gen_ai.completion.0.finish_reason", "gen_ai.response.finish_reason"].map(firstWord),
    // An SDK keeps a limited number of events, and may have dropped the first.
    ttft_ms: [(span) => (span.droppedEvents > 0 ? undefined : untilEvent(span, CHUNK_EVENTS))],
  },
  place: {
    user_id: ["gen_ai.user"],
    prompt_name: ["traceloop.prompt.key"],
    prompt_version: ["traceloop.prompt.version"],
  },
  toolName: ["traceloop.entity.name"],
  metadata: { user_id: ["llm.user"] },
  properties: { prefix: "traceloop.association.properties." },
};
