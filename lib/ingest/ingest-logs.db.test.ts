import { once } from "node:events";
import http from "node:http";
import { buffer } from "node:stream/consumers";
import { OTLPLogExporter as JsonExporter } from "@opentelemetry/exporter-logs-otlp-http";
import { OTLPLogExporter as ProtobufExporter } from "@opentelemetry/exporter-logs-otlp-proto";
import { logs, resources } from "@opentelemetry/sdk-node";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { POST } from "@/app/otlp/v1/logs/route";
import { useTestDatabase } from "@/lib/db/testing/database";
import { resetData } from "@/lib/rows/postgres/retention/testing/steps";
import { storedRows } from "@/lib/rows/testing/stored-rows";
import { writeProblems } from "./health/write-problems";
// prettier-ignore
import {
  CLAUDE_CALL, CLAUDE_CODE, claudeEvent, CODEX, CODEX_CALL, codexEvent, DETAILS, EMAIL, GEMINI_CALL, GEMINI_CLI, geminiEvent,
  GEN_AI_CALL,
} from "./sources/otlp/testing/agents";
import { CONTENT_TYPES, LOG_SERIALISERS, logsOf, START } from "./sources/otlp/testing/export";

useTestDatabase();
beforeEach(async () => {
  vi.stubEnv("TOKENSCOPE_API_KEY", "key");
  await resetData();
});
afterEach(() => vi.unstubAllEnvs());
afterEach(() => writeProblems());

const [PROTOBUF, JSON_TYPE] = CONTENT_TYPES;
const PRIVATE = "the patient has chest pain";
const WHO = { user_id: "u-17", session_id: "s-1" };

function post(path, body, type = JSON_TYPE, key = "key") {
  const headers = { authorization: `Bearer ${key}`, "content-type": type };
  return POST(new Request(`http://localhost/otlp/v1/${path}`, { method: "POST", headers, body }));
}

async function send(resource, records, type = PROTOBUF, params = "") {
  const reply = await post(`logs${params}`, logsOf(records, type, resource), type);
  expect([reply.status, reply.headers.get("content-type")]).toEqual([200, type]);
  return (
    LOG_SERIALISERS[type].deserializeResponse(new Uint8Array(await reply.arrayBuffer())).partialSuccess ?? undefined
  );
}

/** The rows of these records, which are sent in both encodings and must be taken without complaint. */
async function rowsOf(resource, ...records) {
  for (const type of CONTENT_TYPES) expect(await send(resource, records, type)).toBeUndefined();
  return storedRows();
}

