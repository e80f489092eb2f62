import { CONTEXT_FIELDS } from "@/lib/trace/fields";
import { normalName } from "@/lib/trace/normal-name";
import { providerName } from "@/lib/trace/providers";
import { isLongerThan, MAX_TEXT_LENGTH } from "@/lib/trace/text";
import { asId, isMoreThanId } from "@/lib/trace/user-and-session";
import { toNumber } from "@/lib/trace/values";
import { fieldsOf, firstText, type PayloadFields } from "./fields";

/** Prefixes that route a call. Others, such as `meta-llama/`, are part of the model's name. */
const ROUTING_PREFIX =
  /^(?:openai|azure(?:_ai|_text)?|anthropic|bedrock(?:_converse)?|vertex_ai(?:_beta)?|gemini|groq|mistral|cohere(?:_chat)?|deepseek|xai|together_ai|fireworks_ai|openrouter|perplexity|cerebras|deepinfra|ollama(?:_chat)?|hosted_vllm|huggingface)$/;
const BEDROCK_API = /^(?:converse|invoke)\//;
const TAG = /^\S{1,100}$/;

export function withoutPrefix(name: string | undefined, provider: string | undefined): string | undefined {
  if (name === undefined || provider === undefined) return name;
  const slash = name.indexOf("/");
  const isPrefixed = slash > 0 && providerName(name.slice(0, slash)) === providerName(provider);
  return (isPrefixed ? name.slice(slash + 1) : name).replace(BEDROCK_API, "");
}

export function readModel(payload: PayloadFields): PayloadFields {
  const asked = firstText(payload.model, fieldsOf(payload.hidden_params).litellm_model_name, payload.model_group);
  const prefix = asked?.includes("/") ? asked.split("/", 1)[0]! : "";
  const provider =
    firstText(payload.custom_llm_provider, fieldsOf(payload.error_information).llm_provider) ??
    (ROUTING_PREFIX.test(prefix) ? prefix : undefined);
  const answered = firstText(fieldsOf(payload.response).model);
  // The proxy may write its own alias over the name of the model that answered.
  const isAlias = answered === payload.model_group && answered !== withoutPrefix(asked, provider);
  return {
    provider,
    model: withoutPrefix(asked, provider),
    model_version: isAlias ? undefined : withoutPrefix(answered, provider),
  };
}

/** Tags with spaces are left out: LiteLLM adds the user agent so, and a sentence is no tag. */
function tagsOf({ request_tags: tags }: PayloadFields): string[] {
  return Array.isArray(tags) ? tags.filter((tag): tag is string => typeof tag === "string" && TAG.test(tag)) : [];
}

const endUserOf = (payload: PayloadFields): string | undefined =>
  firstText(payload.end_user, fieldsOf(payload.metadata).user_api_key_end_user_id);

const firstId = (...values: unknown[]): string | undefined =>
  values.map(asId).find((id): id is string => id !== null && !isMoreThanId(id));

/** Who made the call. Of the caller's own metadata only our dimensions are read, since the rest may hold a prompt. */
export function readCaller(payload: PayloadFields): PayloadFields {
  const metadata = fieldsOf(payload.metadata);
  const prompt = fieldsOf(metadata.prompt_management_metadata);
  const stated = new Map<string, string>();
  for (const [key, value] of [
    ["prompt_name", prompt.prompt_id],
    ["prompt_version", prompt.prompt_version],
    ...tagsOf(payload).map((tag) => tag.split(/[:=](.*)/, 2)),
    ...Object.entries(fieldsOf(metadata.spend_logs_metadata)),
    ...Object.entries(fieldsOf(metadata.requester_metadata)),
  ]) {
    const text = firstText(value);
    if (text !== undefined && !isLongerThan(text, MAX_TEXT_LENGTH)) stated.set(normalName(String(key)), text);
  }
  const caller: PayloadFields = Object.fromEntries(CONTEXT_FIELDS.map((name) => [name, stated.get(normalName(name))]));
  const { user_api_key_team_alias, team_alias, user_api_key_team_id, team_id } = metadata;
  caller.tenant = firstText(user_api_key_team_alias, team_alias, user_api_key_team_id, team_id, caller.tenant);
  caller.user_id = asId(endUserOf(payload)) ?? firstId(caller.user_id);
  // A payload's trace_id may be its session, but is made up for each request that names none.
  caller.session_id = firstId(
    payload.session_id,
    stated.get(normalName("litellm_session_id")),
    fieldsOf(metadata.requester_custom_headers)["x-litellm-session-id"],
    caller.session_id,
  );
  return caller;
}

export function readOwnMetadata(payload: PayloadFields): PayloadFields {
  const metadata = fieldsOf(payload.metadata);
  return {
    call_type: firstText(payload.call_type),
    model_group: firstText(payload.model_group),
    model_id: firstText(payload.model_id),
    team_id: firstText(metadata.user_api_key_team_id, metadata.team_id),
    key_alias: firstText(metadata.user_api_key_alias),
    end_user: endUserOf(payload),
    tags: firstText(tagsOf(payload).join(",")),
    litellm_call_id: firstText(payload.litellm_call_id),
    saved_cost_usd: toNumber(payload.saved_cache_cost) > 0 ? toNumber(payload.saved_cache_cost) : undefined,
  };
}
