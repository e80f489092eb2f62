import { expect, test } from "vitest";
import { priceRow } from "@/lib/pricing/price-row";
import { createNormaliser } from "@/lib/trace/normalise";
import { presentRow } from "@/lib/trace/present";
import { encodingOf } from "../encodings";
import { readSpans } from "../read-spans";
import { exportOf, START } from "../testing/export";

const SECRET = "Wanda owes us money for the roof";
const [CLAUDE, GEMINI, ON_BEDROCK] = [
  "claude-sonnet-4-6",
  "gemini-2.5-flash",
  "global.anthropic.claude-sonnet-4-5-20250929-v1:0",
];

const usage = (counts) =>
  Object.fromEntries(Object.entries(counts).map(([name, count]) => [`gen_ai.usage.${name}`, count]));
const asked = (provider, model) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.provider.name": provider,
  "gen_ai.request.model": model,
});
const chat = (provider, model, more = {}) => ({
  ...asked(provider, model),
  ...usage({ input_tokens: 800, output_tokens: 60, ...more }),
});
const aiSdk = (provider, model, metadata, more = {}) => ({
  "ai.operationId": "ai.streamText.doStream",
  "ai.model.provider": provider,
  "ai.model.id": model,
  "ai.usage.inputTokens": 800,
  "ai.usage.outputTokens": 60,
  "ai.response.providerMetadata": metadata,
  ...more,
});
const generation = (usage_details, more = {}) => ({
  "langfuse.observation.type": "generation",
  "langfuse.observation.model.name": CLAUDE,
  "langfuse.observation.usage_details": usage_details,
  ...more,
});
const CLAUDE_USAGE = {
  input_tokens: 800,
  output_tokens: 60,
  cache_read_input_tokens: 300,
  cache_creation_input_tokens: 200,
  cache_creation: { ephemeral_5m_input_tokens: 50, ephemeral_1h_input_tokens: 150 },
};
// 800×3 + 300×0.3 + 50×3.75 + 150×6 + 60×15
const CLAUDE_ROW = {
  input_tokens: 1300,
  cached_input_tokens: 300,
  cache_write_1h_tokens: 150,
  output_tokens: 60,
  cost_usd: 0.0044775,
};
const GEMINI_USAGE = { promptTokenCount: 800, candidatesTokenCount: 60, thoughtsTokenCount: 40, totalTokenCount: 900 };
// 800×0.3 + 100×2.5
const GEMINI_ROW = {
  provider: "google",
  input_tokens: 800,
  output_tokens: 100,
  reasoning_tokens: 40,
  cost_usd: 0.00049,
};
const CACHE_ADDED = { input_tokens: 1100, cached_input_tokens: 300, output_tokens: 60 };
const CACHE_INSIDE = { input_tokens: 800, cached_input_tokens: 300, output_tokens: 60 };
const NO_SPEND = { kind: "step", input_tokens: null, cost_usd: null };

/** Objects travel as JSON text, as instrumentations send them. */
function read(scope, sent, rest = {}) {
  const entries = Object.entries(sent).map(([key, value]) => [
    key,
    typeof value === "object" ? JSON.stringify(value) : value,
  ]);
  const body = exportOf([{ scope, attributes: Object.fromEntries(entries), ...rest }], "application/x-protobuf");
  return readSpans(encodingOf("application/x-protobuf").decodeSpans(body))[0];
}

function rowOf(...span) {
  const { row, message } = createNormaliser({ now: START, keepErrorBodies: true }).normalise(read(...span).value);
  expect(message).toBeUndefined();
  return presentRow({ ...row, ...priceRow(row) });
}

