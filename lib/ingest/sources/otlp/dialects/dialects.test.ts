import { describe, expect, test } from "vitest";
import { createNormaliser } from "@/lib/trace/normalise";
import { encodingOf } from "../encodings";
import { readSpans } from "../read-spans";
import { CONTENT_TYPES, exportOf, spanIdOf, START, traceIdOf } from "../testing/export";

const SECRET = "the user's secret";
const CHAT = { "gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-4o" };
const OPENLIT = {
  ...CHAT,
  "gen_ai.server.time_to_first_token": 0.45,
  "gen_ai.server.time_per_output_token": 0.02,
  "gen_ai.usage.output_tokens": 9,
};
const ANTHROPIC = {
  anthropic: { usage: { input_tokens: 100, cache_read_input_tokens: 40, cache_creation_input_tokens: 30 } },
};
const vercelCall = (input, metadata) => ({
  attributes: {
    "ai.operationId": "ai.generateText.doGenerate",
    "ai.usage.promptTokens": input,
    "ai.response.providerMetadata": JSON.stringify(metadata),
  },
});
const chunk = (afterMs) => ({ name: "gen_ai.content.completion.chunk", afterMs });

// prettier-ignore
const CASES = {
  "GenAI, new names": [
    { parent: 7, name: "chat gpt-4o", attributes: {
      ...CHAT, "gen_ai.provider.name": "azure.ai.openai", "gen_ai.system": "openai", "gen_ai.response.model": "gpt-4o-2024-08-06",
      "gen_ai.usage.input_tokens": 1000, "gen_ai.usage.output_tokens": 50, "gen_ai.usage.cache_read.input_tokens": 600,
      "gen_ai.usage.cache_write.input_tokens": 100, "gen_ai.usage.reasoning.output_tokens": 20, "gen_ai.request.stream": true,
      "gen_ai.response.time_to_first_chunk": 0.57, "gen_ai.request.max_tokens": 64, "gen_ai.response.finish_reasons": ["length"],
      "openai.response.service_tier": "flex", "gen_ai.response.id": "chatcmpl-1", "http.response.header.x-request-id": ["req_1"],
      "gen_ai.input.messages": SECRET, "gen_ai.output.messages": SECRET, "gen_ai.system_instructions": SECRET,
    }, events: [{ name: "gen_ai.user.message", afterMs: 0, attributes: { content: SECRET } }] },
    { id: traceIdOf(1) + spanIdOf(1), trace_id: traceIdOf(1), parent_id: traceIdOf(1) + spanIdOf(7), timestamp: START, duration_ms: 2000,
      kind: "llm", name: "chat gpt-4o", status: "ok", provider: "azure", model: "gpt-4o", model_version: "gpt-4o-2024-08-06", input_tokens: 1000,
      output_tokens: 50, cached_input_tokens: 600, cache_write_tokens: 100, reasoning_tokens: 20, streaming: true, ttft_ms: 570,
      max_output_tokens: 64, finish_reason: "length", service_tier: "flex", provider_request_id: "req_1", metadata: { response_id: "chatcmpl-1" } },
  ],
  "GenAI, old names": [
    { attributes: { "gen_ai.system": "anthropic", "gen_ai.request.model": "m", "gen_ai.usage.prompt_tokens": "12", "gen_ai.usage.completion_tokens": 0,
      "gen_ai.response.finish_reasons": '["end_turn"]', "gen_ai.prompt": SECRET, "gen_ai.completion.0.content": SECRET } },
    { kind: "llm", provider: "anthropic", input_tokens: 12, output_tokens: 0, cached_input_tokens: null, finish_reason: "stop", ttft_ms: null },
  ],
  "GenAI, an embedding": [
    { attributes: { "gen_ai.operation.name": "embeddings", "gen_ai.usage.input_tokens": 8 } },
    { kind: "llm", input_tokens: 8, output_tokens: 0 },
  ],
  "GenAI, an agent with its total": [
    { attributes: { ...CHAT, "gen_ai.operation.name": "invoke_agent", "gen_ai.usage.input_tokens": 8 } },
    { kind: "llm", summed: true, input_tokens: 8 },
  ],
  "GenAI, a tool": [
    { attributes: { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "search", "gen_ai.tool.call.arguments": SECRET } },
    { kind: "tool", name: "search" },
  ],
  "OpenInference": [
    { attributes: { "openinference.span.kind": "LLM", "llm.provider": "aws", "llm.system": "anthropic", "llm.model_name": "m-1",
      "llm.invocation_parameters": JSON.stringify({ model: "m", stream: true, max_tokens: 99, system: SECRET }), "llm.token_count.prompt": 90,
      "llm.token_count.completion": 11, "llm.token_count.prompt_details.cache_read": 40, "llm.token_count.prompt_details.cache_write": 30,
      "llm.cost.total": 0.25, "llm.finish_reason": "tool_use", "llm.prompt_template.version": "1.10", "user.id": "u",
      metadata: JSON.stringify({ tenant: "acme", plan: "pro", state: { text: SECRET } }), "input.value": SECRET, "llm.output_messages.0.message.content": SECRET,
    }, events: [{ name: "First Token Stream Event", afterMs: 500 }] },
    { provider: "bedrock", model: "m", model_version: "m-1", streaming: true, max_output_tokens: 99, input_tokens: 90, cached_input_tokens: 40,
      cache_write_tokens: 30, reported_cost_usd: 0.25, finish_reason: "tool_calls", prompt_version: "1.10", ttft_ms: 500, itl_ms: 150,
      tenant: "acme", metadata: { user_id: "u", plan: "pro" } },
  ],
  "OpenInference, a chain": [{ attributes: { "openinference.span.kind": "CHAIN", "llm.token_count.prompt": 5 } }, { kind: "step", input_tokens: null }],
  "OpenLLMetry": [
    { attributes: { "llm.request.type": "chat", "gen_ai.request.model": "m", "llm.is_streaming": true, "gen_ai.usage.input_tokens": 90,
      "gen_ai.usage.cache_read_input_tokens": 40, "gen_ai.usage.cache_creation_input_tokens": 30, "llm.usage.reasoning_tokens": 3,
      "gen_ai.completion.0.finish_reason": "stop", "traceloop.association.properties.tenant_id": "acme", "traceloop.prompt.version": 4,
      "gen_ai.prompt.0.content": SECRET, "traceloop.entity.input": SECRET }, events: [chunk(300), chunk(320)] },
    { streaming: true, cached_input_tokens: 40, cache_write_tokens: 30, reasoning_tokens: 3, finish_reason: "stop", tenant: "acme", prompt_version: "4", ttft_ms: 300 },
  ],
  "OpenLLMetry, with events dropped": [{ attributes: CHAT, events: [chunk(900)], droppedEvents: 4 }, { ttft_ms: null }],
  "Vercel, a stream": [
    { attributes: { "ai.operationId": "ai.streamText.doStream", "ai.model.provider": "google.vertex.chat", "ai.model.id": "m", "ai.settings.maxRetries": 2,
      "ai.response.msToFirstChunk": 426.5, "ai.usage.inputTokens": 15, "ai.usage.outputTokens": 112, "ai.usage.cachedInputTokens": 5,
      "ai.response.finishReason": "tool-calls", "ai.telemetry.functionId": "chat", "ai.telemetry.metadata.promptVersion": "v2", "ai.response.text": SECRET } },
    { kind: "llm", provider: "google", model: "m", retry_count: 0, streaming: true, ttft_ms: 426.5, input_tokens: 15, output_tokens: 112,
      cached_input_tokens: 5, finish_reason: "tool_calls", route: "chat", prompt_version: "v2" },
  ],
  "Vercel, a wrapper": [{ attributes: { "ai.operationId": "ai.generateText", "ai.usage.promptTokens": 14 } }, { kind: "llm", summed: true, input_tokens: 14 }],
  "Vercel 7": [{ attributes: { ...CHAT, "gen_ai.client.operation.time_to_first_chunk": 0.3, "gen_ai.client.operation.time_per_output_chunk": 0.1,
    "gen_ai.usage.output_tokens": 101 } }, { ttft_ms: 300, itl_ms: 17, itl_source: "derived" }],
  "Vercel, an input that is Anthropic's own": [vercelCall(100, ANTHROPIC), { input_tokens: 170, cached_input_tokens: 40, cache_write_tokens: 30 }],
  "Vercel, an input that has Anthropic's cache": [vercelCall(170, ANTHROPIC), { input_tokens: 170, cached_input_tokens: 40, cache_write_tokens: 30 }],
  "Vercel, OpenAI's tier": [vercelCall(100, { openai: { serviceTier: "flex" } }), { input_tokens: 100, cached_input_tokens: null, service_tier: "flex" }],
  "OpenLIT, no cap": [{ attributes: { ...OPENLIT, "gen_ai.request.max_tokens": -1 } }, { output_tokens: 9, max_output_tokens: null }],
  "Python's marks for no value": [
    { attributes: { ...CHAT, "gen_ai.request.max_tokens": "<openai.Omit object>", "gen_ai.request.stream": "NOT_GIVEN", "llm.is_streaming": "None",
      "llm.usage.reasoning_tokens": "[]", "gen_ai.response.finish_reasons": "[null]", "metadata.user_api_key_team_alias": "None" } },
    { kind: "llm", max_output_tokens: null, streaming: null, reasoning_tokens: null, finish_reason: null, tenant: null },
  ],
  "OpenLIT, a stream": [
    { attributes: { ...OPENLIT, "gen_ai.request.stream": true, "gen_ai.usage.cost": 0.5 } },
    { ttft_ms: 450, itl_ms: 193.75, itl_source: "derived", reported_cost_usd: 0.5 },
  ],
  "OpenLIT, no stream and no price": [
    { attributes: { ...OPENLIT, "gen_ai.request.stream": false, "gen_ai.usage.cost": 0 } },
    { ttft_ms: null, itl_ms: null, reported_cost_usd: null },
  ],
  "OpenLIT, Anthropic's input": [
    { scope: "openlit.instrumentation.anthropic", attributes: { ...CHAT, "gen_ai.usage.input_tokens": 100, "gen_ai.usage.cache_read.input_tokens": 40 } },
    { input_tokens: 140 },
  ],
  "vLLM": [
    { attributes: { "gen_ai.latency.time_in_queue": 0.05, "gen_ai.latency.time_to_first_token": 0.25, "gen_ai.latency.e2e": 1.9,
      "gen_ai.usage.prompt_tokens": 7, "gen_ai.request.id": "cmpl-1" } },
    { kind: "llm", provider: "vllm", model: "api", queue_ms: 50, ttft_ms: 250, duration_ms: 1900, provider_request_id: "cmpl-1" },
  ],
  "vLLM's names in nanoseconds": [
    { attributes: { "gen_ai.latency.time_in_queue": 0.05, "gen_ai.latency.time_in_model_prefill": 2e8 } },
    { ttft_ms: 250 },
  ],
  "LiteLLM 1": [
    { name: "Received Proxy Server Request", attributes: { "gen_ai.operation.name": "acompletion", "gen_ai.system": "openai", "gen_ai.request.model": "m",
      "llm.is_streaming": "False", "gen_ai.usage.input_tokens": 10, "gen_ai.cost.total_cost": 0.002, "metadata.user_api_key_team_alias": "",
      "metadata.user_api_key_team_id": "team-1", "metadata.requester_metadata": SECRET,
      hidden_params: JSON.stringify({ additional_headers: { "llm_provider-x-request-id": "req_2" }, usage_object: { prompt_tokens: 10, prompt_tokens_details: { cached_tokens: 4 } } }) } },
    { kind: "llm", streaming: false, reported_cost_usd: 0.002, tenant: "team-1", provider_request_id: "req_2", cached_input_tokens: 4 },
  ],
  "LiteLLM 2": [
    { error: "", attributes: { ...CHAT, "litellm.team.id": "team-1", "litellm.team.alias": "acme", "litellm.provider.error.code": "529", "litellm.request.streaming": true } },
    { tenant: "acme", http_status: 529, limit_class: "capacity", streaming: true },
  ],
  "a failure that quotes its status": [
    { attributes: { ...CHAT, "error.type": "RateLimitError" }, error: "429 You exceeded your current quota, please check your plan and billing details." },
    { status: "rate_limited", http_status: 429, limit_class: "quota", input_tokens: null },
  ],
  "a timeout": [{ attributes: { ...CHAT, "error.type": "APITimeoutError" } }, { status: "timeout" }],
  "an abort": [{ attributes: { ...CHAT, "error.type": "APIUserAbortError" }, error: "Request was aborted." }, { status: "cancelled" }],
  "a stream that broke": [{ attributes: { ...CHAT, "gen_ai.response.time_to_first_chunk": 0.1 }, error: "" }, { status: "partial" }],
  "tokenscope.* over a dialect, and a span over its resource": [
    { attributes: { ...CHAT, "tokenscope.tenant": "own", "litellm.team.alias": "team", "gen_ai.prompt.name": "span's", "tokenscope.ttftMs": 5,
      "tokenscope.metadata.plan": "pro", "tokenscope.id": "mine" } },
    { id: traceIdOf(1) + spanIdOf(1), tenant: "own", prompt_name: "span's", service: "api", region: "eu", ttft_ms: 5, metadata: { plan: "pro" } },
  ],
};

