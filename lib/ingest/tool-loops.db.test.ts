import fc from "fast-check";
import { expect, test } from "vitest";
import { useTestDatabase } from "@/lib/db/testing/database";
import { rows as store, UNCONFINED } from "@/lib/rows";
import { ingestSpans } from "./ingest-spans";
import { encodingOf } from "./sources/otlp/encodings";
import { exportOf, START, traceIdOf } from "./sources/otlp/testing/export";

useTestDatabase();

const ASKED = {
  "gen_ai.operation.name": "chat",
  "gen_ai.system": "anthropic",
  "gen_ai.request.model": "claude-sonnet-4-5",
};
const advisor = (id, name) => ({ id, attributes: { "spring.ai.kind": "advisor", "spring.ai.advisor.name": name } });
const round = (id, parent, input, output) => ({
  id,
  parent,
  start: START + id * 5000,
  attributes: { ...ASKED, "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output },
});

const SPANS = [
  advisor(1, "call"),
  round(2, 1, 100_000, 10),
  { id: 3, parent: 1, attributes: { "spring.ai.kind": "tool_call" } },
  round(4, 3, 1000, 0),
  round(5, 3, 1000, 0),
  round(6, 1, 200_000, 20),
  round(7, 1, 300_000, 30),
  { id: 8, parent: 1, start: START + 40_000, attributes: ASKED, error: "Overloaded" },
];

async function send(spans) {
  const body = exportOf(spans, "application/x-protobuf");
  const reply = await ingestSpans(encodingOf("application/x-protobuf").decodeSpans(body), new URLSearchParams());
  expect(reply).toEqual({ rejected: 0, errorMessage: "" });
}

test("the running totals of Spring AI's tool loop count once, and as no long prompt, in any order of arrival", async () => {
  let trace = 0;
  const run = async (batches) => {
    trace++;
    const spans = SPANS.map((span) => ({ ...span, trace }));
    for (const batch of [0, 1, 2, 3, 0, 1, 2, 3]) await send(spans.filter((_, at) => batches[at] === batch));

    const calls = (await store.find(UNCONFINED, { anyId: traceIdOf(trace), limit: 100 })).filter(
      ({ kind }) => kind === "llm",
    );
    calls.sort((a, b) => a.timestamp - b.timestamp);
    expect(calls.map(({ input_tokens, summed, cost_nanos }) => [input_tokens, summed, cost_nanos])).toEqual([
      [1000, null, 3_000_000],
      [1000, null, 3_000_000],
      [300_000, true, 900_450_000],
      [null, null, null],
    ]);
  };
  const batches = fc.array(fc.nat(3), { minLength: SPANS.length, maxLength: SPANS.length });
  await fc.assert(fc.asyncProperty(batches, run), { seed: 3, numRuns: 15, endOnFailure: true });
});
