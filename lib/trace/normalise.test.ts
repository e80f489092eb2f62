import { describe, expect, test } from "vitest";
import { createNormaliser } from "./normalise";

const now = Date.parse("2026-12-01T00:00:00Z");
const noon = Date.parse("2026-06-01T12:00:00Z");
const create = (options = {}) => createNormaliser({ now, keepErrorBodies: true, ...options });
function run(sent, options = {}) {
  const normaliser = create(options);
  return { ...normaliser.normalise({ id: "a", model: "m", ...sent }), warnings: normaliser.warnings().join("\n") };
}
const stored = (sent, options = {}) => run(sent, options).row;

describe("keys", () => {
  test("any case style, numbers as strings, empty as null", () => {
    const { row, warnings } = run({
      "TTFT (ms)": " 412.5 ",
      inputTokens: "10",
      Provider: "Vertex AI",
      tenant: "",
      release: 7,
      streaming: "TRUE",
    });
    expect(row).toMatchObject({
      ttft_ms: 412.5,
      input_tokens: 10,
      provider: "google",
      tenant: null,
      release: "7",
      streaming: true,
      timestamp: now,
    });
    expect(warnings).toBe("");
  });

  test("a rename outranks a name, and a name an alias", () => {
    expect(run({ prompt_tokens: 1, input_tokens: 2 })).toMatchObject({
      row: { input_tokens: 2 },
      warnings: expect.stringContaining("prompt_tokens"),
    });
    const renames = [
      ["ContextTokens", "input_tokens"],
      ["plan", "metadata.plan"],
    ];
    for (const sent of [
      { context_tokens: 3, input_tokens: 2 },
      { input_tokens: 2, ContextTokens: 3 },
    ]) {
      expect(stored({ ...sent, plan: "pro" }, { renames })).toMatchObject({
        input_tokens: 3,
        metadata: { plan: "pro" },
      });
    }
  });

  test("defaults fill only gaps", () => {
    const defaults = {
      tenant: "d",
      service: "d",
      provider: "OpenAI",
      streaming: "true",
      "metadata.a": "d",
      "metadata.b": "d",
    };
    expect(stored({ tenant: "own", service: "", metadata: { a: 1 } }, { defaults })).toMatchObject({
      tenant: "own",
      service: "d",
      provider: "openai",
      streaming: true,
      metadata: { a: 1, b: "d" },
    });
  });

  test.each([
    { timezone: "Mars/Base" },
    { defaults: { kind: "x" } },
    { defaults: { tenant: "x".repeat(257) } },
    { defaults: { id: "x" } },
    { renames: [["a", "nope"]] },
  ])("400 for %j", (options) => expect(() => create(options)).toThrow(expect.objectContaining({ status: 400 })));

  test("warnings are counted by row, and bounded", () => {
    const normaliser = create();
    const ids = [1, 2].map(() => normaliser.normalise({ model: "m", input_tokns: 5, prompt: "private" }).row.id);
    expect(ids[0]).not.toBe(ids[1]);
    expect(normaliser.warnings()).toEqual([
      expect.stringMatching(/input_tokns.*"input_tokens".*\(2 rows\)/),
      expect.stringMatching(/"prompt".*never stored/),
      expect.stringMatching(/resend/),
    ]);
    for (let n = 0; n < 500; n++) normaliser.normalise({ model: "m", [`k${n}`]: 1, finish_reason: `r${n}` });
    expect(normaliser.warnings()).toHaveLength(51);
  });
});

