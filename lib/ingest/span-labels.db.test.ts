import fc from "fast-check";
import { afterEach, beforeAll, expect, test, vi } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { useTestDatabase } from "@/lib/db/testing/database";
import { savePrice } from "@/lib/features/prices/custom-prices";
import { rows as store, UNCONFINED } from "@/lib/rows";
import { rollUpOrJoin } from "@/lib/rows/postgres/rollups/backlog";
import { expectAgreement } from "@/lib/rows/postgres/rollups/testing/expect-agreement";
import { ingestSpans } from "./ingest-spans";
import { encodingOf } from "./sources/otlp/encodings";
import { exportOf, spanIdOf, traceIdOf } from "./sources/otlp/testing/export";

useTestDatabase();
beforeAll(() => ask(savePrice, { model: "gpt-4o", provider_account: "b", input: 1, output: 1 }));
afterEach(() => vi.unstubAllEnvs());

const CALL = { "gen_ai.request.model": "gpt-4o", "gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 10 };
const ROLES = { call: CALL, tool: { "gen_ai.operation.name": "execute_tool" }, plain: {} };
const [LIST_NANOS, ACCOUNT_NANOS] = [350_000, 110_000];
const LABELS = ["tenant", "user_id", "service", "provider_account", "metadata.plan"];

let traces = 0;
const rowsOf = async (trace) =>
  (await store.find(UNCONFINED, { anyId: traceIdOf(trace), limit: 1000 })).sort((a, b) => a.id.localeCompare(b.id));
const prefixed = (labels) =>
  Object.fromEntries(Object.entries(labels).map(([name, value]) => [`tokenscope.${name}`, value]));

function send(spans, resource = {}, defaults = {}) {
  const body = exportOf(spans, "application/x-protobuf", prefixed(resource));
  return ingestSpans(encodingOf("application/x-protobuf").decodeSpans(body), new URLSearchParams(defaults));
}

test("a label is the span's, its nearest ancestor's, its resource's or the URL's, in any order of arrival", async () => {
  const labels = (...values) =>
    fc.dictionary(fc.constantFrom(...LABELS), fc.constantFrom(...values), { maxKeys: 3, noNullPrototype: true });
  const node = fc.record({
    role: fc.constantFrom("call", "call", "tool", "plain", "plain"),
    own: labels("a", "b", "c"),
    up: fc.constantFrom(1, 1, 2),
    batch: fc.nat(4),
  });
  const sender = fc.record({ resource: labels("resource", "b"), defaults: labels("url") });
  let [calls, inherited] = [0, 0];

  const run = async (nodes, senders, mode) => {
    // Unjoined commits race in the database, as those of several replicas do.
    vi.stubEnv("TOKENSCOPE_JOIN_COMMITS", String(mode !== "replicas"));
    const trace = ++traces;
    const tree = nodes.map((sent, id) => ({ ...sent, id, parent: id >= sent.up ? id - sent.up : undefined }));
    const spanOf = ({ id, parent, role, own }) => ({
      trace,
      id,
      parent,
      attributes: { ...ROLES[role], ...prefixed(own) },
    });
    const exports = senders.map(({ resource, defaults }, batch) => async () => {
      const spans = tree.filter((span) => span.batch === batch).map(spanOf);
      expect(await send(spans, resource, defaults)).toEqual({ rejected: 0, errorMessage: "" });
    });
    if (mode === "in turn") for (const sendOne of exports) await sendOne();
    else await Promise.all(exports.map((sendOne) => sendOne()));

    const stated = (span, name) => span && (span.own[name] ?? stated(tree[span.parent], name));
    const rows = await rowsOf(trace);
    for (const row of rows) {
      const span = tree.find(({ id }) => row.id.endsWith(spanIdOf(id)));
      const { resource, defaults } = senders[span.batch];
      const expected = LABELS.map((name) => stated(span, name) ?? resource[name] ?? defaults[name] ?? null);
      expect([row.tenant, row.user_id, row.service, row.provider_account, row.metadata?.plan ?? null]).toEqual(
        expected,
      );
      if (row.kind !== "llm") continue;
      expect(row.cost_nanos).toBe(row.provider_account === "b" ? ACCOUNT_NANOS : LIST_NANOS);
      calls++;
      if (!span.own.tenant && stated(span, "tenant")) inherited++;
    }
    if (trace % 7 === 0) await rollUpOrJoin();
    for (const sendOne of exports) await sendOne();
    expect(await rowsOf(trace)).toEqual(rows);
  };
  const property = fc.asyncProperty(
    fc.array(node, { minLength: 2, maxLength: 8, size: "max" }),
    fc.array(sender, { minLength: 5, maxLength: 5 }),
    fc.constantFrom("in turn", "in turn", "joined", "replicas"),
    run,
  );
  await fc.assert(property, { seed: 11, numRuns: 40, endOnFailure: true });

  expect(inherited).toBeGreaterThan(5);
  const query = { from: "2026-05-01", to: "2026-07-01", metrics: ["requests", "cost_usd"] };
  await rollUpOrJoin();
  expect(await expectAgreement({ ...query, group_by: ["tenant", "provider_account"] })).toBe(calls);
});

test("a response's id, and metadata past the limit, stay on their own span", async () => {
  const trace = ++traces;
  const long = "x".repeat(1000);
  const own = prefixed({ "metadata.a": long, "metadata.b": long, "metadata.c": long, "metadata.d": 1 });
  await send([{ trace, id: 2, parent: 1, attributes: CALL }]);
  await send([{ trace, id: 1, attributes: { ...own, "gen_ai.response.id": "resp_1" } }]);
  expect((await rowsOf(trace))[1].metadata).toEqual({ a: long, b: long, d: 1 });
});
