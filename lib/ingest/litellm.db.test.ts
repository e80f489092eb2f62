import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { useTestDatabase } from "@/lib/db/testing/database";
import { postQuery } from "@/lib/features/explore/run-query";
import { findTraces } from "@/lib/features/explore/traces";
import { ingestLitellm } from "./ingest-litellm";

useTestDatabase();

const START = Date.UTC(2025, 5, 1, 12) / 1000;
const PROMPT = "Draft a letter to Wanda about the overdue invoice";

const success = (fields = {}) => ({
  id: `chatcmpl-${randomUUID()}`,
  call_type: "acompletion",
  status: "success",
  stream: true,
  cache_hit: null,
  custom_llm_provider: "openai",
  model: "gpt-4o",
  startTime: START,
  completionStartTime: START + 0.25,
  endTime: START + 1.5,
  response_time: 0.25,
  prompt_tokens: 2000,
  completion_tokens: 100,
  response_cost: 0.5,
  metadata: { user_api_key_team_id: "t-1", user_api_key_team_alias: "acme", user_api_key_hash: "feedface" },
  messages: [{ role: "user", content: PROMPT }],
  response: { model: "gpt-4o-2024-08-06", choices: [{ finish_reason: "length", message: { content: "Dear Wanda" } }] },
  error_str: null,
  error_information: { error_code: "", error_class: "", error_message: "" },
  ...fields,
});

const failure = (error_code, error_class, error_message, fields = {}) =>
  success({
    id: randomUUID(),
    status: "failure",
    stream: null,
    completionStartTime: START + 1.5,
    prompt_tokens: 0,
    completion_tokens: 0,
    response_cost: 0,
    response: {},
    error_str: error_message,
    error_information: { error_code, error_class, error_message, traceback: `File "x.py": ${PROMPT}` },
    ...fields,
  });

const post = (body, params = "") =>
  ingestLitellm(Buffer.from(typeof body === "string" ? body : JSON.stringify(body)), new URLSearchParams(params));
const rowsOf = async (id) => (await ask(findTraces, { id })).rows.toSorted((a, b) => a.retry_count - b.retry_count);

async function stored(payload, params = "") {
  expect(await post([payload], params)).toEqual({ accepted: 1, duplicates: 0, rejected: [], warnings: [] });
  return (await rowsOf(payload.id))[0];
}