describe("rejections", () => {
  test.each([
    ["ttft_ms", -1],
    ["ttft_ms", "0x10"],
    ["duration_ms", 1e30],
    ["input_tokens", 2 ** 31],
    ["input_tokens", "1,200"],
    ["input_tokens", 1.5],
    ["input_tokens", true],
    ["cost_usd", 2e6],
    ["tenant", "😀".repeat(257)],
    ["tenant", {}],
    ["status", "meh"],
    ["kind", "x"],
    ["http_status", 42],
    ["streaming", "-1"],
    ["usage", { prompt_tokens: -1 }],
    ["usage", 5],
    ["timestamp", "soon"],
    ["timestamp", "2026-02-30T00:00:00Z"],
    ["timestamp", "2026-06-01T25:00:00Z"],
    ["timestamp", "2019-12-31T23:59:59Z"],
    ["timestamp", now + 864e5 + 1],
    ["timestamp", "01/06/2026"],
  ])("%s: %j", (field, value) =>
    expect(run({ [field]: value })).toMatchObject({ field, message: expect.stringContaining(field) }),
  );

  test("a sum can overflow too", () => {
    expect(run({ uncached_input_tokens: 2e9, cached_input_tokens: 2e9 }).field).toBe("input_tokens");
  });

  test("only a model call must say something", () => {
    for (const sent of [{}, { tenant: "a" }, 7, null, []])
      expect(create().normalise(sent)).toMatchObject({ field: null });
    for (const sent of [
      { kind: "tool" },
      { queue_ms: 0 },
      { status: "ok" },
      { tenant: "😀".repeat(256), model: "m" },
    ]) {
      expect(create().normalise(sent)).toHaveProperty("row");
    }
  });
});

describe("timestamps", () => {
  test.each([
    noon / 1e3,
    noon,
    noon * 1e3,
    `${noon}000000`,
    "2026-06-01 12:00",
    "2026-06-01T17:30:00+0530",
    "2026-06-01t12:00:00.0009z",
    "Mon, 01 Jun 2026 12:00:00 GMT",
    "Jun 1, 2026, 12:00:00 PM",
  ])("%j", (timestamp) => expect(stored({ timestamp }).timestamp).toBe(noon));

  test("milliseconds survive every unit", () => {
    for (let ms = 0; ms < 1000; ms++) {
      for (const timestamp of [(noon + ms) / 1e3, `${noon + ms}000000`])
        expect(stored({ timestamp }).timestamp).toBe(noon + ms);
    }
  });

  test.each([
    ["13/06/2026 08:00", "2026-06-13T12:00:00Z", false],
    ["2026-06-01T12:00:00Z", "2026-06-01T12:00:00Z", false],
    ["2026-03-08 01:59", "2026-03-08T06:59:00Z", false],
    ["2026-03-08 03:00", "2026-03-08T07:00:00Z", false],
    ["2026-11-01 01:30", "2026-11-01T05:30:00Z", true],
    ["2026-11-01 02:00", "2026-11-01T07:00:00Z", false],
  ])("%s in New York", (timestamp, instant, warns) => {
    const { row, warnings } = run({ timestamp }, { timezone: "America/New_York" });
    expect([row.timestamp, warnings !== ""]).toEqual([Date.parse(instant), warns]);
  });
});