test.each([
  ["protobuf", ProtobufExporter],
  ["JSON", JsonExporter],
])("OpenTelemetry's exporter of %s delivers an event, gzipped", async (_, Exporter) => {
  const server = http.createServer(async (request, response) => {
    const sent = { method: "POST", headers: request.headers, body: await buffer(request) };
    const reply = await POST(new Request(`http://localhost${request.url}`, sent));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(Buffer.from(await reply.arrayBuffer()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/otlp/v1/logs?environment=dev`;
  const exporter = new Exporter({ url, headers: { authorization: "Bearer key" }, compression: "gzip" });
  const provider = new logs.LoggerProvider({
    resource: resources.resourceFromAttributes({ "service.name": "renamed" }),
    processors: [new logs.BatchLogRecordProcessor({ exporter })],
  });
  const { attributes } = claudeEvent("api_request", CLAUDE_CALL);
  provider.getLogger("com.anthropic.claude_code.events").emit({ attributes });
  await provider.shutdown();
  expect(await storedRows()).toMatchObject([{ ...WHO, service: "renamed", environment: "dev", input_tokens: 10_000 }]);
});

describe("Claude Code", () => {
  test("a call has its cache in its input, and starts its duration before the event", async () => {
    const call = claudeEvent("api_request", { ...CLAUDE_CALL, model: "claude-sonnet-4-5[1m]", cost_usd: "0.0125" });
    // prettier-ignore
    expect(await rowsOf(CLAUDE_CODE, call)).toMatchObject([{
      ...WHO, tenant: "platform", trace_id: "turn-1", service: "claude-code", release: "2.1.0", timestamp: START,
      provider: "anthropic", model: "claude-sonnet-4-5", provider_request_id: "req_1", status: "ok", duration_ms: 4000,
      input_tokens: 10_000, cached_input_tokens: 9000, cache_write_tokens: 990, output_tokens: 200,
      cost_source: "reported", reported_cost_usd: 0.0125, service_tier: null,
    }]);
  });

  test.each([
    [{ cost_usd: 0 }, { cost_source: "catalogue" }],
    [{ cost_usd_micros: 12_500 }, { reported_cost_usd: 0.0125 }],
    [
      { cost_usd: 1, model: "in-house" },
      { cost_source: null, provider: null },
    ],
    [{ speed: "fast" }, { service_tier: "fast" }],
    [{ model: "us.anthropic.claude-sonnet-4-5-20250929-v1:0" }, { provider: "bedrock" }],
  ])("%j gives %j", async (attributes, expected) => {
    const call = claudeEvent("api_request", { ...CLAUDE_CALL, ...attributes });
    expect(await rowsOf(CLAUDE_CODE, call)).toMatchObject([expected]);
  });

  test("a failure is its last attempt, classed by its message and stored as its code", async () => {
    const body = { type: "error", error: { type: "rate_limit_error", message: "Limit of input tokens per minute" } };
    const failure = {
      model: "claude-sonnet-4-5",
      error: `429 ${JSON.stringify(body)}`,
      status_code: "429",
      attempt: 11,
    };
    const lost = { ...failure, error: "Connection error.", status_code: "undefined", attempt: "1" };
    const events = [claudeEvent("api_error", failure), claudeEvent("api_retries_exhausted", failure)];
    expect(await rowsOf(CLAUDE_CODE, ...events, claudeEvent("api_error", lost, START + 9000))).toMatchObject([
      { status: "rate_limited", limit_class: "token_rate", retry_count: 10, error: "rate_limit_error" },
      { status: "error", error_type: "network", http_status: null, retry_count: 0 },
    ]);
  });
});

describe("Codex", () => {
  test("only a stream's outcome is a call", async () => {
    const rows = await rowsOf(
      CODEX,
      codexEvent("api_request", { "http.response.status_code": 200, attempt: 0, duration_ms: "300" }),
      codexEvent("sse_event", { "event.kind": "response.completed", duration_ms: "3" }),
      { ...codexEvent("sse_event", { ...CODEX_CALL, cache_write_token_count: 0 }), eventName: "event otel/src/a.rs:1" },
    );
    // prettier-ignore
    expect(rows).toMatchObject([{
      ...WHO, trace_id: "s-1", provider: "openai", timestamp: START + 4000, duration_ms: null, cost_source: "catalogue",
      input_tokens: 5000, cached_input_tokens: 4000, cache_write_tokens: null, output_tokens: 300, reasoning_tokens: 200,
    }]);
  });

  test("each failed attempt and broken stream is one row", async () => {
    const refused = { "http.response.status_code": 429, "error.message": "HTTP 429", attempt: 1, duration_ms: "80" };
    const broken = { "error.message": "stream disconnected before completion" };
    const rows = await rowsOf(
      CODEX,
      codexEvent("api_request", { ...refused, endpoint: "/responses" }),
      codexEvent("api_request", { ...refused, endpoint: "/models" }),
      codexEvent("sse_event", { ...broken, "event.kind": "response.failed" }),
      codexEvent("sse_event", { ...broken, "event.kind": "response.completed" }),
    );
    expect(rows).toMatchObject([{ status: "rate_limited", retry_count: 1 }, { status: "error" }]);
  });

  test("a record with no time of its own has the one at which it was observed", async () => {
    const call = { ...codexEvent("sse_event", { ...CODEX_CALL, "event.timestamp": "" }), observedAt: START + 7 };
    expect(await rowsOf(CODEX, call)).toMatchObject([{ timestamp: START + 7 }]);
  });
});

describe("Gemini CLI", () => {
  test("of a call's two events, the one with the cache and the thoughts counts", async () => {
    const call = geminiEvent("api_response", { ...GEMINI_CALL, finish_reasons: ["stop"] });
    expect(await rowsOf(GEMINI_CLI, geminiEvent("", { ...GEN_AI_CALL, "event.name": DETAILS }))).toEqual([]);
    // prettier-ignore
    expect(await rowsOf(GEMINI_CLI, geminiEvent("api_request"), call)).toMatchObject([{
      ...WHO, trace_id: "turn-1", provider: "google", finish_reason: "stop",
      input_tokens: 1050, cached_input_tokens: 600, output_tokens: 500, reasoning_tokens: 400,
    }]);
  });

  test("zeros stand for a response without usage", async () => {
    const call = geminiEvent("api_response", { input_token_count: 0, output_token_count: 0, total_token_count: 0 });
    expect(await rowsOf(GEMINI_CLI, call)).toMatchObject([{ input_tokens: null, output_tokens: null }]);
  });

  test.each([
    [{ error: "Resource exhausted", status_code: 429 }, "rate_limited"],
    [{ error: "The user aborted a request.", "error.type": "AbortError" }, "cancelled"],
  ])("the error %j is %s", async (attributes, status) => {
    expect(await rowsOf(GEMINI_CLI, geminiEvent("api_error", attributes))).toMatchObject([{ status }]);
  });
});

test("the conventions' event is a call once it has an outcome", async () => {
  const asked = { "gen_ai.request.model": "gpt-4o", "gen_ai.input.messages": PRIVATE };
  const rows = await rowsOf(
    { "service.name": "api" },
    { eventName: DETAILS, attributes: asked },
    { eventName: DETAILS, attributes: { ...GEN_AI_CALL, "user.id": "u-17", "gen_ai.conversation.id": "s-1" } },
    { eventName: DETAILS, attributes: { ...asked, "error.type": "RateLimitError", "user.id": EMAIL }, at: START + 1 },
  );
  expect(rows).toMatchObject([
    { ...WHO, model: "gpt-4o", input_tokens: 1000, trace_id: null },
    { status: "rate_limited", user_id: null },
  ]);
  expect(JSON.stringify(rows)).not.toMatch(/chest|example\.com/);
});

test.each([
  [CLAUDE_CODE, claudeEvent, "tool_result", "api_error"],
  [CODEX, codexEvent, "tool_result", "api_request"],
  [GEMINI_CLI, geminiEvent, "tool_call", "api_error"],
])("%j gives rows for tools and errors, with no content or address", async (resource, event, tool, failure) => {
  const names = "prompt error error.message error_type arguments output tool_input function_args response_text";
  const content = Object.fromEntries(names.split(" ").map((name) => [name, `Bad request, ${PRIVATE}`]));
  const ran = { tool_name: "shell", function_name: "shell", success: "false", duration_ms: "20" };
  const rows = await rowsOf(
    { ...resource, "enduser.id": EMAIL },
    { ...event(tool, { ...content, ...ran, metadata: '{"file": "chest"}' }), body: PRIVATE },
    event(failure, { ...content, model: "some-model" }),
    event("user_prompt", content),
  );
  expect(rows).toMatchObject([
    { ...WHO, kind: "tool", name: "shell", status: "error", duration_ms: 20 },
    { kind: "llm", status: "error" },
  ]);
  expect(JSON.stringify(rows)).not.toMatch(/chest|patient|example\.com/);
});

test("a setting names people by their addresses", async () => {
  vi.stubEnv("TOKENSCOPE_AGENT_EMAILS", "true");
  expect(await rowsOf(CODEX, codexEvent("sse_event", CODEX_CALL))).toMatchObject([{ user_id: EMAIL }]);
});

test("the resource's team comes before the URL's", async () => {
  await send(CODEX, [codexEvent("sse_event", CODEX_CALL, START)], PROTOBUF, "?tenant=web");
  await send({ ...CODEX, team: "data" }, [codexEvent("sse_event", CODEX_CALL)], PROTOBUF, "?tenant=web");
  expect(await storedRows()).toMatchObject([{ tenant: "web" }, { tenant: "data" }]);
});

test.each(CONTENT_TYPES)("a bad event costs no other, and the reply in %s names it", async (type) => {
  const events = ["-1", "300"].map((count) => codexEvent("sse_event", { ...CODEX_CALL, output_token_count: count }));
  const { rejectedLogRecords, errorMessage } = await send(CODEX, events, type);
  expect(Number(rejectedLogRecords)).toBe(1);
  expect(errorMessage).toMatch(/^Event codex.sse_event: output_tokens/);
  expect(await storedRows()).toHaveLength(1);
});

test("another program's logs are not stored, and the reply says so", async () => {
  const reply = await send({ "service.name": "shop" }, [{ attributes: { "event.name": "api_request", model: "a" } }]);
  expect(reply.errorMessage).toContain("were not stored");
  expect(await storedRows()).toEqual([]);
});

test.each([
  ["logs", "{", JSON_TYPE, "key", 400, "resourceLogs"],
  ["logs", '{"resourceSpans": []}', JSON_TYPE, "key", 400, "holds spans"],
  ["logs", "\n\x7f", PROTOBUF, "key", 400, "logs export"],
  ["logs", "{}", "text/plain", "key", 415, "Content-Type"],
  ["logs", "{}", JSON_TYPE, "wrong", 401, '"code":16'],
  ["metrics", "{}", JSON_TYPE, "wrong", 401, '"code":16'],
  ["metrics", '{"resourceMetrics": [{}]}', JSON_TYPE, "key", 200, "{}"],
])("%s answers %j as %s with the key %s by %i", async (path, body, type, key, status, words) => {
  const reply = await post(path, body, type, key);
  expect([reply.status, await reply.text()]).toEqual([status, expect.stringContaining(words)]);
});
