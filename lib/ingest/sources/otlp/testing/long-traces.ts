import { START, type TestSpan } from "./export";

const call = (id: number): TestSpan => ({
  name: "chat gpt-4o",
  attributes: {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "gpt-4o",
    "gen_ai.response.id": `chatcmpl-${id}`,
    "gen_ai.usage.input_tokens": 1200,
    "gen_ai.usage.output_tokens": 80,
  },
});
const TOOL: TestSpan = { name: "execute_tool search", attributes: { "gen_ai.operation.name": "execute_tool" } };
const AGENT: TestSpan = { name: "invoke_agent", attributes: { "gen_ai.operation.name": "invoke_agent" } };
const PLAIN: TestSpan = { name: "work" };

/** A root that names the tenant, then `count - 1` spans that `place` makes from their ids, which start at 2. */
const parentsFirst =
  (root: TestSpan, place: (id: number) => TestSpan) =>
  (trace: number, count: number): TestSpan[] =>
    Array.from({ length: count }, (_, at) => ({
      ...(at === 0 ? { ...root, attributes: { ...root.attributes, "tokenscope.tenant": "acme" } } : place(at + 1)),
      ...{ trace, id: at + 1, start: START + at * 10 },
    }));

const flat = parentsFirst(AGENT, (id) => ({ ...(id % 2 ? TOOL : call(id)), parent: 1 }));

/** Each turn has a plain span around its model call, and a tool. */
const turns = (around: TestSpan): typeof flat =>
  parentsFirst(around, (id) => {
    const place = (id - 2) % 4;
    return { ...[around, PLAIN, call(id), TOOL][place], parent: [1, id - 1, id - 1, id - 3][place] };
  });

/** Each agent calls a model, and then the next agent. */
const chain = parentsFirst(AGENT, (id) => (id % 2 ? { ...AGENT, parent: id - 2 } : { ...call(id), parent: id - 1 }));

/** Agents and tools call each other, each with a label of its own. */
const labelledChain = parentsFirst(AGENT, (id) => {
  const { name, attributes } = [AGENT, call(id), TOOL][id % 3]!;
  return { name, attributes: { ...attributes, [`tokenscope.metadata.level${id % 3}`]: id }, parent: id - 1 };
});

/** One call at the top, and one at the very end. */
const plainChain = (trace: number, count: number): TestSpan[] =>
  parentsFirst(call(1), (id) => ({ ...(id === count ? call(id) : PLAIN), parent: id - 1 }))(trace, count);

const reversed =
  (spansOf: typeof flat): typeof flat =>
  (trace, count) =>
    spansOf(trace, count).reverse();

/** The spans of one trace, in their order of arrival. */
export const LONG_TRACES = {
  "flat, root first": flat,
  "flat, root last": reversed(flat),
  "turns, parents first": turns(AGENT),
  "turns, parents last": reversed(turns(AGENT)),
  "plain turns, parents first": turns(PLAIN),
  "plain turns, parents last": reversed(turns(PLAIN)),
  "one chain, parents first": chain,
  "a chain with labels, parents first": labelledChain,
  "a chain with labels, parents last": reversed(labelledChain),
  "a chain of calls, parents first": parentsFirst(AGENT, (id) => ({ ...call(id), parent: id - 1 })),
  "a plain chain, parents first": plainChain,
  "one chain, parents last": reversed(chain),
};
