import { expect, test } from "vitest";
import { codex } from "./codex";
import { createFormatReader, recogniseFormat } from "./recognise";

const START = Date.parse("2026-06-01T10:00:00Z");
const timeAt = (second) => new Date(START + 1000 * second).toISOString();
const idAt = (second) =>
  (START + 1000 * second).toString(16).padStart(12, "0").replace(/^.{8}/, "$&-") + "-7000-8000-000000000000";
const [PARENT, CHILD] = [idAt(0), idAt(100)];

const line = (second, type, payload) => ({ timestamp: timeAt(second), type, payload });
const meta = (second, more?) =>
  line(second, "session_meta", { id: idAt(second), timestamp: timeAt(second), model_provider: "openai", ...more });
const turn = (second, more?) => line(second, "turn_context", { model: "gpt-5", cwd: "/private", ...more });
const usage = (input_tokens, output_tokens = input_tokens / 10) => ({ input_tokens, output_tokens });
const count = (second, total, last?) =>
  line(second, "event_msg", {
    type: "token_count",
    info: { total_token_usage: usage(total), last_token_usage: last === undefined ? undefined : usage(last) },
  });
const copied = (lines) => lines.map((each) => ({ ...each, timestamp: timeAt(100.01) }));

function read(...lines) {
  const reader = codex.createReader(() => {});
  return lines.flatMap((each) => reader(each) ?? []);
}
const inputsOf = (...lines) => read(...lines).map((row) => row.input_tokens);

test("a call has its turn's model, its session and its own counts, and nothing else", () => {
  const last = { ...usage(900, 70), cached_input_tokens: 600, reasoning_output_tokens: 40, total_tokens: 970 };
  const lines = [
    meta(0, { base_instructions: "private" }),
    turn(1, { model: "gpt-5-codex" }),
    line(2, "event_msg", { type: "token_count", info: null }),
    line(3, "event_msg", { type: "token_count", info: { total_token_usage: last, last_token_usage: last } }),
    turn(4),
    count(5, 2000, 1100),
  ];
  expect(recogniseFormat(lines.map((value) => ({ value })))).toBe(codex);
  const [first, second] = read(...lines);
  expect(first).toEqual({
    id: `${PARENT}:0:970`,
    timestamp: timeAt(3),
    trace_id: PARENT,
    session_id: PARENT,
    provider: "openai",
    model: "gpt-5-codex",
    input_tokens: 900,
    cached_input_tokens: 600,
    output_tokens: 70,
    reasoning_tokens: 40,
    metadata: { source: "codex-log" },
  });
  expect(second).toMatchObject({ model: "gpt-5", input_tokens: 1100 });
});

test.each([
  ["repeated totals", [count(1, 100, 100), count(2, 100, 100), count(3, 200, 100)], [100, 100]],
  ["totals alone", [count(1, 100), count(2, 350)], [100, 250]],
  ["a context that overflowed", [count(1, 100, 100), count(2, 0, 0), count(3, 100, 100)], [100, 100]],
  ["a resumed session", [count(1, 100, 100), meta(0), count(900, 100, 100), count(905, 300, 200)], [100, 200]],
  ["totals that start again", [count(1, 100, 100), count(2, 300, 200), count(900, 100, 100)], [100, 200, 100]],
  ["two logs joined", [count(1, 100, 100), meta(100), count(101, 100, 100)], [100, 100]],
])("each call counts once with %s", (_, lines, inputs) => {
  const rows = read(meta(0), ...lines);
  expect(rows.map((row) => row.input_tokens)).toEqual(inputs);
  expect(new Set(rows.map((row) => row.id)).size).toBe(inputs.length);
});

test("totals that are no numbers reject their line, since they would give no id", () => {
  expect(() => read(meta(0), count(1, NaN, 100))).toThrow();
});

test("a response with a line of its own has its id, and the totals after it add nothing", () => {
  const response = (second, response_id, input) =>
    line(second, "token_usage_record", { thread_id: PARENT, response_id, usage: usage(input) });
  const lines = [count(1, 100, 100), response(2, "resp_a", 200), count(2, 300, 200), response(3, "resp_b", 50)];
  expect(read(meta(0), ...lines).map((row) => row.id)).toEqual([`${PARENT}:0:110`, "resp_a", "resp_b"]);
  expect(read(meta(100, { forked_from_id: PARENT }), ...copied([meta(0), ...lines]))).toEqual([]);
});

const history = (more?) => [meta(0), turn(1, more), count(2, 100, 100), count(3, 300, 200)];
const fork = meta(100, { forked_from_id: PARENT });
const ownCalls = [count(104, 300, 200), count(105, 700, 400)];

test.each([
  ["the pause after the copies", [fork, ...copied(history()), turn(103), ...ownCalls]],
  ["the copies' own times", [fork, ...history(), turn(103), ...ownCalls]],
  ["the parent's header alone", [meta(100), ...copied(history()), turn(103), ...ownCalls]],
  [
    "its turn's id, however slow the copying",
    [fork, turn(102, { turn_id: idAt(1) }), count(104, 300, 200), turn(104, { turn_id: CHILD }), count(104, 700, 400)],
  ],
  [
    "its first ordinal",
    [meta(100, { subagent_history_start_ordinal: 5 }), ...copied([...history(), count(0, 700, 400)])].map(
      (each, ordinal) => ({ ...each, ordinal }),
    ),
  ],
])("a fork's own calls are told from its parent's by %s", (_, lines) => {
  expect(read(...lines)).toMatchObject([
    { id: `${CHILD}:0:770`, session_id: CHILD, model: "gpt-5", input_tokens: 400 },
  ]);
});

test("a sub-agent that copies no usage keeps its first call, in its parent's session", () => {
  const lines = [meta(100, { forked_from_id: PARENT, session_id: PARENT }), ...copied([meta(0)]), turn(100.02)];
  expect(read(...lines, count(103, 100, 100))).toMatchObject([{ session_id: PARENT, input_tokens: 100 }]);
  expect(inputsOf(...lines, count(103, 100, 100), ...history())).toEqual([100, 100, 200]);
});

test("its log may be joined to Claude Code's and to plain rows", () => {
  const claude = { type: "assistant", sessionId: "s", message: { id: "msg_1", model: "claude-sonnet-4-5" } };
  const rows = [claude, meta(0), turn(1), count(2, 1000), { model: "gpt-4o" }].map((value) => ({ value }));
  const calls = rows.map(createFormatReader(recogniseFormat(rows), () => {})).filter(Boolean);
  expect(calls.map(({ value }) => value.model)).toEqual(["claude-sonnet-4-5", "gpt-5", "gpt-4o"]);
});