describe("counts", () => {
  test("a broken stream's running usage gives its input, and leaves its output unknown", () => {
    const running_usage = { input_tokens: 40, cache_read_input_tokens: 60, output_tokens: 1 };
    expect(run({ running_usage })).toMatchObject({
      row: { input_tokens: 100, cached_input_tokens: 60, output_tokens: null },
      warnings: "",
    });
  });

  const anthropic = {
    input_tokens: 100,
    cache_read_input_tokens: 700,
    cache_creation_input_tokens: 0,
    output_tokens: 20,
  };
  test.each([
    ["OpenAI chat", { prompt_tokens: 900, completion_tokens: 40, prompt_tokens_details: { cached_tokens: 700 } }],
    ["OpenAI Responses", { input_tokens: 900, output_tokens: 40, input_tokens_details: { cached_tokens: 700 } }],
    ["Anthropic", { ...anthropic, cache_creation_input_tokens: 100, output_tokens: 40 }],
    [
      "Anthropic compaction",
      {
        ...anthropic,
        iterations: [anthropic, { input_tokens: 100, output_tokens: 20 }, { ...anthropic, type: "advisor_message" }],
      },
    ],
    [
      "Gemini",
      {
        promptTokenCount: 800,
        toolUsePromptTokenCount: 100,
        cachedContentTokenCount: 700,
        candidatesTokenCount: 10,
        thoughtsTokenCount: 30,
      },
    ],
    [
      "Gemini in Python",
      {
        prompt_token_count: 900,
        cached_content_token_count: 700,
        candidates_token_count: null,
        thoughts_token_count: 40,
      },
    ],
    [
      "Bedrock",
      {
        inputTokens: 200,
        cacheReadInputTokens: 700,
        cacheReadInputTokenCount: 700,
        outputTokens: 40,
        totalTokens: 940,
      },
    ],
    [
      "DeepSeek",
      { prompt_tokens: 900, completion_tokens: 40, prompt_cache_hit_tokens: 700, prompt_cache_miss_tokens: 200 },
    ],
    [
      "xAI",
      {
        prompt_tokens: 900,
        completion_tokens: 1,
        total_tokens: 940,
        prompt_tokens_details: { cached_tokens: 700 },
        completion_tokens_details: { reasoning_tokens: 39 },
      },
    ],
    ["LiteLLM", { prompt_tokens: 900, completion_tokens: 40, cache_read_input_tokens: 700 }],
    ["LangChain", { input_tokens: 900, output_tokens: 40, input_token_details: { cache_read: 700 } }],
    ["Vercel, as text", JSON.stringify({ inputTokens: 900, outputTokens: 40, cachedInputTokens: 700 })],
  ])("%s", (_, usage) =>
    expect(stored({ usage })).toMatchObject({ input_tokens: 900, cached_input_tokens: 700, output_tokens: 40 }),
  );

  test.each([
    [{ queue_time: 0.25 }, { queue_ms: 250, cached_input_tokens: null, output_tokens: null }],
    [{ cost: 0 }, { reported_cost_usd: 0 }],
    [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, { reported_cost_usd: 5.25 }],
    [{ cost_in_usd_ticks: 5e9 }, { reported_cost_usd: 0.5 }],
    [{ trafficType: "ON_DEMAND_FLEX" }, { service_tier: "flex" }],
    [
      { cache_creation: { ephemeral_5m_input_tokens: 2, ephemeral_1h_input_tokens: 3 } },
      { input_tokens: 6, cache_write_tokens: 5, cache_write_1h_tokens: 3 },
    ],
  ])("usage with %j", (usage, expected) =>
    expect(stored({ usage: { input_tokens: 1, ...usage } })).toMatchObject(expected),
  );

  test("explicit values win over usage", () => {
    expect(stored({ output_tokens: 0, cost_usd: 1, usage: { ...anthropic, cost: 2 } })).toMatchObject({
      input_tokens: 800,
      output_tokens: 0,
      reported_cost_usd: 1,
    });
  });

  test("a cache left out of the input is added to it", () => {
    const cache = { cached_input_tokens: 80, cache_write_tokens: 20 };
    expect(run({ input_tokens: 99, ...cache })).toMatchObject({
      row: { input_tokens: 199 },
      warnings: expect.stringContaining("added"),
    });
    expect(run({ input_tokens: 100, ...cache })).toMatchObject({ row: { input_tokens: 100 }, warnings: "" });
    expect(run({ uncached_input_tokens: 500, ...cache })).toMatchObject({ row: { input_tokens: 600 }, warnings: "" });
  });
});