describe("a successful call", () => {
  test("becomes a row without its conversation", async () => {
    const metadata = {
      user_api_key_team_alias: "acme",
      requester_metadata: { promptVersion: "1.10", question: PROMPT },
      prompt_management_metadata: { prompt_id: "letter", prompt_variables: { name: "Wanda" } },
    };
    const row = await stored(success({ metadata, request_tags: ["service:mail", PROMPT] }), "environment=prod");
    expect(row).toMatchObject({
      ...{ tenant: "acme", service: "mail", environment: "prod", prompt_name: "letter", prompt_version: "1.10" },
      ...{ provider: "openai", model: "gpt-4o", model_version: "gpt-4o-2024-08-06", status: "ok", streaming: true },
      ...{ input_tokens: 2000, cached_input_tokens: null, output_tokens: 100, finish_reason: "length" },
      ...{ timestamp: "2025-06-01T12:00:00.000Z", ttft_ms: 250, duration_ms: 1500, cost_usd: 0.5 },
    });
    expect(JSON.stringify(row)).not.toMatch(/Wanda|feedface/);
  });

  test.each([
    [{ end_user: "ana@example.com", session_id: "s" }, "ana@example.com", "s"],
    [{ metadata: { user_api_key_end_user_id: "u", requester_metadata: { user_id: "v", sessionId: "s" } } }, "u", "s"],
    [
      { metadata: { requester_metadata: { user_id: 7 }, requester_custom_headers: { "x-litellm-session-id": "s" } } },
      "7",
      "s",
    ],
    [{ end_user: "", trace_id: "t", metadata: { requester_metadata: { user_id: "ana@example.com" } } }, null, null],
    [{ end_user: "u".repeat(257), metadata: { user_api_key_user_id: "the key's owner" } }, null, null],
  ])("has its end user and session read: %#", async (fields, user_id, session_id) => {
    expect(await stored(success(fields))).toMatchObject({ user_id, session_id });
  });

  test("arrives in an array, as NDJSON or alone, and a bad neighbour costs it nothing", async () => {
    const [a, b, c] = [success(), success(), success()];
    expect(await post(`${JSON.stringify(a)}\n${JSON.stringify(b)}`)).toMatchObject({ accepted: 2 });
    expect(await post(a)).toMatchObject({ accepted: 0, duplicates: 1 });
    const reply = await post([null, c, { model: "m" }, success({ prompt_tokens: -1 })]);
    expect(reply).toMatchObject({ accepted: 1, rejected: [{ index: 0 }, { index: 2 }, { field: "input_tokens" }] });
  });

  test.each([
    ["2025-06-01 14:00:00.000250", "2025-06-01 14:00:00.100500", "2025-06-01T14:00:01", 100.25, 999.75],
    [String(START), String(START + 0.5), String(START + 2), 500, 2000],
    [START, START + 2, START + 2, null, 2000],
  ])("has its times read from %s", async (startTime, completionStartTime, endTime, ttft_ms, duration_ms) => {
    const row = await stored(success({ startTime, completionStartTime, endTime }), "timezone=Europe/Berlin");
    expect(row).toMatchObject({ timestamp: "2025-06-01T12:00:00.000Z", ttft_ms, duration_ms });
  });

  test("keeps its cost when its end time is wrong", async () => {
    const payload = success({ endTime: START - 1 });
    expect((await post(payload)).warnings).toEqual([expect.stringContaining("endTime")]);
    expect(await rowsOf(payload.id)).toMatchObject([{ duration_ms: null, cost_usd: 0.5 }]);
  });

  const CACHE = { prompt_tokens_details: { cached_tokens: 1200 }, cache_creation_input_tokens: 300 };
  const HEADERS = {
    "llm_provider-x-request-id": "req_1",
    "llm_provider-x-ratelimit-remaining-tokens": "7",
    "llm_provider-set-cookie": "a=b",
    x_ratelimit_remaining_tokens: 900,
    x_ratelimit_limit_requests: 60,
  };
  // prettier-ignore
  test.each([
    ["not streamed", { stream: null }, { streaming: false, ttft_ms: null, itl_ms: null }],
    ["cost 0", { response_cost: 0 }, { cost_source: "catalogue", cost_usd: 0.006 }],
    ["cost 0, unlisted", { response_cost: 0, model: "own", response: "text" }, { cost_usd: null }],
    ["no counts", { prompt_tokens: 0, completion_tokens: 0, response_cost: 0 }, { input_tokens: null, output_tokens: null, cost_usd: null }],
    ["team id", { metadata: { user_api_key_team_id: "t-1" } }, { tenant: "t-1", service: "litellm" }],
    ["cache", { metadata: { usage_object: CACHE } }, { input_tokens: 2000, cached_input_tokens: 1200, cache_write_tokens: 300 }],
    ["reasoning outside the completion", { response: { usage: { prompt_tokens: 2000, completion_tokens: 100, total_tokens: 2150 } } }, { output_tokens: 150, reasoning_tokens: 50 }],
    ["Anthropic's own shape", { response: { stop_reason: "tool_use", usage: { input_tokens: 500, cache_read_input_tokens: 1500 } } }, { input_tokens: 2000, cached_input_tokens: 1500, finish_reason: "tool_calls" }],
    ["Responses", { call_type: "aresponses", response: { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } } }, { finish_reason: "length" }],
    ["embedding", { call_type: "aembedding", stream: null, completion_tokens: 0, response: [] }, { kind: "llm", input_tokens: 2000, output_tokens: 0 }],
    ["prefix", { model: "vertex_ai/gemini-2.5-pro", custom_llm_provider: "vertex_ai_beta" }, { provider: "google", model: "gemini-2.5-pro" }],
    ["prefix alone", { model: "bedrock/converse/amazon.nova-pro-v1:0", custom_llm_provider: null }, { provider: "bedrock", model: "amazon.nova-pro-v1:0" }],
    ["a maker's prefix", { model: "openai/gpt-oss-120b", custom_llm_provider: "groq" }, { model: "openai/gpt-oss-120b" }],
    ["alias", { model_group: "smart", response: { model: "smart" } }, { model_version: null, metadata: { model_group: "smart" } }],
    ["headers", { hidden_params: { additional_headers: HEADERS } }, { provider_request_id: "req_1", headers: { "x-ratelimit-remaining-tokens": "7", "x-ratelimit-limit-requests": "60" } }],
    ["MCP", { call_type: "call_mcp_tool", metadata: { mcp_tool_call_metadata: { name: "search", arguments: {} } } }, { kind: "tool", name: "search" }],
    ["a stored response", { call_type: "aget_responses" }, { kind: "step", input_tokens: null }],
    ["a file", { call_type: "acreate_file", response_cost: 0 }, { kind: "step", name: "acreate_file" }],
  ])("%s", async (_, fields, expected) => {
    expect(await stored(success(fields))).toMatchObject(expected);
  });

  test("from LiteLLM's response cache is in no metric", async () => {
    await post([success(), success({ cache_hit: true, saved_cache_cost: 0.5, response_cost: 0 })], "service=cached");
    const metrics = ["requests", "input_tokens", "cost_usd"];
    const { rows } = await ask(postQuery, {
      from: "2025-06-01",
      to: "2025-06-02",
      metrics,
      filters: { service: "cached" },
    });
    expect(rows).toEqual([{ requests: 1, input_tokens: 2000, cost_usd: 0.5 }]);
  });
});