// prettier-ignore
test.each([
  ["a total that shows the cache was left out", "app", chat("anthropic", CLAUDE, { cache_read_tokens: 300, total_tokens: 1160 }), CACHE_ADDED],
  ["a total that shows it was not", "app", chat("anthropic", CLAUDE, { cache_read_tokens: 300, total_tokens: 860 }), CACHE_INSIDE],
  ["a total that shows thinking", "opentelemetry.instrumentation.google_generativeai", chat("gcp.gen_ai", GEMINI, { total_tokens: 900 }), GEMINI_ROW],
  ["a total that shows the results of Gemini's tools", "app", chat("gcp.gemini", GEMINI, { reasoning_tokens: 40, total_tokens: 885 }), { input_tokens: 825, output_tokens: 60 }],
  ["a total that shows a cache of unknown kind", "app", chat("aws.bedrock", ON_BEDROCK, { total_tokens: 5000 }), { output_tokens: 60, unpriced_items: ["unspecified_cache_tokens"] }],
  ["a Gemini cache that is written and read at once", "app", chat("openrouter", `google/${GEMINI}`, { cache_read_tokens: 700, cache_write_tokens: 700, total_tokens: 860 }), { input_tokens: 800, cached_input_tokens: 700 }],
  ["the conventions' audio", "app", chat("openai", "gpt-audio", { "audio.input_tokens": 500, "audio.output_tokens": 40 }), { billed_items: { input_audio_tokens: 500, output_audio_tokens: 40 } }],
  ["a usage object that is none", "app", chat("openai", "gpt-5", { raw: { input_tokens: "many" } }), { input_tokens: 800, output_tokens: 60 }],
  ["a tool's own cost", "app", { "gen_ai.operation.name": "execute_tool", "gen_ai.usage.cost": 0.03 }, { kind: "tool", cost_usd: 0.03 }],
  ["spend that only tokenscope.* states", "app", { "tokenscope.model": "m", "tokenscope.cost_usd": 0.03 }, { kind: "llm", cost_usd: 0.03 }],

  ["OpenAI's client at Groq", "app", { ...chat("openai", "llama-3.3-70b-versatile"), "server.address": "api.groq.com" }, { provider: "groq" }],
  ["OpenAI's client at Azure", "app", { ...chat("openai", "gpt-5"), "gen_ai.openai.api_base": "https://acme.openai.azure.com/openai/" }, { provider: "azure" }],
  ["OpenAI's client at a gateway", "app", { ...chat("openai", "gpt-5"), "server.address": "llm.example.com" }, { provider: "openai", inference_geo: null }],
  ["OpenAI in Europe", "app", { ...chat("openai", "gpt-5"), "server.address": "eu.api.openai.com" }, { provider: "openai", inference_geo: "eu" }],
  ["Anthropic's client at Bedrock", "app", chat("anthropic", ON_BEDROCK), { provider: "bedrock" }],
  ["a framework for a provider", "app", chat("Langchain", "gpt-5"), { provider: "openai", cost_usd: 0.0016 }],
  ["a framework, and a model that anyone may serve", "app", chat("strands-agents", "gpt-oss-120b"), { provider: null, cost_usd: null }],
  ["a host for a provider", "livekit-agents", chat("api.openai.com", "gpt-5"), { provider: "openai" }],

  ["AI SDK, Anthropic's usage", "ai", aiSdk("anthropic.messages", CLAUDE, { anthropic: { usage: CLAUDE_USAGE } }), CLAUDE_ROW],
  ["AI SDK, Anthropic's usage from the stream's start", "ai", aiSdk("anthropic.messages", CLAUDE, { anthropic: { usage: { ...CLAUDE_USAGE, output_tokens: 1 } } }), CLAUDE_ROW],
  ["AI SDK 4, Anthropic", "ai", aiSdk("anthropic.messages", CLAUDE, { anthropic: { cacheReadInputTokens: 300, cacheCreationInputTokens: null } }, { "ai.usage.inputTokens": undefined, "ai.usage.promptTokens": 800 }), CACHE_ADDED],
  ["AI SDK 4, OpenAI", "ai", aiSdk("openai.chat", "gpt-5", { openai: { cachedPromptTokens: 300, reasoningTokens: 20 } }), { ...CACHE_INSIDE, reasoning_tokens: 20 }],
  ["AI SDK 5, Bedrock", "ai", aiSdk("amazon-bedrock", ON_BEDROCK, { bedrock: { usage: { cacheWriteInputTokens: 200 } } }, { "ai.usage.totalTokens": 860, "ai.usage.cachedInputTokens": 300, "ai.request.headers.user-agent": "ai/5.0.90" }), { input_tokens: 1300, cache_write_tokens: 200, billed_items: null }],
  ["AI SDK 5, a Bedrock stream whose cache exceeds its input", "ai", aiSdk("amazon-bedrock", ON_BEDROCK, {}, { "ai.usage.cachedInputTokens": 900 }), { input_tokens: 1700, billed_items: null }],
  ["AI SDK 5 or 6, a Bedrock stream", "ai", aiSdk("amazon-bedrock", ON_BEDROCK, {}, { "ai.usage.totalTokens": 860, "ai.usage.cachedInputTokens": 300 }), { ...CACHE_INSIDE, unpriced_items: ["possibly_omitted_input_tokens"] }],
  ["AI SDK 6, Bedrock", "ai", aiSdk("amazon-bedrock", ON_BEDROCK, {}, { "ai.usage.inputTokenDetails.cacheReadTokens": 300 }), CACHE_INSIDE],
  ["AI SDK 5, Google", "ai", aiSdk("google.generative-ai", GEMINI, { google: { usageMetadata: GEMINI_USAGE } }), GEMINI_ROW],
  ["AI SDK, OpenRouter", "ai", aiSdk("openrouter.chat", "m", { openrouter: { usage: { promptTokens: 800, completionTokens: 60, cost: 0.25 } } }), { cost_usd: 0.25 }],
  ["AI SDK, OpenRouter on one's own key", "ai", aiSdk("openrouter.chat", "m", { openrouter: { usage: { promptTokens: 800, cost: 0.25, costDetails: { upstreamInferenceCost: 5 } } } }), { cost_usd: 5.25 }],
  ["AI SDK, its gateway", "ai", aiSdk("gateway", "m", { gateway: { cost: "0.125" } }), { cost_usd: 0.125 }],

  ["OpenLLMetry, Bedrock", "opentelemetry.instrumentation.bedrock", chat("aws.bedrock", CLAUDE, { cache_read_input_tokens: 300, total_tokens: 860 }), { ...CACHE_ADDED, cost_source: "catalogue" }],
  ["OpenLLMetry, Anthropic", "opentelemetry.instrumentation.anthropic", chat("anthropic", CLAUDE, { cache_read_input_tokens: 300, total_tokens: 860 }), CACHE_INSIDE],
  ["OpenLIT, Gemini", "openlit.instrumentation.google_ai_studio", chat("gemini", GEMINI, { reasoning_tokens: 40, cost: 0.00039 }), GEMINI_ROW],
  ["OpenLIT for Python, Bedrock", "openlit.instrumentation.bedrock", chat("aws.bedrock", ON_BEDROCK, { "cache_read.input_tokens": 300, cost: 0.0033 }), { ...CACHE_ADDED, cost_usd: 0.00339 }],
  ["OpenLIT for TypeScript, Anthropic", "@openlit/instrumentation-anthropic", chat("anthropic", CLAUDE, { "cache_read.input_tokens": 300 }), CACHE_ADDED],
  ["OpenLLMetry, CrewAI's agent", "opentelemetry.instrumentation.crewai.instrumentation", { ...asked("crewai", "gpt-5"), "gen_ai.operation.name": "invoke_agent", "gen_ai.response.model": "gpt-5", "traceloop.span.kind": "agent" }, NO_SPEND],
  ["OpenInference, CrewAI's total", "openinference.instrumentation.crewai", { "openinference.span.kind": "CHAIN", "llm.token_count.prompt": 800 }, NO_SPEND],
  ["OpenLIT, a cost that ignores the cache", "openlit.instrumentation.openai", chat("openai", "gpt-5", { "cache_read.input_tokens": 300, cost: 0.0016 }), { ...CACHE_INSIDE, cost_source: "catalogue" }],
  ["OpenInference, the provider's reply", "openinference.instrumentation.anthropic", { "openinference.span.kind": "LLM", "llm.model_name": CLAUDE, "output.value": { content: SECRET, usage: CLAUDE_USAGE } }, CLAUDE_ROW],
  ["OpenInference, a model's own JSON", "app", { "openinference.span.kind": "LLM", "llm.token_count.prompt": 5, "output.value": { usage: CLAUDE_USAGE } }, { input_tokens: 5 }],
  ["OpenInference, OpenAI's searches", "openinference.instrumentation.openai", { "openinference.span.kind": "LLM", "output.value": { output: ["search", "open_page", "search"].map((type) => ({ type: "web_search_call", action: { type, query: SECRET } })) } }, { billed_items: { web_searches: 2 } }],
  ["OpenInference, audio", "app", { "llm.token_count.prompt": 90, "llm.token_count.prompt_details.audio": 70 }, { billed_items: { input_audio_tokens: 70 } }],
  ["OpenInference, an agent's spend", "app", { "openinference.span.kind": "AGENT", "llm.token_count.prompt": 3, "llm.token_count.prompt_details.cache_read": 900, "llm.cost.total": 0.5 }, { kind: "llm", summed: true, input_tokens: 903, cost_usd: 0.5 }],
  ["OpenInference, an agent without any", "app", { "openinference.span.kind": "AGENT", "llm.model_name": CLAUDE, "llm.token_count.prompt": 0 }, NO_SPEND],

  ["Logfire, the start of a stream", "logfire.anthropic", { ...asked("anthropic", CLAUDE), "logfire.span_type": "span", request_data: { model: CLAUDE, stream: true } }, NO_SPEND],
  ["Logfire, the log at its end", "logfire.anthropic", { ...chat("anthropic", CLAUDE, { raw: CLAUDE_USAGE }), "logfire.span_type": "log", duration: 1.5, request_data: { model: CLAUDE, stream: true } },
    { ...CLAUDE_ROW, streaming: true, duration_ms: 1500, timestamp: new Date(START - 1500).toISOString() }],
  ["Logfire, before the conventions", "logfire.anthropic", { request_data: { model: CLAUDE, system: SECRET }, response_data: { usage: CLAUDE_USAGE } }, { ...CLAUDE_ROW, provider: "anthropic" }],
  ["Logfire, a span that is pending", "logfire.openai", { ...asked("openai", "gpt-5"), "logfire.span_type": "pending_span" }, NO_SPEND],
  ["Pydantic AI, Vertex", "pydantic-ai", chat("google-cloud", GEMINI, { output_tokens: 100, "details.thoughts_tokens": 40 }), GEMINI_ROW],
  ["Pydantic AI, its cache and audio", "pydantic-ai", chat("openai", "gpt-audio", { "details.cache_read_tokens": 300, "details.input_audio_tokens": 90 }), { ...CACHE_INSIDE, billed_items: { input_audio_tokens: 90 } }],
  ["Strands, with Bedrock's own input", "strands.telemetry.tracer", { ...chat("strands-agents", ON_BEDROCK, { cache_write_input_tokens: 200, total_tokens: 1060 }), "gen_ai.server.time_to_first_token": 310 },
    { provider: "bedrock", input_tokens: 1000, ttft_ms: 310, cost_usd: 0.00405 }],
  ["Google ADK, its response", "gcp.vertex.agent", { ...chat("gcp.vertex.agent", GEMINI), "gcp.vertex.agent.llm_response": { content: SECRET, usage_metadata: GEMINI_USAGE } }, GEMINI_ROW],
  ["Google ADK, thoughts apart", "gcp.vertex.agent", chat("gcp.vertex.agent", GEMINI, { "experimental.reasoning_tokens": 40 }), GEMINI_ROW],
  ["Google ADK, another maker's model", "gcp.vertex.agent", chat("gemini", "openai/gpt-5", { "experimental.reasoning_tokens": 40 }), { provider: "openai", output_tokens: 60 }],
  ["LiveKit, its cache", "livekit-agents", { ...chat("openai", "gpt-5", { input_cached_tokens: 300 }), "lk.llm_metrics": { ttft: 0.42 } }, { ...CACHE_INSIDE, ttft_ms: 420 }],
  ["LiveKit, a realtime turn", "livekit-agents", { ...chat("openai", "gpt-realtime", { output_audio_tokens: 50 }), "lk.realtime_model_metrics": { ttft: -1, input_token_details: { audio_tokens: 600, cached_tokens: 300, cached_tokens_details: { audio_tokens: 200 } } } },
    { ...CACHE_INSIDE, ttft_ms: null, billed_items: { input_audio_tokens: 600, cache_audio_read_tokens: 200, output_audio_tokens: 50 } }],
  ["Pipecat, Anthropic", "pipecat", { ...chat("anthropic", CLAUDE, { cache_read_input_tokens: 300 }), stream: true, "metrics.ttfb": 0.25 }, { ...CACHE_ADDED, ttft_ms: 250 }],
  ["Pipecat, Gemini", "pipecat", chat("gcp.gemini", GEMINI, { reasoning_tokens: 40 }), GEMINI_ROW],
  ["Pipecat, a realtime session's setup", "pipecat", { ...asked("openai", "gpt-realtime"), "gen_ai.operation.name": "llm_setup" }, NO_SPEND],
  ["Pipecat, its tool", "pipecat", { ...asked("gcp.gemini", GEMINI), "gen_ai.operation.name": "llm_tool_call", "tool.function_name": "weather" }, { kind: "tool", name: "weather" }],
  ["Pipecat, its response", "pipecat", { ...chat("gcp.gemini", GEMINI), "gen_ai.operation.name": "llm_response" }, { kind: "llm", output_tokens: 60 }],
  ["Pipecat, a transcript", "pipecat", { ...asked("openai", "whisper-1"), "gen_ai.operation.name": "stt", "metrics.audio_seconds": 30 }, { billed_items: { input_audio_seconds: 30 }, cost_usd: 0.003 }],
  ["Mastra", "@mastra/otel-exporter", { ...chat("anthropic", CLAUDE, { input_tokens: 1300, "cache_read.input_tokens": 300, "cache_creation.input_tokens": 200, "cache_creation.1h_input_tokens": 150 }), "mastra.metadata.tenantId": "acme", "mastra.metadata.note": SECRET },
    { ...CLAUDE_ROW, tenant: "acme" }],
  ["Langfuse, buckets apart", "langfuse-sdk", generation({ input: 800, input_cache_read: 300, output: 40, output_reasoning: 20, total: 1160 }, { "langfuse.observation.completion_start_time": JSON.stringify(new Date(START + 700)) }), { ...CACHE_ADDED, reasoning_tokens: 20, ttft_ms: 700 }],
  ["Langfuse, buckets that overlap", "langfuse-sdk", generation({ input: 800, input_cache_read: 300, output: 60, total: 860 }, { "langfuse.observation.cost_details": { input: 0.25, output: 0.5 } }), { ...CACHE_INSIDE, cost_usd: 0.75 }],
  ["Langfuse, cache writes given whole and by lifetime", "langfuse-sdk", generation({ input: 600, input_cache_read: 300, input_cache_creation: 200, input_ephemeral_5m_input_tokens: 50, input_ephemeral_1h_input_tokens: 150, output: 60, total: 1360 }), CLAUDE_ROW],
  ["Langfuse, Vertex's details", "langfuse-sdk", generation({ input: 0, input_modality_1: 500, cached_modality_1: 300, cached_content_token_count: 300, output: 0, output_modality_1: 60, thoughts_token_count: 40, total: 900 }), { ...CACHE_INSIDE, output_tokens: 100, reasoning_tokens: 40 }],
  ["Langfuse, a priority call", "langfuse-sdk", generation({ input: 800, input_priority: 500, input_priority_cache_read: 300, output: 60, output_priority: 60 }), { ...CACHE_INSIDE, output_tokens: 60, service_tier: "priority" }],
  ["Langfuse, a provider's usage", "langfuse-sdk", generation(CLAUDE_USAGE, { "langfuse.observation.input": SECRET }), CLAUDE_ROW],
  ["LangSmith, details as Python prints them", "langsmith", { ...chat("langchain", CLAUDE, { input_token_details: "{'cache_read': 300, 'audio': None}" }), "langsmith.span.kind": "llm", "langsmith.metadata.ls_provider": "anthropic" }, { ...CACHE_INSIDE, provider: "anthropic" }],
  ["LangSmith, a prompt template", "langsmith", { ...asked("langchain", CLAUDE), "langsmith.span.kind": "prompt" }, NO_SPEND],
  ["Genkit", "genkit-tracer", { "genkit:metadata:subtype": "model", "genkit:name": `vertexai/${GEMINI}`, "genkit:output": { message: SECRET, finishReason: "stop", usage: { inputTokens: 800, outputTokens: 60, thoughtsTokens: 40 } } }, GEMINI_ROW],
  ["Semantic Kernel", "app", { ...asked("openai", "gpt-5"), "gen_ai.response.prompt_tokens": 800, "gen_ai.response.completion_tokens": 60, "gen_ai.response.finish_reason": "FinishReason.LENGTH" }, { cost_usd: 0.0016, finish_reason: "length" }],
  ["Spring AI, Anthropic", "org.springframework.boot", chat("anthropic", CLAUDE, { "cache_read.input_tokens": "300", total_tokens: "860" }), CACHE_ADDED],
  ["Spring AI, OpenAI", "org.springframework.boot", chat("openai", "gpt-5", { "cache_read.input_tokens": "300", total_tokens: "860" }), CACHE_INSIDE],
  ["Spring AI, a tool", "app", { ...asked("spring_ai", ""), "gen_ai.operation.name": "framework", "spring.ai.kind": "tool_call", "spring.ai.tool.definition.name": "weather" }, { kind: "tool", name: "weather" }],

  ["LiteLLM, a cost of 0", "litellm", { ...chat("openai", "gpt-5"), "litellm.cost.total": 0 }, { cost_usd: 0.0016 }],
  ["LiteLLM, an alias", "litellm", { ...chat("openai", "smart"), "litellm.provider.model": "openai/gpt-5" }, { model: "smart", model_version: "gpt-5", cost_usd: 0.0016 }],
  ["LiteLLM, its response cache", "litellm", { ...chat("openai", "gpt-5"), "gen_ai.response.id": "chatcmpl-1_cache_hit1780315200.5", "gen_ai.cost.total_cost": 0 }, NO_SPEND],
  ["LiteLLM, a stored response", "litellm", { ...chat("openai", "gpt-5"), "litellm.call_type": "aget_responses", "litellm.cost.total": 0.5 }, NO_SPEND],
  ["LiteLLM, a batch under way", "litellm", { ...asked("openai", "gpt-5"), "gen_ai.response.id": "batch_1", "litellm.cost.total": 0 }, NO_SPEND],
  ["LiteLLM, a search", "litellm", { ...asked("tavily", "search"), "litellm.call_type": "asearch", "litellm.cost.total": 0.008 }, { kind: "tool", cost_usd: 0.008 }],
  ["LiteLLM, an MCP tool", "litellm", { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "find", "litellm.cost.total": 0.02 }, { kind: "tool", name: "find", cost_usd: 0.02 }],
  ["LiteLLM, a guardrail outside its call's cost", "litellm", { "litellm.guardrail.name": "shield", "litellm.cost.guardrail": 0.01, "litellm.guardrail.cost_in_spend": false }, { kind: "tool", name: "shield", cost_usd: 0.01 }],
  ["LiteLLM, a guardrail inside it", "litellm", { "litellm.guardrail.name": "shield", "litellm.cost.guardrail": 0.01, "litellm.guardrail.cost_in_spend": true }, NO_SPEND],
])("%s", (_, scope, attributes, expected) => {
  const row = rowOf(scope, attributes);
  expect(row).toMatchObject(expected);
  expect(JSON.stringify(row)).not.toContain("Wanda");
});

