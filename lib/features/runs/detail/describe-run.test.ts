import { describe, expect, test } from "vitest";
import { blankDraft } from "@/lib/trace/draft";
import { describeRun } from "./describe-run";
import type { DetailRow } from "./turns";

type Fields = Partial<DetailRow>;

const BLANK = { ...blankDraft().row, trace_id: "run", duration_ms: 900 } as DetailRow;

/** One row a second, unless it has a time of its own. */
const runOf = (rows: Fields[]) =>
  describeRun(rows.map((row, at) => ({ ...BLANK, id: `row-${at}`, timestamp: at * 1000, ...row })).toReversed())!;
const sentences = (rows: Fields[]) => runOf(rows).findings.map(({ sentence }) => sentence);

const turn = (input_tokens: number | null, cached_input_tokens: number | null = null, rest: Fields = {}): Fields => ({
  model: "m",
  input_tokens,
  cached_input_tokens,
  ...rest,
});
const tool = (name: string, rest: Fields = {}): Fields => ({ kind: "tool", name, ...rest });
const times = (count: number, rows: (at: number) => Fields[]) =>
  Array.from({ length: count }, (_, at) => rows(at)).flat();

const WARM = [turn(4000, 0), turn(5000, 4000)];
const FAILED = { status: "error" } as const;

test("a healthy run has no findings", () => {
  const rows = times(8, (at) => [turn(3000 + at * 700, at && 2300 + at * 700), tool(at % 2 ? "read" : "search")]);
  expect(runOf(rows).findings).toEqual([]);
});

describe("the context grew", () => {
  test("names both ends and the largest step", () => {
    expect(runOf([turn(2000), turn(3000), turn(31_000), turn(32_000)]).findings).toEqual([
      {
        kind: "context_grew",
        sentence: "The context grew from 2,000 tokens at turn 1 to 32,000 tokens at turn 4.",
        evidence: [
          "The largest step was 28,000 tokens, at turn 3.",
          "The conversation on m sent 68,000 tokens in all.",
        ],
        row: { id: "row-2", retry_count: 0 },
      },
    ]);
  });

  test("is seen across a sub-agent's turns, and before a compaction", () => {
    expect(sentences([turn(9000), turn(20_000), turn(500), turn(700), turn(40_000), turn(3000)])).toEqual([
      "The context grew from 9,000 tokens at turn 1 to 40,000 tokens at turn 5.",
    ]);
  });

  test("is told apart from its growth after a compaction", () => {
    expect(sentences([2, 20, 40, 3, 15, 30, 35, 41, 50].map((thousands) => turn(thousands * 1000)))).toEqual([
      "The context grew from 3,000 tokens at turn 4 to 50,000 tokens at turn 9.",
      "The context grew from 2,000 tokens at turn 1 to 40,000 tokens at turn 3.",
    ]);
  });

  test.each<[string, Fields[]]>([
    ["a small one that multiplies", [turn(200), turn(2000), turn(9000)]],
    ["a large one that adds a little", [turn(80_000), turn(90_000), turn(120_000)]],
    ["a router's call before the agent's", [turn(300, null, { model: "small" }), turn(40_000), turn(41_000)]],
    ["a sum of requests", [turn(2000), turn(3000), turn(90_000, null, { summed: true })]],
  ])("is not said of %s", (_, rows) => expect(sentences(rows)).toEqual([]));
});

