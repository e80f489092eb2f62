import { toNumber } from "@/lib/trace/values";
import { type Dialect, jsonAt, roleByWord, type SpanReader, textAt } from "../dialect";
import type { Span } from "../span";

const TYPE = "langfuse.observation.type";

const usage = jsonAt("langfuse.observation.usage_details");
const costs = jsonAt("langfuse.observation.cost_details");

function sumOf(amounts: Record<string, unknown>, key: RegExp): number | undefined {
  const matching = Object.entries(amounts).filter(([name, amount]) => key.test(name) && typeof amount === "number");
  return matching.length > 0 ? matching.reduce((sum, [, amount]) => sum + toNumber(amount), 0) : undefined;
}

/** The usage is either a provider's own object, or Langfuse's buckets, such as `input` and `input_cache_read`. */
const hasBuckets = (span: Span): boolean => "input" in usage(span) || "output" in usage(span);

/** Each pattern matches one way to break a count down, and a span may have several. */
const buckets =
  (...keys: RegExp[]): SpanReader =>
  (span) => {
    const sums = hasBuckets(span) ? keys.flatMap((key) => sumOf(usage(span), key) ?? []) : [];
    return sums.length > 0 ? Math.max(...sums) : undefined;
  };

/** Buckets are meant not to overlap, but a total of `input` and `output` alone shows that the rest are parts of those. */
const outputTokens: SpanReader = (span, warn) => {
  const { input, output, total } = usage(span);
  const isWhole = toNumber(total) === toNumber(input) + toNumber(output);
  return isWhole ? output : buckets(/^(?:output(?!_priority)|reasoning|thoughts)/)(span, warn);
};

/** The total caps the sum, which counts some of LangChain's details twice. */
const inputTokens: SpanReader = (span, warn) => {
  const sum = buckets(/^(?:input(?!_priority)|cache)/)(span, warn);
  const rest = toNumber(usage(span).total) - toNumber(outputTokens(span, warn));
  return rest >= toNumber(usage(span).input) && rest < toNumber(sum) ? rest : sum;
};

/** LangChain names a bucket after OpenAI's tier. */
const serviceTier: SpanReader = (span) => ["priority", "flex"].find((tier) => `input_${tier}` in usage(span));

/** The time is JSON, so it comes in quotes. */
const firstToken: SpanReader = (span) => {
  const at = Date.parse(textAt(span, "langfuse.observation.completion_start_time").replaceAll('"', ""));
  return at >= Number(span.start / 1_000_000n) && at <= Number(span.end / 1_000_000n)
    ? at - Number(span.start / 1_000_000n)
    : undefined;
};

export const langfuse: Dialect = {
  roleOf: roleByWord(TYPE, { generation: "llm", embedding: "llm", tool: "tool", agent: "agent" }),
  isEmbedding: (span) => textAt(span, TYPE) === "embedding",
  call: {
    model: ["langfuse.observation.model.name"],
    usage: [(span) => (Object.keys(usage(span)).length > 0 && !hasBuckets(span) ? usage(span) : undefined)],
    input_tokens: [inputTokens],
    output_tokens: [outputTokens],
    cached_input_tokens: [buckets(/cache_read|cached(?!_modality)/, /cached_modality/)],
    cache_write_tokens: [buckets(/cache_creation|cache_write/, /ephemeral/)],
    cache_write_1h_tokens: [buckets(/1h/)],
    reasoning_tokens: [buckets(/reasoning|thoughts/)],
    service_tier: [serviceTier],
    ttft_ms: [firstToken],
    status: [(span) => (textAt(span, "langfuse.observation.level") === "ERROR" ? "failed" : undefined)],
    cost_usd: [(span) => costs(span).total ?? sumOf(costs(span), /./)],
  },
  items: { input_audio_tokens: [buckets(/^input_audio/)], output_audio_tokens: [buckets(/^output_audio/)] },
  place: {
    user_id: ["langfuse.user.id"],
    session_id: ["langfuse.session.id"],
    environment: ["langfuse.environment"],
    release: ["langfuse.release"],
    prompt_name: ["langfuse.observation.prompt.name"],
    prompt_version: ["langfuse.observation.prompt.version"],
  },
  labelPrefixes: ["langfuse.trace.metadata.", "langfuse.observation.metadata."],
};
