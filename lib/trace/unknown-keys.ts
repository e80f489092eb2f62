import { distance } from "fastest-levenshtein";
import { FIELDS } from "./fields";
import { normalName, spellings } from "./normal-name";
import { MAX_TEXT_LENGTH, quote } from "./text";

const normal = (keys: string): Set<string> => new Set(keys.split(" ").map(normalName));

const PROMPT_KEYS = normal(
  "prompt prompts completion completions messages system_prompt user_prompt prompt_text completion_text input_text output_text response_text generated_text input_messages output_messages system_instruction system_instructions contents choices gen_ai.prompt gen_ai.completion",
);
/** As a row's own keys these hold a conversation; deeper down they may mean anything. */
const LIKELY_PROMPT_KEYS = normal(
  "input inputs output outputs request response request_body response_body body content text system instructions",
);

/** Keys whose meaning is nearer to a field than their letters are. */
const HINTS = spellings({
  timestamp: "time ts date datetime start start_time started_at created created_at",
  duration_ms: "latency latency_ms elapsed elapsed_ms response_time response_time_ms total_ms",
  ttft_ms: "time_to_first_token time_to_first_token_ms first_token_ms ttfb ttfb_ms",
  itl_ms: "inter_token_latency inter_token_latency_ms inter_token_latency_s tpot tpot_ms",
  input_tokens: "in tokens_in context_tokens total_tokens tokens",
  output_tokens: "out tokens_out generated_tokens",
  cached_input_tokens: "cache_read_tokens cache_read_input_tokens",
  cache_write_tokens: "cache_creation_tokens cache_creation_input_tokens",
  tenant: "customer customer_id org organization team team_id",
  retry_count: "attempt attempts retries",
  error: "error_message error_msg exception",
  cost_usd: "cost price total_cost",
  user_id: "user end_user username",
  session_id: "session thread_id",
  metadata: "tags",
});

export const isPromptKey = (key: string): boolean => PROMPT_KEYS.has(normalName(key));

/** For a row's own keys. */
export const holdsConversation = (key: string): boolean => isPromptKey(key) || LIKELY_PROMPT_KEYS.has(normalName(key));

/** The last word of a name such as `user_message`, `gen_ai.input` or `searchQuery`. */
const CONTENT_NAME =
  /(?:prompt|completion|message|input|output|request|response|body|content|text|instruction|question|answer|query|reply|utterance|transcript|conversation|history|context|document|argument|arg|snippet|preview|summary|msg|system|reasoning)s?(?:[._](?:value|\d{1,4}))?$/i;
const SENTENCE = /\S\s+\S+\s+\S+\s+\S|^\s*[[{]|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]{6}/u;
const PRINTED_CONVERSATION = /["'](?:messages|contents?|prompt|choices|parts)\\?["']\s?:/;

export const isContentName = (key: string): boolean => CONTENT_NAME.test(key.slice(-40));

/** For metadata, where `output: "json"` is a label and `output: "Here is your answer"` is a completion. */
export function isContentEntry(key: string, value: string): boolean {
  const start = value.slice(0, MAX_TEXT_LENGTH);
  if (isPromptKey(key) || (isContentName(key) && SENTENCE.test(start))) return true;
  return value.includes("{") && PRINTED_CONVERSATION.test(value);
}

export function nearestField(key: string): string {
  const sent = normalName(key.slice(0, 60));
  let nearest = { name: "", score: Infinity };
  for (const { name } of FIELDS) {
    const known = normalName(name);
    // A missing or added suffix, as in `ttft` or `model_name`, is a smaller slip than its length suggests.
    const sharesStart = Math.min(sent.length, known.length) >= 3 && (known.startsWith(sent) || sent.startsWith(known));
    const score = distance(sent, known) / (sharesStart ? 3 : 1);
    if (score < nearest.score) nearest = { name, score };
  }
  return HINTS.get(sent) ?? nearest.name;
}

export function unknownKeyWarning(key: string): string {
  if (holdsConversation(key)) {
    return `${quote(key)} was dropped: prompts and completions are never stored.`;
  }
  return `Unknown key ${quote(key)} was not stored. The nearest known key is "${nearestField(key)}"; keys of your own go in metadata.`;
}
