import { gzipSync } from "node:zlib";
import fc from "fast-check";
import protobuf from "protobufjs/minimal.js";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { POST } from "@/app/otlp/v1/traces/route";
import { disconnect } from "@/lib/db/client";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { useTestDatabase } from "@/lib/db/testing/database";
import { freePort } from "@/lib/db/testing/free-port";
import { rows as store, UNCONFINED } from "@/lib/rows";
import { rollUpOrJoin } from "@/lib/rows/postgres/rollups/backlog";
import { expectAgreement } from "@/lib/rows/postgres/rollups/testing/expect-agreement";
import { spanLinkExpiry } from "@/lib/rows/postgres/write/span-links";
import { writeProblems } from "./health/write-problems";
import { CONTENT_TYPES, exportOf, SERIALISERS, spanIdOf, START, traceIdOf } from "./sources/otlp/testing/export";

useTestDatabase();
beforeEach(() => void vi.stubEnv("TOKENSCOPE_API_KEY", "key"));
afterEach(() => vi.unstubAllEnvs());
// A write that was put off must not outlive the database.
afterEach(() => writeProblems());

const [PROTOBUF, JSON_TYPE] = CONTENT_TYPES;
const CALL = { "gen_ai.operation.name": "chat", "gen_ai.system": "openai", "gen_ai.request.model": "gpt-4o" };
const USED = { ...CALL, "gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 10 };
const ROLES = {
  call: { attributes: USED },
  billed: { attributes: { ...USED, "gen_ai.usage.cost": 0.5 } },
  failed: { attributes: CALL, error: "500 The server had an error" },
  tool: { attributes: { "gen_ai.operation.name": "execute_tool" } },
  agent: { attributes: { ...CALL, "gen_ai.operation.name": "invoke_agent" } },
  spender: { attributes: { ...USED, "gen_ai.operation.name": "invoke_agent" } },
  plain: { attributes: { "http.request.method": "POST" } },
};

let traces = 0;
const rowsOf = async (trace) =>
  (await store.find(UNCONFINED, { anyId: traceIdOf(trace), limit: 10_000 })).sort((a, b) => a.id.localeCompare(b.id));
const kindsOf = async (trace) => (await rowsOf(trace)).map(({ kind }) => kind);

function post(body, type = JSON_TYPE, headers = {}, params = "") {
  headers = { authorization: "Bearer key", "content-type": type, ...headers };
  return POST(new Request(`http://localhost/otlp/v1/traces${params}`, { method: "POST", headers, body }));
}

/** Gives the reply's partial success, as OpenTelemetry's own exporters read it. */
async function send(spans, type = PROTOBUF, edit = (body) => body) {
  const reply = await post(edit(exportOf(spans, type, { "service.name": "spans" })), type);
  expect([reply.status, reply.headers.get("content-type")]).toEqual([200, type]);
  return SERIALISERS[type].deserializeResponse(new Uint8Array(await reply.arrayBuffer())).partialSuccess ?? undefined;
}

const editJson = (edit) => (body) => {
  const request = JSON.parse(body);
  edit(request.resourceSpans[0].scopeSpans[0].spans);
  return JSON.stringify(request);
};

async function statusOf(reply) {
  if (reply.headers.get("content-type") === JSON_TYPE) return reply.json();
  const reader = protobuf.Reader.create(Buffer.from(await reply.arrayBuffer()));
  return { code: reader.skip(1).uint32(), message: reader.skip(1).string() };
}

/** The rule as the manual gives it, worked out from the top down. */
function expectedKind(tree, at) {
  const isCall = (index) => ["call", "billed", "failed", "spender"].includes(tree[index].role);
  const children = (index) => [...tree.keys()].filter((child) => tree[child].parent === index);
  const reachesCall = (index) =>
    children(index).some((child) => isCall(child) || (tree[child].role !== "tool" && reachesCall(child)));
  const isDrawn = (index) => tree[index].role !== "plain" || children(index).some(isDrawn);
  if (!isDrawn(at)) return [];
  return tree[at].role === "tool" ? "tool" : isCall(at) && !reachesCall(at) ? "llm" : "step";
}

test("any tree gives the same rows in any order, split, encoding and concurrency, and again when resent", async () => {
  const node = fc.record({
    role: fc.constantFrom(...Object.keys(ROLES), "plain"),
    up: fc.constantFrom(1, 1, 1, 2, 3),
    batch: fc.nat(7),
  });
  let calls = 0;
  const run = async (nodes, mode, type) => {
    // Unjoined commits race in the database, as those of several replicas do.
    vi.stubEnv("TOKENSCOPE_JOIN_COMMITS", String(mode !== "replicas"));
    const trace = ++traces;
    const tree = nodes.map((sent, at) => ({ ...sent, parent: at >= sent.up ? at - sent.up : undefined }));
    const spans = tree.map(({ role, parent }, id) => ({ ...ROLES[role], trace, id, parent }));
    const exports = Array.from({ length: 8 }, (_, batch) => spans.filter(({ id }) => tree[id].batch === batch));
    const sendWhole = async (part) => expect(await send(part, type)).toBeUndefined();
    if (mode === "in turn") for (const part of exports) await sendWhole(part);
    else await Promise.all(exports.map(sendWhole));

    const rows = await rowsOf(trace);
    expect(rows.map(({ kind }) => kind)).toEqual(tree.flatMap((_, at) => expectedKind(tree, at)));
    for (const { kind, parent_id, input_tokens, cost_nanos, reported_cost_usd } of rows) {
      if (parent_id) expect(rows.map(({ id }) => id)).toContain(parent_id);
      if (kind !== "llm") expect([input_tokens, cost_nanos, reported_cost_usd]).toEqual([null, null, null]);
    }
    if (trace % 7 === 0) await rollUpOrJoin();
    expect(await send(spans, type === PROTOBUF ? JSON_TYPE : PROTOBUF)).toBeUndefined();
    expect(await rowsOf(trace)).toEqual(rows);
    calls += rows.filter(({ kind }) => kind === "llm").length;
  };
  const modes = fc.constantFrom("in turn", "joined", "replicas", "replicas");
  await fc.assert(
    fc.asyncProperty(
      fc.array(node, { minLength: 2, maxLength: 9, size: "max" }),
      modes,
      fc.constantFrom(...CONTENT_TYPES),
      run,
    ),
    { seed: 5, numRuns: process.env.TEST_DATABASE_URL ? 50 : 15, endOnFailure: true },
  );

  const query = { from: "2026-05-01", to: "2026-07-01", metrics: ["requests", "errors", "input_tokens", "cost_usd"] };
  expect(await expectAgreement(query)).toBe(calls);
  await rollUpOrJoin();
  expect(await expectAgreement(query)).toBe(calls);
  await expectAgreement({ ...query, group_by: ["kind"] });
});

test("a wrapper resent beside its late inner call is a duplicate, and other counts under its id are rejected", async () => {
  const trace = ++traces;
  const [outer, inner] = [
    { ...ROLES.call, trace, id: 1 },
    { ...ROLES.call, trace, id: 2, parent: 1 },
  ];
  await send([outer]);
  expect(await send([outer, inner])).toBeUndefined();
  expect(await kindsOf(trace)).toEqual(["step", "llm"]);
  const changed = { ...inner, attributes: { ...USED, "gen_ai.usage.input_tokens": 1 } };
  expect(await send([changed])).toMatchObject({ rejectedSpans: 1 });
});

test("two spans of one response count once, and calls that only share its id do not", async () => {
  const answered = (trace, id, rest) => ({
    trace,
    id,
    attributes: { ...USED, "gen_ai.response.id": "resp_1" },
    ...rest,
  });
  for (const order of [
    [0, 1, 2],
    [2, 1, 0],
  ]) {
    const trace = ++traces;
    const spans = [answered(trace, 1), answered(trace, 2, { ms: 1900 }), answered(trace, 3, { start: START + 5000 })];
    for (const at of [...order, ...order]) expect(await send([spans[at]])).toBeUndefined();
    expect(await kindsOf(trace)).toEqual(["step", "llm", "llm"]);
  }
});

test("a LiteLLM batch counts once, however many traces poll it", async () => {
  const attributes = {
    ...USED,
    "litellm.call_type": "aretrieve_batch",
    "gen_ai.response.id": "batch_7",
    "litellm.cost.total": 75,
  };
  for (const ms of [100, 200])
    expect(await send([{ trace: ++traces, scope: "litellm", attributes, ms }])).toBeUndefined();
  expect([...(await rowsOf(traces - 1)), ...(await rowsOf(traces))]).toMatchObject([
    { kind: "llm", service_tier: "batch", cost_nanos: 75e9 },
  ]);
});

test("plain spans make no rows, and expire unless a call arrives below them", async () => {
  const [lone, needed] = [++traces, ++traces];
  const links = async () => (await database.select(sql`SELECT id FROM span_links`)).length;
  const old = { ...ROLES.plain, trace: lone, start: Date.UTC(2018, 0), name: "\0".repeat(999) };
  expect(await send([old, { ...ROLES.plain, trace: needed, name: "POST /chat" }])).toBeUndefined();
  await spanLinkExpiry().step();
  await send([{ ...ROLES.call, trace: needed, id: 2, parent: 1 }]);
  expect(await links()).toBeGreaterThan(0);
  await spanLinkExpiry(-1000).step();
  expect([await links(), await rowsOf(lone)]).toEqual([0, []]);
  expect((await rowsOf(needed))[0]).toMatchObject({
    kind: "step",
    name: "POST /chat",
    service: "spans",
    duration_ms: 2000,
  });
});

test("rings of parents and a very deep chain each keep one call", async () => {
  const [self, ring, plainRing, deep] = [++traces, ++traces, ++traces, ++traces];
  await send([{ ...ROLES.call, trace: self, id: 1, parent: 1 }]);
  for (const id of [0, 2, 1, 3, 0, 1]) await send([{ ...ROLES.call, trace: ring, id, parent: (id + 1) % 4 }]);
  await send([0, 1].map((id) => ({ ...ROLES.plain, trace: plainRing, id, parent: 1 - id })));
  await send([{ ...ROLES.call, trace: plainRing, id: 2, parent: 0 }]);
  await send(
    Array.from({ length: 3000 }, (_, id) => ({
      ...ROLES[id ? "plain" : "call"],
      trace: deep,
      id,
      parent: id ? id - 1 : undefined,
    })),
  );
  await send([{ ...ROLES.call, trace: deep, id: 3000, parent: 2999 }]);
  for (const trace of [self, ring, plainRing, deep])
    expect((await kindsOf(trace)).filter((kind) => kind === "llm")).toHaveLength(1);
});

test.each(CONTENT_TYPES)("a bad span costs only itself, and still links its neighbours: %s", async (type) => {
  const trace = ++traces;
  const bad = { trace, id: 2, parent: 1, attributes: { ...USED, "gen_ai.usage.input_tokens": -4 } };
  const result = await send([{ ...ROLES.call, trace, id: 1 }, bad, { ...ROLES.call, trace, id: 3, parent: 2 }], type);
  expect(Number(result.rejectedSpans)).toBe(1);
  expect(result.errorMessage).toContain(`Span ${spanIdOf(2)}: input_tokens is negative`);
  expect(await kindsOf(trace)).toEqual(["step", "step", "llm"]);
});

test("JSON may have upper-case ids and integers past 2^53; ids that are not hex are rejected", async () => {
  const trace = ++traces;
  const spans = [1, 2, 3, 4].map((id) => ({ ...ROLES.call, trace, id, parent: id === 2 ? 1 : undefined }));
  const edit = editJson((sent) => {
    for (const key of ["traceId", "spanId", "parentSpanId"]) sent[1][key] = sent[1][key].toUpperCase();
    Object.assign(sent[1], { startTimeUnixNano: "<1780315200000000001>", endTimeUnixNano: "<1780315200000000102>" });
    sent[1].attributes.push({ key: "tokenscope.tenant", value: { intValue: "<9007199254740993>" } });
    sent[2].spanId = "7u4Zt+7CsXQ=";
    sent[3].traceId = "0".repeat(32);
    sent.push(null);
  });
  const result = await send(spans, JSON_TYPE, (body) => edit(body).replace(/"<(\d+)>"/g, "$1"));
  expect(result).toMatchObject({ rejectedSpans: "3", errorMessage: expect.stringContaining("16 hex digits") });
  expect(await rowsOf(trace)).toMatchObject([
    { kind: "step" },
    { kind: "llm", tenant: "9007199254740993", duration_ms: 0.000101 },
  ]);
});

test("an exception event classifies a failure, and none of its text is stored", async () => {
  const trace = ++traces;
  const attributes = {
    "exception.type": "APIStatusError",
    "exception.message": "Error code: 429 - insufficient_quota, for the prompt SECRET",
    "exception.stacktrace": "SECRET",
  };
  await send([{ trace, attributes: CALL, error: "", events: [{ name: "exception", afterMs: 1, attributes }] }]);
  const [row] = await rowsOf(trace);
  expect(row).toMatchObject({ status: "rate_limited", limit_class: "quota", error: "APIStatusError" });
  expect(JSON.stringify(row)).not.toContain("SECRET");
});

test.each([
  {
    "gen_ai.input.messages": JSON.stringify([{ role: "user", parts: [{ type: "text", content: "Write to\nWanda" }] }]),
  },
  { "llm.input_messages.0.message.content": "Write to Wanda" },
  { "gen_ai.prompt.0.content": "Write to Wanda" },
  { "ai.prompt.messages": JSON.stringify([{ content: "Write to Wanda" }]) },
])("a status message is stored without its echo of %j", async (content) => {
  const trace = ++traces;
  await send([{ trace, attributes: { ...CALL, ...content }, error: "400 The name 'Wanda' is blocked." }]);
  expect(await rowsOf(trace)).toMatchObject([{ http_status: 400, error: "400 The name '[removed]' is blocked." }]);
});

test("values nested without end are passed over", async () => {
  const [inJson, inProtobuf] = [++traces, ++traces];
  const nested = `${'{"arrayValue":{"values":['.repeat(50_000)}${"]}}".repeat(50_000)}`;
  const edit = (body) => String(body).replace('{"key":"gen_ai', `{"key":"deep","value":${nested}},$&`);
  expect(await send([{ ...ROLES.call, trace: inJson }], JSON_TYPE, edit)).toBeUndefined();

  const writer = protobuf.Writer.create();
  const fields = [1, 1, 1, 2, ...Array(20_000).fill([5, 1]).flat()];
  for (const field of fields) writer.uint32((field << 3) | 2).fork();
  fields.forEach(() => writer.ldelim());
  const prepend = (body) => Buffer.concat([writer.finish(), body]);
  expect(await send([{ ...ROLES.call, trace: inProtobuf }], PROTOBUF, prepend)).toBeUndefined();
  expect([await kindsOf(inJson), await kindsOf(inProtobuf)]).toEqual([["llm"], ["llm"]]);
});

describe.each(CONTENT_TYPES)("the protocol in %s", (type) => {
  test("takes gzip, an empty export, and defaults from the URL", async () => {
    const trace = ++traces;
    const body = gzipSync(exportOf([{ ...ROLES.call, trace }], type));
    expect((await post(body, type, { "content-encoding": "gzip" }, "?tenant=acme")).status).toBe(200);
    expect(await rowsOf(trace)).toMatchObject([{ tenant: "acme" }]);
    expect(await (await post("", type)).text()).toBe(type === PROTOBUF ? "" : "{}");
  });

  test("gives each refusal as a Status", async () => {
    const tooMany =
      type === PROTOBUF
        ? Buffer.concat(Array(50_001).fill(Buffer.from([10, 4, 18, 2, 18, 0])))
        : JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: Array(50_001).fill({}) }] }] });
    for (const [status, code, reply] of [
      [400, 3, await post("not an export", type)],
      [401, 16, await post("", type, { authorization: "Bearer wrong" })],
      [413, 8, await post(gzipSync(Buffer.alloc(33 * 2 ** 20)), type)],
      [413, 8, await post(tooMany, type)],
    ]) {
      expect([reply.status, reply.headers.get("content-type")]).toEqual([status, type]);
      expect(await statusOf(reply)).toEqual({ code, message: expect.stringMatching(/Send|Lower|send/) });
    }
  });

  test("mangled bytes are never a 500", async () => {
    const events = [{ name: "exception", afterMs: 1, attributes: { "exception.message": "429 slow down" } }];
    const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(0, 0x2d, 0x39))), {
      minLength: 1,
      maxLength: 3,
    });
    const seen = new Set();
    const run = async (changes) => {
      const trace = ++traces;
      const spans = Object.values(ROLES).map((role, id) => ({ ...role, trace, id, parent: id + 1, events }));
      const body = exportOf(spans.toReversed(), type, { "service.name": "mangled" });
      for (const [at, byte] of changes) body[at % body.length] = byte;
      seen.add((await post(body, type)).status);
    };
    await fc.assert(fc.asyncProperty(edits, run), { seed: 5, numRuns: 100 });
    expect([...seen].sort()).toEqual([200, 400]);
  });
});

test("another content type is a 415", async () => {
  expect((await post("{}", "text/plain")).status).toBe(415);
});

test("a database that is down is a 503, which exporters retry", async () => {
  await disconnect();
  vi.stubEnv("DATABASE_URL", `postgres://postgres@127.0.0.1:${await freePort()}/none`);
  onTestFinished(() => (vi.unstubAllEnvs(), disconnect()));
  const reply = await post(exportOf([ROLES.call], PROTOBUF), PROTOBUF);
  expect([reply.status, reply.headers.get("retry-after"), (await statusOf(reply)).code]).toEqual([503, "5", 14]);
});
