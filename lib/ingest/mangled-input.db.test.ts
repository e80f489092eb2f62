import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { isAppError } from "@/lib/base/errors";
import { parse } from "@/lib/base/parse";
import { ask } from "@/lib/base/testing/ask";
import { useTestDatabase } from "@/lib/db/testing/database";
import { splitCostChange } from "@/lib/features/cost-change/cost-change";
import { diagnoseWindow } from "@/lib/features/diagnosis/diagnose";
import { postQuery, runQuery } from "@/lib/features/explore/run-query";
import { listTraces } from "@/lib/features/explore/traces";
import { getForecast } from "@/lib/features/forecast/endpoints";
import { comparePrompts } from "@/lib/features/prompts/compare-prompts";
import { querySchema } from "@/lib/query/query-schema";
import { UNCONFINED } from "@/lib/rows";
import { drainBelow } from "@/lib/rows/postgres/rollups/backlog";
import { mangledText, mangledValue } from "@/lib/trace/testing/mangle";
import { CSV, LITELLM_CALLS, ROW, SPAN_EXPORT } from "@/lib/trace/testing/sent-samples";
import { ingestBody } from "./ingest-body";
import { ingestLitellm } from "./ingest-litellm";
import { ingestSpans } from "./ingest-spans";
import { JSON_ENCODING } from "./sources/otlp/encodings";

useTestDatabase();

const NO_PARAMS = new URLSearchParams();
const json = (value) => Buffer.from(JSON.stringify(value));
const isStored = ({ accepted, duplicates }) => accepted + duplicates > 0;

/** Any failure but a 4xx fails the test. So does input that is always taken or always refused, since it shows nothing. */
async function expectAnswers(input, numRuns, send, isTaken = (reply) => Boolean(reply)) {
  const outcomes = new Set();
  async function answer(value) {
    try {
      outcomes.add(isTaken(await send(value)));
    } catch (error) {
      if (!isAppError(error) || error.status >= 500) throw error;
      outcomes.add(false);
    }
  }
  await fc.assert(fc.asyncProperty(input, answer), { seed: 8, numRuns });
  expect(outcomes).toEqual(new Set([true, false]));
}

beforeAll(() => ingestBody(json([ROW, ROW]), NO_PARAMS));

const RANGE = { from: "2025-06-01T00:00:00.5+02:00", to: "2025-06-03" };
// prettier-ignore
const FILTERS = {
  tenant: ["acme", null], status: { not: ["ok"] }, model: { contains: "gpt" }, http_status: 429, streaming: "true",
  ttft_ms: { gte: 1 }, input_tokens: [2000], cost_usd: { lt: 5, not: [1] }, "metadata.plan": "pro", "metadata.seats": { not: [1], gt: 2 },
};

test("filters", async () => {
  const field = fc.constantFrom(...Object.keys(FILTERS));
  const one = field.chain((name) =>
    fc.tuple(fc.oneof({ weight: 5, arbitrary: fc.constant(name) }, mangledText(name)), mangledValue(FILTERS[name])),
  );
  await expectAnswers(one, 150, async ([name, filter]) => {
    await ask(listTraces, { filters: JSON.stringify({ [name]: filter }) });
    return ask(postQuery, { ...RANGE, metrics: ["requests"], filters: { [name]: filter } });
  });
});

test("queries", () => {
  const shape = {
    interval: "6h",
    timezone: "Asia/Kolkata",
    group_by: ["metadata.plan"],
    order_by: "-requests",
    limit: 1,
  };
  return expectAnswers(mangledValue({ ...RANGE, ...shape, metrics: ["ttft_ms_p95"] }), 400, (query) =>
    runQuery(UNCONFINED, parse(querySchema, query)),
  );
});

test.each(["-timestamp", "cost_usd", "-input_tokens", "ttft_ms"])("cursors sorted by %s", async (sort) => {
  const { next_cursor } = await ask(listTraces, { sort, limit: 1 });
  const inside = mangledValue(JSON.parse(Buffer.from(next_cursor, "base64url").toString()));
  const cursors = fc.oneof(mangledText(next_cursor), {
    weight: 4,
    arbitrary: inside.map((value) => json(value).toString("base64url")),
  });
  await expectAnswers(cursors, 120, (cursor) => ask(listTraces, { sort, cursor }));
});

const COMPARED = { ...RANGE, baseline: { from: "2025-05-01", to: "2025-05-02" }, filters: { tenant: "acme" } };
test.each([
  ["diagnoses", diagnoseWindow, COMPARED],
  ["cost changes", splitCostChange, COMPARED],
  ["comparisons", comparePrompts, { ...RANGE, prompt_name: "p", baseline: "v1" }],
  ["forecasts", getForecast, { as_of: "2025-06-20T00:00:00Z", timezone: "UTC", filters: '{"tenant":"acme"}' }],
])("requests for %s", (_, report, valid) =>
  expectAnswers(mangledValue(valid), 80, (asked) => ask(report, { ...asked })),
);

test("rows", () => expectAnswers(mangledValue(ROW), 150, (row) => ingestBody(json(row), NO_PARAMS), isStored));

test.each([
  ["JSON", JSON.stringify({ traces: [ROW] })],
  ["CSV", CSV],
])("%s text", (_, valid) =>
  expectAnswers(mangledText(valid), 150, (text) => ingestBody(Buffer.from(text), NO_PARAMS), isStored),
);

test("ingest's URL parameters", () => {
  const params = mangledText(
    "service=api&timezone=Asia/Kolkata&map=Cost:cost_usd&metadata.a=b&date_order=dmy&encoding=utf-8",
  );
  return expectAnswers(params, 100, (text) => ingestBody(Buffer.from(CSV), new URLSearchParams(text)), isStored);
});

test("LiteLLM's payloads", () => {
  let serial = 0;
  const withOwnId = (call) => Buffer.from(JSON.stringify([call]).replace('"id":"', `"id":"${serial++}`));
  return expectAnswers(
    fc.oneof(...LITELLM_CALLS.map(mangledValue)),
    200,
    (call) => ingestLitellm(withOwnId(call), NO_PARAMS),
    isStored,
  );
});

test("spans", () => {
  let serial = 0;
  const inOwnTrace = (body) => Buffer.from(JSON.stringify(body).replace("aaaaaaaa", String(++serial).padStart(8, "0")));
  const send = (body) => ingestSpans(JSON_ENCODING.decodeSpans(inOwnTrace(body)), NO_PARAMS);
  return expectAnswers(mangledValue(SPAN_EXPORT), 150, send, ({ rejected }) => rejected === 0);
});

test("whatever was stored can be rolled up, and is counted", async () => {
  await drainBelow(1);
  const { rows } = await ask(listTraces, { limit: 5000, filters: '{"kind":"llm"}' });
  expect((await ask(postQuery, { from: "2020-01-01", to: "now+2d", metrics: ["requests"] })).rows).toEqual([
    { requests: rows.length },
  ]);
});
