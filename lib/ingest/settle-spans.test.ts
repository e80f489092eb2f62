import fc from "fast-check";
import { expect, test } from "vitest";
import { EMPTY_BOOK } from "@/lib/pricing/book/price-book";
import { UNPRICED } from "@/lib/pricing/unpriced";
import { blankDraft } from "@/lib/trace/draft";
import type { StoredRow } from "@/lib/trace/row";
import type { StoredSpans } from "@/lib/trace/span-nodes";
import { spanTree } from "./settle-spans";

const tree = spanTree([], EMPTY_BOOK);
const LONG = "x".repeat(1000);

const node = fc.record({
  role: fc.constantFrom("llm", "llm", "tool", "step", "step", "plain", "plain", "advisor"),
  up: fc.constantFrom(1, 1, 1, 1, 1, 2, 3, 7),
  tenant: fc.constantFrom(null, null, null, "a", "b"),
  metadata: fc.dictionary(fc.constantFrom("p", "q", "r"), fc.constantFrom(1, LONG), { maxKeys: 1 }),
  batch: fc.nat(5),
  isResent: fc.constantFrom(false, false, false, true),
});

function spansOf(nodes) {
  const parents = nodes.map(({ up }, at) => (at >= up ? at - up : null));
  return nodes.map(({ role, tenant, metadata, batch, isResent }, at) => {
    // A round of a tool loop is a leaf, or lies above tools.
    const isInRound = nodes[parents[at]]?.role === "llm" && nodes[parents[parents[at]]]?.role === "advisor";
    const kind = isInRound ? "tool" : role === "llm" || role === "tool" ? role : "step";
    const row = {
      ...blankDraft().row,
      ...UNPRICED,
      ...{ id: `s${at}`, trace_id: "t", parent_id: parents[at] === null ? null : `s${parents[at]}`, retry_count: 0 },
      ...{ kind, timestamp: at, duration_ms: 100, tenant: tenant ?? "of the resource", metadata: { ...metadata } },
      own_labels: [...(tenant ? ["tenant"] : []), ...Object.keys(metadata).map((key) => `metadata.${key}`)],
    };
    if (kind === "llm") Object.assign(row, { model: "m", output_tokens: 1 }).metadata.response_id = `r${at >> 1}`;
    if (role === "advisor") row.metadata.spring_advisor = "call";
    return { row, isPlain: role === "plain", batches: isResent ? [batch, batch + 2] : [batch] };
  });
}

function readerOf(rows: StoredRow[]): StoredSpans {
  const above = (id) =>
    rows
      .filter((row) => row.id === id)
      .flatMap((row) => [row, ...(row.skip_to === id ? [] : above(row.skip_to ?? row.parent_id))]);
  const below = (id, levels) =>
    levels ? rows.filter((row) => row.parent_id === id).flatMap((row) => [row, ...below(row.id, levels - 1)]) : [];
  const responseOf = (row) => `${row.metadata.response_id} ${row.output_tokens}`;
  return {
    withAncestors: async (ids) => ids.flatMap(above),
    below: async (ids, levels) => ids.flatMap((id) => below(id, levels)),
    ofResponses: async (calls) => rows.filter((row) => calls.map(responseOf).includes(responseOf(row))),
  };
}

/** Stores the spans batch by batch, each settled with the rows that `read` gives, and kept as `keep` makes it. */
async function stored(spans, read, keep = (row) => row) {
  const [rows, kept] = [new Map(), new Map()];
  for (let batch = 0; batch < 8; batch++) {
    const arrived = spans.filter(({ batches }) => batches.includes(batch));
    const sent = arrived.filter(({ isPlain }) => !isPlain).map(({ row }) => row);
    const links = new Map(arrived.filter(({ isPlain }) => isPlain).map(({ row }) => [row.id, row]));
    for (const { row } of arrived) {
      for (let link = row; (link = kept.get(link.parent_id)) && !rows.has(link.id);) links.set(link.id, link);
    }
    const { added, outdated, change } = tree.settle(sent, await read([...rows.values()], sent, links), links);
    for (const { id } of outdated) rows.set(id, change(rows.get(id)));
    for (const row of added) if (!rows.has(row.id)) rows.set(row.id, keep({ ...row, received_at: 0 }));
    for (const [id, link] of links) kept.set(id, link);
  }
  return rows;
}

test("the related rows settle an export as its whole trace would without shortcuts", async () => {
  const counts = { related: 0, whole: 0, shortcuts: 0 };
  const counted = (name, rows) => ((counts[name] += rows.length), rows);
  const chain = fc.array(node, { maxLength: 60, size: "max" });
  const property = fc.asyncProperty(chain, fc.boolean(), async (nodes, isNearlyInOrder) => {
    // Only a span that comes after its ancestors is known to be deep.
    const inOrder = nodes.map((one, at) => ({ ...one, batch: (Math.floor(at / 12) + (at < 3 ? one.batch : 0)) % 6 }));
    const spans = spansOf(isNearlyInOrder ? inOrder : nodes);
    const asSent = (row) => ({ ...row, skip_to: null, own_labels: spans[Number(row.id.slice(1))].row.own_labels });
    const related = async (rows, sent, links) => counted("related", await tree.related(readerOf(rows), sent, links));
    const rows = [...(await stored(spans, related)).values()];
    counted(
      "shortcuts",
      rows.filter((row) => row.skip_to),
    );
    const whole = await stored(spans, (all) => counted("whole", all), asSent);
    expect(new Map(rows.map((row) => [row.id, asSent(row)]))).toEqual(whole);
  });
  await fc.assert(property, { seed: 13, numRuns: 300 });
  expect(counts.shortcuts).toBeGreaterThan(1000);
  expect(counts.related).toBeLessThan(0.7 * counts.whole);
});
