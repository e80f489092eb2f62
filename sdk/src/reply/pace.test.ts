import { serialize } from "node:v8";
import { expect, test, vi } from "vitest";
import { startHarness } from "../../testing/harness";
import { chatChunk, sse } from "../../testing/scripts";
import { Pace } from "./pace";

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const say = (content) => sse(chatChunk({ content }));
const think = (reasoning) => sse(chatChunk({ reasoning }));
const times = (count, step) => Array(count).fill(step);
const end = (completion_tokens, reasoning_tokens = 0) => [
  0,
  sse({ ...chatChunk({}, "stop"), usage: { prompt_tokens: 1, completion_tokens, reasoning_tokens } }),
];

/** Plays [delay, text] steps on a simulated clock. Like a network, the provider does not wait for its reader. */
async function measure(steps, read = (response) => response.text()) {
  const start = async (controller) => {
    for (const [delay, text] of steps) {
      if (delay) await pause(delay);
      controller.enqueue(Buffer.from(text));
    }
    controller.close();
  };
  const { tracer, rows } = await startHarness({
    async fetch() {
      const response = new Response(new ReadableStream({ start: (controller) => void start(controller) }));
      return Object.defineProperty(response, "type", { value: "basic" });
    },
  });
  vi.useFakeTimers({ toFake: ["setTimeout", "performance"] });
  try {
    const reading = tracer.fetch("http://provider/v1/chat/completions", { method: "POST" }).then(read);
    await vi.advanceTimersByTimeAsync(50_000);
    await reading;
  } finally {
    vi.useRealTimers();
  }
  return (await rows())[0];
}

test("the first token follows comments and roles, and a stall moves the longest gap but not the median", async () => {
  const opening = [
    [10, ": wait\n\n"],
    [40, sse(chatChunk({ role: "assistant", content: "" }))],
  ];
  const stall = [
    [400, ": wait\n\n"],
    [500, say("a")],
  ];
  const words = ["a", " extraordinary", " of", " tokens"].map((word) => [20, say(word)]);
  const row = await measure([...opening, [250, say("a")], ...words, ...stall, ...words, end(10)]);
  expect(row).toMatchObject({ ttft_ms: 300, itl_ms: 20, itl_source: "measured", max_gap_ms: 900, duration_ms: 1360 });
});

test.each([
  ["tokens in one event", [...times(10, [100, say("a b c d ")]), end(40)], 25],
  ["events in one read", [...times(10, [100, say("a").repeat(5)]), end(50)], 20],
  ["reads that come together", [...times(10, [[100, say("a")], ...times(4, [0, say("a")])]).flat(), end(50)], 20],
  [
    "uneven chunks",
    [
      ...times(5, [
        [10, say("a ")],
        [80, say("a ".repeat(8))],
      ]).flat(),
      end(45),
    ],
    10,
  ],
  ["a stream with no count", [...times(10, [90, say("a b c ")]), [0, sse(chatChunk({}, "stop"))]], 30],
  ["reasoning that is not streamed", [...times(10, [30, say("a")]), end(510, 500)], 30],
  ["reasoning that is streamed", [...times(20, [10, think("a")]), ...times(3, [30, say("a")]), end(23, 20)], 10],
  ["reasoning that is summarised", [...times(5, [200, think("a")]), ...times(10, [30, say("a")]), end(510, 500)], 30],
  ["a summary with no count of its own", [...times(5, [200, think("a")]), ...times(10, [30, say("a")]), end(510)], 30],
  [
    "two completions",
    [...times(10, [30, say("a") + sse({ choices: [{ index: 1, delta: { content: "a" } }] })]), end(20)],
    30,
  ],
])("the time between tokens allows for %s", async (_, steps, itl_ms) => {
  expect(await measure(steps)).toMatchObject({ itl_ms, itl_source: "measured" });
});

test("a stream that stalls and then breaks has that stall", async () => {
  const row = await measure([...times(3, [10, say("a")]), [700, ": wait\n\n"]]);
  expect(row).toMatchObject({ status: "partial", max_gap_ms: 700, delivered_tokens: 3, output_tokens: null });
});

const readSlowly = (ms) => async (response) => {
  await pause(2000);
  for (const reader = response.body.getReader(); !(await reader.read()).done;) await pause(ms);
};

test("a late, slow reader changes no figure", async () => {
  const row = await measure([[100, say("a")], ...times(40, [10, say("a")]), end(41)], readSlowly(200));
  expect(row).toMatchObject({ ttft_ms: 100, itl_ms: 10, max_gap_ms: 10, duration_ms: 500 });
});

test("a reader that holds the provider back draws out the call, but not its pace", async () => {
  const padded = sse({ ...chatChunk({ content: "a" }), padding: "x".repeat(4000) });
  const row = await measure([[100, padded], ...times(99, [10, padded]), end(100)], readSlowly(200));
  expect(row).toMatchObject({ status: "ok", ttft_ms: 100, itl_ms: 10, max_gap_ms: 10 });
  expect(row.duration_ms).toBeGreaterThan(15_000);
});

test("a reader that pauses and then leaves is no stall of the provider's", async () => {
  const padded = sse({ ...chatChunk({ content: "a" }), padding: "x".repeat(20_000) });
  const row = await measure(times(10, [10, padded]), (response) => pause(2000).then(() => response.body.cancel()));
  expect(row).toMatchObject({ status: "cancelled", max_gap_ms: 10, duration_ms: 2000 });
});

test("no pace is derived from a call whose every gap the reader hid", async () => {
  const padded = sse({ ...chatChunk({ content: "a" }), padding: "x".repeat(70_000) });
  const row = await measure([[100, padded], ...times(3, [10, padded]), end(4)], readSlowly(200));
  expect(row).toMatchObject({ status: "ok", ttft_ms: 100, itl_ms: null, max_gap_ms: null, duration_ms: null });
});

test("a long stream's figures stay within 2% of the exact ones, in bounded memory", () => {
  const gaps = Array.from({ length: 50_000 }, (_, n) => (n === 7 ? 900 : 5 + ((n * 7919) % 1000) / 25));
  const pace = new Pace();
  let at = 0;
  for (const gap of [0, ...gaps]) {
    pace.arrive({ at: (at += gap), wasReady: false, heldMs: 0 });
    pace.add("word");
  }
  const { itl_ms, max_gap_ms } = pace.figures(0, undefined, undefined);
  expect(Math.abs(itl_ms / gaps.toSorted((a, b) => a - b)[25_000] - 1)).toBeLessThan(0.02);
  expect(max_gap_ms).toBeCloseTo(900);
  expect(serialize(pace).length).toBeLessThan(20_000);
});