describe("the cache broke", () => {
  test("names the turn, what changed, what it cost and when it ended", () => {
    const [before, after] = [{ tool_schema_version: "t1" }, { tool_schema_version: "t2" }];
    const rows = [turn(5000, 4000, before), turn(6000, 0, after), turn(7000, 500, after), turn(8000, 7000, after)];
    expect(runOf(rows).findings).toEqual([
      {
        kind: "cache_broke",
        sentence: "The cache broke at turn 2 on m: 0% of the input was cached, after 80.0% at turn 1.",
        evidence: [
          "The tool schema version changed from t1 to t2.",
          "2 turns missed it, with 12,500 tokens uncached.",
          "It was read again from turn 4.",
        ],
        row: { id: "row-1", retry_count: 0 },
      },
    ]);
  });

  test("mentions a pause that outlasts a cache", () => {
    const [finding] = runOf([...WARM, turn(6000, 0, { timestamp: 601_000 })]).findings;
    expect(finding?.evidence[0]).toBe("It came 10.0 min after turn 2, so the cache may have expired.");
  });

  test.each<[string, Fields[]]>([
    ["past a turn that does not report it", [...WARM, turn(5500), turn(6000, 0)]],
    ["when the oldest messages are dropped", [turn(3000, 0), turn(7000, 3000), turn(6500, 0)]],
    [
      "where each turn has a step of its own",
      times(3, (at) => [
        { kind: "step", id: `step-${at}`, name: `turn ${at}`, duration_ms: 1900 },
        turn(5000 + at, at === 1 ? 4000 : 0, { parent_id: `step-${at}` }),
      ]),
    ],
    [
      "where each row hangs under the one before",
      [...WARM, tool("read"), turn(6000, 0)].map((row, at) => ({
        ...row,
        parent_id: `row-${at - 1}`,
      })),
    ],
    ["where parents form a ring", [turn(5000, 4000, { parent_id: "row-1" }), turn(6000, 0, { parent_id: "row-0" })]],
    [
      "in one of two sub-agents that run at once",
      times(3, (at) => [
        turn(5000 + at, 4000, { parent_id: "a", timestamp: at * 1000 }),
        turn(5000 + at, at < 2 ? 4000 : 0, { parent_id: "b", timestamp: at * 1000 }),
      ]),
    ],
  ])("is seen %s", (_, rows) => expect(sentences(rows)).toEqual([expect.stringMatching(/^The cache broke/)]));

  test.each<[string, Fields[]]>([
    ["a cache that was never read", [turn(4000, 0), turn(5000, 0), turn(6000, 0)]],
    ["an unknown count", [...WARM, turn(6000)]],
    ["another model", [...WARM, turn(6000, 0, { model: "other" })]],
    ["another provider", [...WARM, turn(6000, 0, { provider: "other" })]],
    ["another prompt", [...WARM, turn(6000, 0, { prompt_name: "judge" })]],
    ["a large new message", [turn(20_000, 19_000), turn(200_000, 20_000)]],
    ["a refused attempt", [...WARM, turn(6000, 0, { status: "rate_limited" })]],
    ["a sub-agent inside a tool", [...WARM, tool("ask", { duration_ms: 2000 }), turn(6000, 0, { parent_id: "row-2" })]],
    [
      "a sub-agent under a step",
      [...WARM, turn(6000, 0, { parent_id: "sub" }), turn(7000, 6000, { parent_id: "sub" })],
    ],
    ["a sub-agent with no parent", [...WARM, turn(1500, 0), turn(6000, 5000)]],
    ["the same agent on a new task", [turn(2000, 0), turn(2300, 2000), turn(2050, 0)]],
    ["parallel branches", [...WARM, ...times(3, () => [turn(6000, 0, { timestamp: 2000 })]), turn(7000, 5000)]],
  ])("is not said of %s", (_, rows) => expect(sentences(rows)).toEqual([]));
});

describe("a tool looped", () => {
  test("counts the calls in a row, and those that failed", () => {
    const rows = [tool("plan"), ...times(6, (at) => [turn(100), tool("search", at < 2 ? FAILED : {})])];
    expect(runOf(rows).findings).toEqual([
      {
        kind: "tool_looped",
        sentence: "The tool search was called 6 times in a row.",
        evidence: ["2 of those calls failed.", "From the first call to the last took 10.9 s."],
        row: { id: "row-2", retry_count: 0 },
      },
    ]);
  });

  test("is said of one that keeps failing, whatever comes between", () => {
    expect(sentences(times(3, () => [turn(100), tool("test", FAILED), tool("edit")]))).toEqual([
      "The tool test failed 3 times in a row.",
    ]);
  });

  test.each<[string, Fields[]]>([
    ["four calls", times(4, () => [turn(100), tool("search")])],
    ["a fan-out", [turn(100), ...times(20, (at) => [tool("fetch", { timestamp: 1000 + at, ...FAILED })])]],
    [
      "a fan-out with no durations",
      [turn(100), ...times(9, () => [tool("fetch", { timestamp: 1000, duration_ms: null })])],
    ],
    ["tools with no name", times(9, () => [turn(100), { kind: "tool" }])],
    [
      "sub-agents that each call it once",
      times(6, (at) => [turn(100), tool("search"), turn(200)].map((row) => ({ ...row, parent_id: `sub-${at}` }))),
    ],
  ])("is not said of %s", (_, rows) => expect(sentences(rows)).toEqual([]));
});

test("a call is one turn, with the tokens of the last attempt that has any", () => {
  const { by_turn } = runOf([
    turn(null, null, { id: "a", status: "rate_limited" }),
    turn(400, 100, { id: "b", status: "partial" }),
    turn(800, null, { id: "a", retry_count: 1 }),
    turn(0, 0, { id: "b", retry_count: 1, ...FAILED }),
  ]);
  expect(by_turn).toEqual([
    { turn: 1, id: "a", retry_count: 1, model: "m", input_tokens: 800, cached_input_tokens: null, cached_share: null },
    { turn: 2, id: "b", retry_count: 0, model: "m", input_tokens: 400, cached_input_tokens: 100, cached_share: 0.25 },
  ]);
});

test("a run of 24,000 rows, each under the last, has whole totals and short lists", () => {
  const rows = times(12_000, (at) => [turn(at === 7000 ? 900 : 100), tool(`tool-${at % 300}`)]);
  const run = runOf(rows.map((row, at) => ({ ...row, parent_id: `row-${at - 1}` })));
  expect(run).toMatchObject({ turns: 12_000, input_tokens: 1_200_800, row_count: 24_000, tool_count: 300 });
  expect([run.by_turn.length, run.tools.length, run.rows.length]).toEqual([200, 100, 10_000]);
  expect(run.by_turn).toContainEqual(expect.objectContaining({ turn: 7001, input_tokens: 900 }));
});
