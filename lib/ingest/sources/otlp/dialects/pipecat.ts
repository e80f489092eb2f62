import { type Dialect, firstText, seconds, type SpanRole, textAt } from "../dialect";
import type { Span } from "../span";
import { OPERATION, PROVIDER } from "./gen-ai";

const isOwn = ({ scope }: Span): boolean => scope.name.startsWith("pipecat");
const isServedBy = (span: Span, provider: RegExp): boolean => isOwn(span) && provider.test(firstText(span, PROVIDER));

const firstByte = seconds("metrics.ttfb");

/** Every event of a realtime session names the model, but only a response is billed. */
function roleOf(span: Span): SpanRole | undefined {
  const operation = isOwn(span) ? textAt(span, OPERATION) : "";
  if (operation === "llm_tool_call") return "tool";
  return operation.startsWith("llm_") && operation !== "llm_response" ? "step" : undefined;
}

/** Pipecat passes on each provider's own counts. */
export const pipecat: Dialect = {
  roleOf,
  omitsCache: (span) => isServedBy(span, /anthropic|bedrock/),
  omitsReasoning: (span) => isServedBy(span, /^gcp\./),
  call: {
    streaming: [(span) => (isOwn(span) ? span.attributes.get("stream") : undefined)],
    // Speech has a first byte too, which is no first token.
    ttft_ms: [(span, warn) => (span.attributes.get("stream") === true ? firstByte(span, warn) : undefined)],
  },
  items: { input_characters: ["metrics.character_count"], input_audio_seconds: ["metrics.audio_seconds"] },
  toolName: ["tool.function_name"],
  place: { session_id: ["conversation.id"] },
};
