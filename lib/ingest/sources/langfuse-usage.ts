// Langfuse's usage and cost details, which its spans and its exports share.
import { toNumber } from "@/lib/trace/values";

type Details = Record<string, unknown>;

function sumOf(amounts: Details, key: RegExp): number | undefined {
  const matching = Object.entries(amounts).filter(([name, amount]) => key.test(name) && typeof amount === "number");
  return matching.length > 0 ? matching.reduce((sum, [, amount]) => sum + toNumber(amount), 0) : undefined;
}

/** The usage is either a provider's own object, or Langfuse's buckets, such as `input` and `input_cache_read`. */
const hasBuckets = (usage: Details): boolean => "input" in usage || "output" in usage;

/** Each pattern matches one way to break a count down, and a usage may have several. */
const buckets =
  (...keys: RegExp[]) =>
  (usage: Details): number | undefined => {
    const sums = hasBuckets(usage) ? keys.flatMap((key) => sumOf(usage, key) ?? []) : [];
    return sums.length > 0 ? Math.max(...sums) : undefined;
  };

/** Buckets are meant not to overlap, but a total of `input` and `output` alone shows that the rest are parts of those. */
function outputTokens(usage: Details): unknown {
  const isWhole = toNumber(usage.total) === toNumber(usage.input) + toNumber(usage.output);
  return isWhole ? usage.output : buckets(/^(?:output(?!_priority)|reasoning|thoughts)/)(usage);
}

/** The total caps the sum, which counts some of LangChain's details twice. */
function inputTokens(usage: Details): number | undefined {
  const sum = buckets(/^(?:input(?!_priority)|cache)/)(usage);
  const rest = toNumber(usage.total) - toNumber(outputTokens(usage));
  return rest >= toNumber(usage.input) && rest < toNumber(sum) ? rest : sum;
}

export type UsageReaders = Record<string, (usage: Details) => unknown>;

/** By the row's field that each gives. */
export const USAGE_FIELDS: UsageReaders = {
  usage: (usage) => (Object.keys(usage).length > 0 && !hasBuckets(usage) ? usage : undefined),
  input_tokens: inputTokens,
  output_tokens: outputTokens,
  cached_input_tokens: buckets(/cache_read|cached(?!_modality)/, /cached_modality/),
  cache_write_tokens: buckets(/cache_creation|cache_write/, /ephemeral/),
  cache_write_1h_tokens: buckets(/1h/),
  reasoning_tokens: buckets(/reasoning|thoughts/),
  // LangChain names a bucket after OpenAI's tier.
  service_tier: (usage) => ["priority", "flex"].find((tier) => `input_${tier}` in usage),
};

/** By the billed item that each gives. */
export const USAGE_ITEMS: UsageReaders = {
  input_audio_tokens: buckets(/^input_audio/),
  output_audio_tokens: buckets(/^output_audio/),
};

export const totalCost = (costs: Details): unknown => costs.total ?? sumOf(costs, /./);
