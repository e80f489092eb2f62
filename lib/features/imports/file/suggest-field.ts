import { normalName, spellings } from "@/lib/trace/normal-name";
import { millisecondsIn, splitUnit } from "@/lib/trace/units";
import { isMoreThanId } from "@/lib/trace/user-and-session";

/** Only names that mean the same as the field: `total_tokens` and `attempt` are near to one, and would be wrong. */
const SYNONYMS = spellings({
  id: "call_id generation_id span_id",
  timestamp: "time ts date datetime date_time start start_time started_at created created_at request_time @timestamp",
  tenant: "customer customer_id customer_name org org_id organization organisation team team_id tenant_name",
  service: "service_name app app_name application",
  provider: "provider_name vendor llm_provider",
  model: "model_name model_id llm engine",
  route: "endpoint feature",
  input_tokens:
    "context_tokens tokens_in tokens_prompt request_tokens prompt_token_count input_token_count number_input_tokens",
  output_tokens:
    "generated_tokens tokens_out tokens_completion response_tokens output_token_count number_output_tokens",
  cached_input_tokens: "cache_read_tokens cache_read_input_tokens input_cached_tokens tokens_cached",
  cache_write_tokens: "cache_creation_tokens cache_creation_input_tokens",
  retry_count: "retries",
  streaming: "streamed is_streaming",
  http_status: "http_code http_status_code response_code response_status",
  error: "error_message error_msg exception",
  cost_usd: "cost total_cost spend total_cost_usd",
});

/** Suggested only for whole numbers: these are also the names of a prompt and its answer. */
const COUNTS = spellings({
  input_tokens: "in input prompt in_tokens in_tok input_tok tok_in",
  output_tokens: "out output completion out_tokens out_tok output_tok tok_out",
});

/** Suggested only for ids: such a column may as well hold email addresses, or what the user wrote. */
const IDS = spellings({
  user_id: "user end_user username user_name",
  session_id: "session conversation thread thread_id chat_id",
});

/** Suggested only with a unit in the name: seconds read as milliseconds would be wrong in silence. */
const TIMINGS = spellings({
  duration_ms: "duration latency elapsed response_time total_time e2e_latency end_to_end_latency",
  ttft_ms: "ttft time_to_first_token first_token",
  itl_ms: "itl inter_token_latency",
  queue_ms: "queue queue_time",
});

/** The field that a column of another tool's naming probably is, given some of its values and the file's names. */
export function suggestField(name: string, examples: string[], names: string[]): string | undefined {
  // Left out, a failed call would pass for a quick and good one.
  if (normalName(name) === "errorcode")
    return examples.every((code) => /^[1-5]\d\d$/.test(code)) ? "http_status" : "error";
  // LLMPerf's figure of this name includes the wait for the first token.
  if (name === "inter_token_latency_s" && names.includes("number_output_tokens")) return undefined;
  const count = COUNTS.get(normalName(name));
  if (count) return examples.some((cell) => /^\d[\d.,' ]*$/.test(cell)) ? count : undefined;
  const id = IDS.get(normalName(name));
  if (id) return examples.some(isMoreThanId) ? undefined : id;
  const split = splitUnit(name);
  const timing = split && millisecondsIn(split.unit) !== undefined ? TIMINGS.get(normalName(split.stem)) : undefined;
  return timing ?? SYNONYMS.get(normalName(name));
}