describe("outcomes", () => {
  const stream = { ttft_ms: 100, duration_ms: 1100, output_tokens: 51 };
  test.each([
    [stream, { status: "ok", itl_ms: 20, itl_source: "derived" }],
    [
      { ...stream, itl_ms: 5 },
      { itl_ms: 5, itl_source: "measured" },
    ],
    [{ ...stream, itl_ms: 5, itl_source: "derived" }, { itl_ms: 20 }],
    [{ ...stream, reasoning_tokens: 1 }, { itl_ms: null }],
    [{ ...stream, streaming: false }, { itl_ms: null }],
    [{ ...stream, duration_ms: 50 }, { itl_ms: null }],
    [
      { ...stream, timeout_ms: 1100 },
      { status: "partial", itl_ms: null },
    ],
    [
      { ...stream, timeout_ms: 1100, finish_reason: "end_turn" },
      { status: "ok", finish_reason: "stop" },
    ],
    [
      { ...stream, error: "socket hang up" },
      { status: "partial", error_type: "network" },
    ],
    [
      { ...stream, error: { type: "overloaded_error" } },
      { status: "partial", limit_class: "capacity" },
    ],
    [
      { ...stream, http_status: 500 },
      { status: "error", error_type: "server" },
    ],
    [
      { ...stream, status: "Failed" },
      { status: "error", error_type: null },
    ],
    [{ error: "Request timed out." }, { status: "timeout" }],
    [{ error: { name: "ReadTimeout" } }, { status: "timeout" }],
    [
      { error: "Gateway Timeout", http_status: 504 },
      { status: "error", error_type: "server" },
    ],
    [{ error: "API key not valid", http_status: 400 }, { error_type: "auth" }],
    [{ error: "prompt is too long", http_status: 400 }, { error_type: "context_length" }],
    [
      { status: "429", headers: { "Retry-After": 2 } },
      { status: "rate_limited", http_status: 429, limit_class: "unknown", retry_after_ms: 2000, error_type: null },
    ],
    [
      { status: "failure", http_status: 529 },
      { status: "rate_limited", limit_class: "capacity" },
    ],
    [{ status: "throttled" }, { limit_class: "unknown" }],
    [
      { http_status: 503, headers: [["retry-after", "3"]] },
      { status: "error", limit_class: null, retry_after_ms: 3000 },
    ],
    [
      { http_status: 429, limit_class: "quota" },
      { limit_class: "quota", limit_evidence: "limit_class set by the sender" },
    ],
    [{ headers: { "x-ratelimit-remaining-tokens": "0" } }, { status: "ok", limit_class: null }],
    [
      { headers: { "apim-request-id": "b", "X-Request-Id": "a" }, error: { request_id: "req_c" } },
      { provider_request_id: "a" },
    ],
    [{ error: { request_id: "req_c" } }, { provider_request_id: "req_c" }],
  ])("%j", (sent, expected) => expect(stored(sent)).toMatchObject(expected));

  test("without error bodies, the classification stays", () => {
    const sent = { http_status: 429, error: { error: { code: "insufficient_quota" } } };
    expect(stored(sent, { keepErrorBodies: false })).toMatchObject({ error: null, limit_class: "quota" });
  });
});

describe("what is never stored", () => {
  const random = "a1B2c3D4".repeat(4);
  test.each([
    "sk-ant-api03-",
    "\\nsk-",
    "gsk_",
    "xai-",
    "AIza",
    "hf_",
    "ABSK",
    "Bearer ",
    "api-key: ",
    "Incorrect API key provided: ",
    "https://h/v1?key=",
    "https://u:",
  ])("a key after %j", (lead) => {
    const text = `${lead}${random}@h`;
    expect(
      JSON.stringify(stored({ error: { text, [text]: 1 }, headers: { "retry-after": text }, metadata: { text } })),
    ).not.toContain("a1B2");
  });

  test("ordinary words are not masked", () => {
    const error =
      "Invalid API key: authentication_error in task-0123456789abcdef, x-ratelimit-remaining-tokens: 123456789012345";
    expect(stored({ error }).error).toBe(error);
  });

  test("other headers, and prompts wherever they are named", () => {
    const messages = [{ content: "private" }];
    const row = stored({
      messages,
      headers: { "set-cookie": "private" },
      metadata: { prompt: "private", messages },
      error: { messages, authorization: "private" },
    });
    expect(JSON.stringify(row)).not.toContain("private");
  });

  test("oversized values are cut, and an error keeps its cause", () => {
    const error = { message: "x".repeat(1e6), code: "insufficient_quota" };
    const { row, warnings } = run({
      error,
      metadata: Object.fromEntries(Array.from({ length: 99 }, (_, n) => [n, "😀".repeat(2000)])),
    });
    expect(row).toMatchObject({ limit_class: "quota", error: { code: "insufficient_quota" } });
    expect(JSON.stringify(row.error).length).toBeLessThan(16_384);
    expect([Object.keys(row.metadata).length, [...row.metadata[0]].length]).toEqual([64, 1024]);
    expect(warnings).toMatch(/error .* cut[^]*metadata .* cut/);
  });

  test("deep nesting is cut, and __proto__ is only a key", () => {
    expect(run({ error: JSON.parse("[".repeat(50_000) + "]".repeat(50_000)) }).warnings).toContain("nested");
    expect(JSON.stringify(stored({ metadata: '{"__proto__":"a","constructor":1}' }).metadata)).toBe(
      '{"__proto__":"a","constructor":1}',
    );
  });
});