describe("spend that is not one chat", () => {
  /** Posts each payload by itself, twice, and gives the totals of them all. */
  async function totalOf(...payloads) {
    const service = randomUUID();
    for (const payload of [...payloads, ...payloads]) {
      expect(await post([payload], `service=${service}`)).toMatchObject({ rejected: [], warnings: [] });
    }
    const metrics = ["requests", "input_tokens", "cost_usd"];
    return (await ask(postQuery, { from: "2025-06-01", to: "2025-06-09", metrics, filters: { service } })).rows[0];
  }
  const NOTHING = { prompt_tokens: 0, completion_tokens: 0, response_cost: 0 };
  const onDay = (day) => ({ stream: null, startTime: START + day * 86_400, endTime: START + day * 86_400 + 1 + day });
  const batch = (id, day, status, fields = {}) =>
    success({
      id,
      ...onDay(day),
      call_type: "aretrieve_batch",
      response_cost: 480,
      response: { id, object: "batch", status },
      ...fields,
    });

  test("a batch counts once, whoever polls it and under whichever id", async () => {
    const id = `batch_${randomUUID()}`;
    const managed = btoa(`litellm_proxy;model_id:${"m".repeat(200)};llm_batch_id:${id}`);
    const total = await totalOf(
      batch(id, 0, "validating", { ...NOTHING, call_type: "acreate_batch" }),
      batch(id, 1, "in_progress", { response_cost: 0, prompt_tokens: 10 }),
      batch(id, 2, "completed", { model: "", hidden_params: { batch_models: ["gpt-4o", "gpt-4o"] } }),
      batch(id, 3, "completed", { metadata: {} }),
      batch(managed, 4, "completed"),
    );
    expect(total).toEqual({ requests: 1, input_tokens: 2000, cost_usd: 480 });
    expect((await rowsOf(id)).filter(({ kind }) => kind === "llm")).toMatchObject([
      { tenant: "acme", model: "gpt-4o", duration_ms: null },
    ]);
  });

  test.each([
    ["with no cost is priced at the batch rate", { response_cost: 0 }, 0.003],
    ["with more tokens than a row holds keeps its cost", { prompt_tokens: 3e9 }, 480],
  ])("a batch %s", async (_, fields, cost_usd) => {
    expect(await totalOf(batch(randomUUID(), 0, "completed", fields))).toMatchObject({ cost_usd });
  });

  test.each([true, false])("a response that is read again counts once: background %s", async (background) => {
    const id = `resp_${randomUUID()}`;
    const response = (day, call_type, status, fields) =>
      success({ id, ...onDay(day), call_type, response: { id, background, status }, ...fields });
    const made = background ? response(0, "aresponses", "queued", NOTHING) : response(0, "aresponses", "completed");
    const reads = [1, 2].map((day) => response(day, "aget_responses", "completed"));
    expect(await totalOf(made, ...reads)).toEqual({ requests: 1, input_tokens: 2000, cost_usd: 0.5 });
  });

  // prettier-ignore
  test.each([
    ["aimage_generation", { data: [{}, {}] }, { kind: "llm", billed_items: { images: 2 } }],
    ["atranscription", { duration: 12.5 }, { kind: "llm", billed_items: { input_audio_seconds: 12.5 } }],
    ["aspeech", null, { kind: "llm" }],
    ["arerank", { meta: { billed_units: { search_units: 1 } } }, { kind: "llm", billed_items: { rerank_searches: 1 } }],
    ["aocr", { usage_info: { pages_processed: 9 } }, { kind: "llm", billed_items: { input_document_pages: 9 } }],
    ["avideo_generation", { seconds: "8" }, { kind: "llm", billed_items: { output_video_seconds: 8 } }],
    ["asearch", {}, { kind: "tool", name: "asearch" }],
    ["avector_store_search", {}, { kind: "tool" }],
    ["acreate_container", {}, { kind: "tool" }],
    ["asend_message", {}, { kind: "tool" }],
    ["pass_through_endpoint", {}, { kind: "tool" }],
    ["avideo_status", {}, { kind: "step", cost_usd: null }],
  ])("%s", async (call_type, response, expected) => {
    const payload = success({ ...NOTHING, call_type, response, response_cost: 0.25 });
    expect(await stored(payload)).toMatchObject({ cost_usd: 0.25, ...expected });
  });

  test("a guardrail is a tool, once for all of a request's attempts, in the call's cost or not", async () => {
    const guardrail_information = [
      { guardrail_name: "pii", guardrail_cost: 0.1, guardrail_response: PROMPT },
      { guardrail_name: "shield", guardrail_cost: 0.02, guardrail_cost_in_spend: false },
      { guardrail_name: "free" },
    ];
    const request = { guardrail_information, trace_id: randomUUID(), litellm_call_id: randomUUID() };
    const payloads = [failure("500", "InternalServerError", "", request), success({ ...request, response_cost: 0.6 })];
    expect(await post(payloads)).toEqual({ accepted: 2, duplicates: 0, rejected: [], warnings: [] });
    const paid = (await rowsOf(request.trace_id)).filter(({ cost_usd }) => cost_usd);
    expect(Object.fromEntries(paid.map((row) => [row.name ?? row.kind, row.cost_usd]))).toEqual({
      llm: 0.5,
      pii: 0.1,
      shield: 0.02,
    });
    expect(paid.map(({ tenant }) => tenant)).toEqual(["acme", "acme", "acme"]);
  });

  test("an id too long for a row does not lose the call", async () => {
    expect(await totalOf(success({ id: `resp_${"x".repeat(400)}` }))).toMatchObject({ requests: 1, cost_usd: 0.5 });
  });
});

