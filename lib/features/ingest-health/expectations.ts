import type { Filters } from "@/lib/query/filters";
import type { MeasureName } from "@/lib/query/measures";

export const CALL_DIMENSIONS = ["service", "status", "limit_class", "streaming", "provider", "model"] as const;

// prettier-ignore
export const CALL_MEASURES = [
  "requests", "input_reporting_rows", "output_reporting_rows", "input_tokens", "cache_hit_rows", "ttft_ms_count",
  "duration_ms_count", "unpriced_rows",
] as const satisfies MeasureName[];

/** Calls that are alike in all that decides which fields they should have. */
export type Calls = Record<Exclude<(typeof CALL_DIMENSIONS)[number], "streaming">, string | null> &
  Record<(typeof CALL_MEASURES)[number], number> & { streaming: boolean | null };

interface Advice {
  field: string;
  consequence: string;
  fix: string;
}

export interface Expectation extends Advice {
  /** How many of these calls should have the field. */
  expected(calls: Calls): number;
  /** How many of those lack it. Without this, the field is a dimension, and its nulls are asked for. */
  missing?(calls: Calls): number;
  /** Finds such calls. Default: successful ones where the field is null. */
  filters?: Filters;
}

const WITHOUT_TOKENS = /whisper|\btts|dall-e|imagen|rerank|moderation|\bsora|\bveo|\bflux|stable-/i;
const WITHOUT_TEXT = /embed|voyage|\b(?:bge|e5|gte)\b|minilm|transcribe|image/i;
/** Others have no prompt cache, or, like Gemini, leave the count out when it is zero. */
const REPORTS_CACHE = new Set(["openai", "azure", "anthropic", "deepseek", "xai"]);
const SHORTEST_CACHED_PROMPT = 1024;

const hasTokens = ({ model }: Calls): boolean => !WITHOUT_TOKENS.test(model ?? "");
const writesText = (calls: Calls): boolean => hasTokens(calls) && !WITHOUT_TEXT.test(calls.model ?? "");
const successful =
  (applies: (calls: Calls) => boolean = () => true) =>
  (calls: Calls): number =>
    calls.status === "ok" && applies(calls) ? calls.requests : 0;

function couldBeCached(calls: Calls): boolean {
  const { provider, model, input_tokens, input_reporting_rows } = calls;
  const reports = provider === null ? /^(?:gpt-|o\d|claude)/.test(model ?? "") : REPORTS_CACHE.has(provider);
  return reports && writesText(calls) && input_tokens >= SHORTEST_CACHED_PROMPT * input_reporting_rows;
}

const USAGE = "the provider's `usage` object unchanged";

/** The costliest omissions come first. */
export const EXPECTATIONS: Expectation[] = [
  {
    field: "model",
    consequence: "No figures by model, and no cost unless `model_version` or `cost_usd` is sent.",
    fix: "Send the name of the model that you asked for.",
    expected: successful(),
    missing: (calls) => (calls.model === null ? calls.requests : 0),
  },
  {
    field: "input_tokens",
    consequence: "Token totals and cost are too low.",
    fix: `Send ${USAGE}. OpenAI streams have one only with \`stream_options.include_usage\`.`,
    expected: successful(hasTokens),
    missing: (calls) => calls.requests - calls.input_reporting_rows,
  },
  {
    field: "output_tokens",
    consequence: "Token totals and cost are too low, and no inter-token latency can be derived.",
    fix: `Send ${USAGE}, from a stream's last chunk.`,
    expected: successful(writesText),
    missing: (calls) => calls.requests - calls.output_reporting_rows,
  },
  {
    field: "cost_usd",
    consequence: "No price is known for these attempts or a part of them, so spend and statements leave that out.",
    fix: "Add the model's price under Settings → Prices, or send `cost_usd`.",
    expected: successful((calls) => calls.model !== null && calls.input_reporting_rows > 0),
    missing: (calls) => calls.unpriced_rows,
    filters: { status: "ok", unpriced: true },
  },
  {
    field: "duration_ms",
    consequence: "No duration percentiles or timeout advice.",
    fix: "Send the milliseconds from sending the request to its last byte.",
    expected: successful(),
    missing: (calls) => calls.requests - calls.duration_ms_count,
  },
  {
    field: "ttft_ms",
    consequence: "No time to first token, and no inter-token latency can be derived.",
    fix: "Send the milliseconds until the first text, reasoning or tool delta, or `streaming: false` if there is no stream.",
    expected: successful((calls) => calls.streaming !== false && writesText(calls)),
    missing: (calls) => calls.requests - calls.ttft_ms_count,
    filters: { status: "ok", streaming: { not: [false] }, ttft_ms: null },
  },
  {
    field: "cached_input_tokens",
    consequence: "No cache-hit ratio or savings, and cached input is priced in full.",
    fix: `Send ${USAGE}, or 0 when nothing was read from the cache.`,
    expected: (calls) => (calls.status === "ok" && couldBeCached(calls) ? calls.input_reporting_rows : 0),
    missing: (calls) => calls.input_reporting_rows - calls.cache_hit_rows,
  },
  {
    field: "error",
    consequence: "These 429s name no cause, so Limits cannot say what to do about them.",
    fix: "Send the provider's whole error body as `error`, and the response's `headers`.",
    expected: (calls) => (calls.status === "rate_limited" ? calls.requests : 0),
    missing: (calls) => (calls.limit_class === "unknown" ? calls.requests : 0),
    filters: { status: "rate_limited", limit_class: "unknown" },
  },
  {
    field: "service",
    consequence: "The calls and problems of different programs cannot be told apart.",
    fix: "Send the program's name, or add `?service=NAME` to the address.",
    expected: (calls) => calls.requests,
    missing: (calls) => (calls.service === null ? calls.requests : 0),
    filters: {},
  },
  {
    field: "provider",
    consequence: "No figures by provider, and the price is chosen by the model's name alone.",
    fix: "Send who served the call, such as `openai` or `bedrock`.",
    expected: successful(),
    missing: (calls) => (calls.provider === null ? calls.requests : 0),
  },
  {
    field: "tenant",
    consequence: "These attempts are on no tenant's page or statement.",
    fix: "Send the customer or team: `withContext` in the SDK, `tokenscope.tenant` on a span, a team in LiteLLM.",
    expected: (calls) => calls.requests,
    filters: { tenant: null },
  },
  {
    field: "prompt_version",
    consequence: "Prompts cannot compare versions, and Diagnose cannot tie a change to one.",
    fix: "Send `prompt_name` and `prompt_version` as text.",
    expected: successful(writesText),
  },
  {
    field: "finish_reason",
    consequence: "Truncated and refused answers are not counted.",
    fix: "Send the provider's finish or stop reason in its own words.",
    expected: successful(writesText),
  },
];

/** Fields that no rollup counts, and the providers that always return them. */
export const SAMPLED_EXPECTATIONS: (Advice & { field: "headers" | "provider_request_id"; providers: string[] })[] = [
  {
    field: "headers",
    consequence: "Limits cannot show how near these attempts come to a rate limit.",
    fix: "Send the response's `headers`. Only those on limits, retries, request ids and timing are kept.",
    providers: ["openai", "azure", "anthropic", "groq"],
  },
  {
    field: "provider_request_id",
    consequence: "There is no id to quote to the provider's support.",
    fix: "Send the response's `headers`, which hold it.",
    providers: ["openai", "azure", "anthropic", "groq", "bedrock"],
  },
];