describe.each(CONTENT_TYPES)("%s", (type) => {
  const resource = { "service.name": "api", "tokenscope.region": "eu", "tokenscope.prompt_name": "resource's" };
  const read = (span) => readSpans(encodingOf(type).decodeSpans(exportOf([span], type, resource)))[0];

  test.each(Object.entries(CASES))("%s", (_, [span, expected]) => {
    const normaliser = createNormaliser({ now: START, keepErrorBodies: true });
    const { value, isPlain, warnings } = read(span);
    const { row } = normaliser.normalise(value);
    expect(row).toMatchObject(expected);
    expect(JSON.stringify(row)).not.toContain(SECRET);
    expect([isPlain, ...warnings, ...normaliser.warnings()]).toEqual([false]);
  });

  test.each([
    { attributes: { "http.request.method": "POST", "gen_ai.request.model": "m", "gen_ai.conversation.id": "c" } },
    { name: "auth", scope: "litellm", attributes: { "gen_ai.request.model": "m" } },
    { name: "raw_gen_ai_request", attributes: { "gen_ai.system": "openai", "gen_ai.request.model": "m" } },
  ])("a span that only inherits a call's attributes is plain: %j", (span) => {
    expect(read(span).isPlain).toBe(true);
  });

  test("a time far longer than its span is ignored, with a warning", () => {
    const { value, warnings } = read({ attributes: { ...CHAT, "gen_ai.response.time_to_first_chunk": 450 } });
    expect(value.ttft_ms).toBeUndefined();
    expect(warnings).toEqual([expect.stringContaining("Send it in seconds")]);
  });
});