test("Claude Code's request has bare names, which mean nothing on another span", () => {
  const bare = {
    input_tokens: 800,
    output_tokens: 60,
    cache_read_tokens: 300,
    ttft_ms: 640,
    attempt: 2,
    speed: "fast",
  };
  const attributes = { "gen_ai.system": "anthropic", "gen_ai.request.model": CLAUDE, model: `${CLAUDE}[1m]`, ...bare };
  const request = { name: "claude_code.llm_request" };
  expect(rowOf("app", attributes, request)).toMatchObject({
    ...CACHE_ADDED,
    model: CLAUDE,
    ttft_ms: 640,
    retry_count: 1,
    service_tier: "fast",
  });
  expect(rowOf("app", { model: CLAUDE, success: false, status_code: 529 }, request)).toMatchObject({
    limit_class: "capacity",
  });
  expect(rowOf("app", attributes)).toMatchObject({ input_tokens: null, ttft_ms: null });
});

test("a Logfire stream that is refused is a call", () => {
  const attributes = { ...asked("openai", "gpt-5"), request_data: { model: "gpt-5", stream: true } };
  expect(rowOf("logfire.openai", attributes, { error: "429 Slow down" })).toMatchObject({
    kind: "llm",
    status: "rate_limited",
  });
});

test("an agent's total is not priced as one long prompt", () => {
  const long = chat("anthropic", "claude-sonnet-4-5", { input_tokens: 500_000, output_tokens: 0 });
  expect(rowOf("app", { ...long, "gen_ai.operation.name": "invoke_agent" }).cost_usd).toBe(1.5);
  expect(rowOf("app", long).cost_usd).toBe(3);
});

test("properties that hold content or a key stay out of metadata", () => {
  const key = `sk-${"a1B2".repeat(8)}`;
  const properties = {
    plan: "pro",
    message_id: "m-1",
    userMessage: "Hi Wanda",
    note: SECRET,
    state: '{"to":"Wanda"}',
    key,
  };
  const prefixed = Object.entries(properties).map(([name, value]) => [`ai.telemetry.metadata.${name}`, value]);
  for (const sent of [Object.fromEntries(prefixed), { metadata: properties }]) {
    expect(rowOf("app", { ...chat("openai", "gpt-5"), ...sent }).metadata).toEqual({
      plan: "pro",
      message_id: "m-1",
      key: "[masked]",
    });
  }
});

test.each([
  ["chat gpt-5", "chat gpt-5"],
  ["GET /ask?q=Wanda&page=2", "GET /ask"],
  ["Write to Wanda.task", "task"],
  [`SELECT * FROM notes WHERE text = '${SECRET}'`, "SELECT …"],
])("a span named %j is stored as %j", (name, stored) => {
  expect(read("app", {}, { name }).value.name).toBe(stored);
});