describe("a failure", () => {
  const EXHAUSTED = {
    x_ratelimit_remaining_requests: 0,
    x_ratelimit_limit_requests: 60,
    "llm_provider-retry-after": "7",
  };
  const BROKEN = { model_parameters: { stream: true }, completionStartTime: START + 0.5 };
  const typed = (error_rate_limit_type) => ({ error_information: { error_code: "429", error_rate_limit_type } });
  // prettier-ignore
  test.each([
    ["429", "RateLimitError", "Rate limit reached on tokens per min (TPM): Limit 30000, Used 29000, Requested 2000", {}, { status: "rate_limited", limit_class: "token_rate", input_tokens: null, output_tokens: null, ttft_ms: null }],
    ["429", "RateLimitError", "", { hidden_params: { additional_headers: EXHAUSTED } }, { limit_class: "request_rate", retry_after_ms: 7000 }],
    ["429", "RateLimitError", "litellm.RateLimitError: RateLimitError: OpenAIException", {}, { limit_class: "unknown" }],
    ["insufficient_quota", "RateLimitError", "No.", {}, { http_status: 429, limit_class: "quota" }],
    ["400", "BudgetExceededError", "Budget has been exceeded! Current cost: 10.2, Max budget: 10.0", {}, { limit_class: "quota" }],
    ["429", "tokens", "", typed("tokens"), { limit_class: "token_rate" }],
    ["429", "concurrent", "", typed("concurrent_requests"), { limit_class: "concurrency" }],
    ["429", "budget", "", typed("budget"), { limit_class: "quota" }],
    ["500", "InternalServerError", 'AnthropicError - {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}', {}, { limit_class: "capacity" }],
    ["408", "Timeout", "Connection timed out after 1.5 seconds.", {}, { status: "timeout", http_status: null }],
    ["500", "APIConnectionError", "Cannot connect to host", {}, { status: "error", error_type: "network", http_status: null }],
    ["401", "AuthenticationError", "No.", { model: "", custom_llm_provider: null, call_type: "" }, { kind: "llm", error_type: "auth" }],
    ["400", "ContextWindowExceededError", "No.", { model_parameters: { max_tokens: -5 } }, { error_type: "context_length" }],
    ["503", "MidStreamFallbackError", "It broke.", BROKEN, { status: "partial", ttft_ms: 500, streaming: true }],
    ["429", "RateLimitError", "", { call_type: "pass_through_endpoint" }, { kind: "llm", status: "rate_limited" }],
    ["499", "ClientDisconnected", "", {}, { status: "cancelled" }],
    ["", "", "", {}, { status: "error" }],
  ])("%s %s %s", async (code, errorClass, message, fields, expected) => {
    expect(await stored(failure(code, errorClass, message, fields))).toMatchObject(expected);
  });

  test.each([
    [`Bad input.\nMessages: \`[{'role': 'user', 'content': 'Wanda'}]\`\nmodel_group: \`x\``, "redacted-by-litellm"],
    ["Bad input. [type=string_type, input_value='Wanda', input_type=str]", null],
    ['Bad input. {"error": {"failed_generation": "Dear Wanda"}}', null],
    [`Bad input. Could not parse «${PROMPT.slice(6)}»`, [{ content: [{ type: "text", text: PROMPT }] }]],
    ["Bad input. Near: one\\ntwo Wanda\\nthr\\u00e9e", [{ content: "one\ntwo Wanda\nthrée four" }]],
    ["Bad input. Blocked 'Hi Wanda!'", "Hi Wanda!"],
    ["Bad input. The name 'Wanda' is blocked.", [{ content: PROMPT }]],
    ['Bad input. {"error": {"message": "Near \\"to Wanda\\"."}}', [{ content: PROMPT.toUpperCase() }]],
    ["Bad input. Found Wanda@example.com.", [{ content: "Please write to Wanda@example.com today" }]],
    ["Bad input.\nTraceback (most recent call last):\n  ask('Wanda')", null],
  ])("is stored without the prompt in %j", async (message, messages) => {
    const row = await stored(failure("400", "BadRequestError", message, { messages }));
    expect(row.error).toContain("Bad input.");
    expect(JSON.stringify(row)).not.toContain("Wanda");
  });

  test("loses a quoted telephone number, and keeps its own words where the prompt has them too", async () => {
    const message = '{"error":{"message":"It can\'t send 555-010-4477 now","type":"tokens"}}';
    const messages = [{ content: "An error message of a type that costs tokens: I can't ring 555 010 4477" }];
    const row = await stored(failure("429", "RateLimitError", message, { messages }));
    expect(row.error).toBe(`RateLimitError: ${message.replace("555-010-4477", "[removed]")}`);
  });
});

describe("attempts that share an id", () => {
  function attempts() {
    const id = randomUUID();
    const at = (second) => ({
      litellm_call_id: id,
      trace_id: `trace-${id}`,
      startTime: START + second,
      endTime: START + second + 1,
    });
    const payloads = [
      failure("429", "RateLimitError", "", { id, ...at(0) }),
      failure("429", "RateLimitError", "", { id, ...at(2) }),
      success({ ...at(4), model: "gpt-4o-mini" }),
    ];
    return { id, payloads };
  }
  const NUMBERED = [
    { retry_count: 0, status: "rate_limited" },
    { retry_count: 1, status: "rate_limited" },
    { retry_count: 2, status: "ok", model: "gpt-4o-mini" },
  ];

  test("are numbered by time within a batch, and a resend changes nothing", async () => {
    const { id, payloads } = attempts();
    expect(await post(payloads.toReversed())).toMatchObject({ accepted: 3 });
    for (const payload of payloads) expect(await post(payload)).toMatchObject({ accepted: 0, duplicates: 1 });
    expect(await rowsOf(id)).toMatchObject(NUMBERED);
    expect(await rowsOf(payloads[2].id)).toMatchObject([{ id }]);
  });

  test.each(["012", "021", "102", "120", "201", "210"])(
    "are one call across batches in the order %s",
    async (order) => {
      const { id, payloads } = attempts();
      for (const at of order) expect(await post(payloads[at], `service=${id}`)).toMatchObject({ accepted: 1 });
      expect(await post(payloads, `service=${id}`)).toMatchObject({ accepted: 0, duplicates: 3 });
      expect(await rowsOf(id)).toMatchObject(
        NUMBERED.map((row, at) => ({ ...row, timestamp: new Date((START + 2 * at) * 1000).toISOString() })),
      );
      const metrics = ["requests", "calls", "failed_calls", "call_duration_ms_avg", "cost_usd"];
      const { rows } = await ask(postQuery, {
        from: "2025-06-01",
        to: "2025-06-02",
        metrics,
        filters: { service: id },
      });
      expect(rows).toEqual([{ requests: 3, calls: 1, failed_calls: 0, call_duration_ms_avg: 5000, cost_usd: 0.5 }]);
    },
  );

  test("count once each when they are posted at the same time, twice", async () => {
    const { payloads } = attempts();
    const replies = await Promise.all(payloads.map((payload) => post(payload)));
    expect(replies.map(({ accepted }) => accepted)).toEqual([1, 1, 1]);
    expect(await post(payloads)).toMatchObject({ accepted: 0, duplicates: 3 });
  });

  test("are separate calls if each succeeded", async () => {
    const first = success();
    const both = [first, { ...first, startTime: START + 0.1 }];
    expect(await post(both)).toMatchObject({ accepted: 2 });
    expect(await post(both)).toMatchObject({ duplicates: 2 });
    expect(await rowsOf(first.id)).toMatchObject([{ retry_count: 0 }]);
  });
});
