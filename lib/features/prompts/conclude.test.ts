import { describe, expect, test } from "vitest";
import { Random } from "@/lib/base/random";
import { isChange } from "./judge";
import { studentCritical, Z } from "./margin";
import { isBadHour, RANGES, simulate, type World } from "./testing/simulate";
import { chooseVersions, oldestFirst } from "./versions";

const TRIALS = Number(process.env.COMPARISON_TRIALS ?? 40);
const SLOW = { timeout: 120_000 + 1000 * TRIALS };

// The mean of a log-normal is its median times exp(σ² ÷ 2).
const meanCost = (hits) => (2000 * (1 - 0.8 * hits) * Math.exp(0.045) + 1000 * Math.exp(0.125)) * Math.exp(0.18) * 1e-6;

const steady = (traces, more = {}) => ({ traces: () => traces, ...more });
const during = (isRunning, traces) => ({ traces: (at) => (isRunning(at) ? traces : 0) });
const morning = during((at) => at < RANGES / 2, 6);
const evening = during((at) => at >= RANGES / 2, 6);
const once = (world: World) => simulate(world, new Random(1, 0));
const of = ({ metrics }, name) => metrics.find(({ metric }) => metric === name);

function shareOfTrials(name, world: World, holds) {
  const trials = Array.from({ length: TRIALS }, (_, seed) => simulate(world, new Random(seed, name.length)));
  const share = trials.filter(holds).length / TRIALS;
  if (process.env.COMPARISON_TRIALS) process.stdout.write(`${name}: ${(100 * share).toFixed(1)}%\n`);
  return share;
}

describe("identical versions seldom show a change in any metric", SLOW, () => {
  test.each<[string, World]>([
    ["side by side", { baseline: steady(3), candidate: steady(3) }],
    ["with 1% of the traffic", { baseline: steady(30), candidate: steady(0.3) }],
    ["one after the other", { baseline: morning, candidate: evening }],
    ["one for two hours only", { baseline: during((at) => at < 88, 4), candidate: during((at) => at >= 88, 12) }],
    [
      "one mostly on a slower, dearer model",
      { baseline: steady(4, { onSlowModel: 0.1 }), candidate: steady(4, { onSlowModel: 0.9 }) },
    ],
    [
      "one mostly in a bad hour",
      { hasBadHour: true, baseline: steady(4), candidate: { traces: (at) => (isBadHour(at) ? 60 : 1) } },
    ],
    [
      "one later, and mostly in a bad hour",
      {
        hasBadHour: true,
        baseline: morning,
        candidate: { traces: (at) => (isBadHour(at) ? 60 : Number(at >= RANGES / 2)) },
      },
    ],
    [
      "one only in a bad hour that other prompts shared",
      { hasBadHour: true, baseline: morning, candidate: during(isBadHour, 40), others: steady(6) },
    ],
  ])("%s", (name, world) => {
    expect(shareOfTrials(`false alarm, ${name}`, world, ({ metrics }) => metrics.some(isChange))).toBeLessThanOrEqual(
      0.1,
    );
  });
});

describe("planted changes", SLOW, () => {
  const changes = {
    queue_ms: 1.3,
    ttft_ms: 1.2,
    itl_ms: 0.85,
    duration_ms: 1.3,
    input_tokens: 1.3,
    output_tokens: 0.75,
    cache_hit_ratio: -0.2,
    failure_rate: 0.08,
    truncation_rate: 0.04,
    refusal_rate: 0.03,
    cost_per_request_usd: 1.5,
  };
  const world = { baseline: steady(8), candidate: steady(8, { changes }) };

  test("are nearly always found, all eleven, and the gains of a version that fails more are not credited", () => {
    const falls = { itl_ms: "skewed", output_tokens: "skewed", cache_hit_ratio: "lower" };
    const isRight = ({ metric, outcome }) => outcome === (falls[metric] ?? "higher");
    expect(shareOfTrials("all found", world, ({ metrics }) => metrics.every(isRight))).toBeGreaterThanOrEqual(0.8);
  });

  test.each<[string, World]>([
    ["side by side", { baseline: steady(4), candidate: steady(4, { changes }) }],
    ["one after the other", { baseline: morning, candidate: { ...evening, changes } }],
  ])("lie inside all the intervals at once: %s", (name, planted) => {
    const isInside = ({ metric, unit, baseline, difference: { low, high } }) => {
      // A hit reads 90% of the input from the cache.
      const added = changes[metric] * (metric === "cache_hit_ratio" ? 0.9 : 1);
      const ofCost = added * meanCost(0.8 + changes.cache_hit_ratio) - meanCost(0.8);
      const truth = { ratio: added, usd: ofCost }[unit] ?? (added - 1) * baseline.value;
      return low <= truth && truth <= high;
    };
    expect(
      shareOfTrials(`coverage, ${name}`, planted, ({ metrics }) => metrics.every(isInside)),
    ).toBeGreaterThanOrEqual(0.85);
  });

  test("one is found in a version with 1% of the traffic", () => {
    const rare = { baseline: steady(40), candidate: steady(0.4, { changes: { ttft_ms: 1.6 } }) };
    expect(
      shareOfTrials("found at 1%", rare, (found) => of(found, "ttft_ms").outcome === "higher"),
    ).toBeGreaterThanOrEqual(0.9);
  });

  test("one is found after a switch, while other prompts drift with the provider", () => {
    const later = { baseline: morning, candidate: { ...evening, changes: { ttft_ms: 1.6 } }, others: steady(6) };
    expect(
      shareOfTrials("found after a switch", later, (found) => of(found, "ttft_ms").outcome === "higher"),
    ).toBeGreaterThanOrEqual(0.9);
  });

  test("a version that is quicker on each model reads as quicker, though it ran more on the slow one", () => {
    const found = once({
      baseline: steady(12, { onSlowModel: 0.2 }),
      candidate: steady(12, { onSlowModel: 0.8, changes: { ttft_ms: 0.8 } }),
    });
    expect(found.metrics.filter(isChange)).toMatchObject([{ metric: "ttft_ms", outcome: "lower" }]);
  });

  test("one that is certain but slight is not called a change", () => {
    const found = once({ baseline: steady(40), candidate: steady(40, { changes: { itl_ms: 1.04 } }) });
    expect(of(found, "itl_ms").outcome).toBe("negligible");
    expect(found.summary).toBe("No clear difference between candidate and baseline that is large enough to matter.");
  });
});

test("with no other prompt to go by, a bad hour shows, and the summary says that the times differ", () => {
  const found = once({ hasBadHour: true, baseline: morning, candidate: during(isBadHour, 40) });
  expect(of(found, "ttft_ms").outcome).toBe("higher");
  expect(found.summary).toContain("which ran at another time");
});

test("a handful of calls is too few, however large the change", () => {
  const found = once({ baseline: steady(4), candidate: steady(0.05, { changes: { ttft_ms: 5 } }) });
  expect(found.summary).toBe("Too few attempts to tell candidate from baseline.");
  expect(of(found, "ttft_ms")).toMatchObject({ outcome: "too_few", difference: null });
});

test("versions with no model in common are compared only as they ran", () => {
  const found = once({ baseline: steady(2), candidate: steady(2, { onSlowModel: 1 }) });
  expect(found).toMatchObject({ basis: "no_common_model", metrics: [], candidate: { compared_calls: 0 } });
  expect(found.summary).toMatch(/has higher cost per successful attempt.*100% of candidate’s attempts ran on slow/);
  expect(found.notes[1]).toMatch(
    /^Like for like leaves out of candidate: \d+ attempts to slow, which the other version did not call/,
  );
});

test("critical values are no lower than the exact ones for eleven metrics, and close to them", () => {
  for (const [found, exact] of [
    [Z, 2.8376],
    [studentCritical(5), 4.8819],
    [studentCritical(15), 3.3324],
  ]) {
    expect(found / exact).toBeGreaterThanOrEqual(1);
    expect(found / exact).toBeLessThan(1.02);
  }
});

test("the default is the newest version by first call, against the one before", () => {
  const seen = Object.entries({ v42: 1, v10: 2, v9: 2, v3: 3 }).map(([version, from]) => ({ version, from }));
  const versions = oldestFirst(["v3", "v10", "v9", "v42"], seen);
  expect(versions).toEqual(["v42", "v9", "v10", "v3"]);
  expect(chooseVersions(versions, {})).toEqual({ baseline: "v10", candidate: "v3" });
  expect(chooseVersions(versions, { candidate: "v42" })).toEqual({ baseline: "v9", candidate: "v42" });
  expect(chooseVersions(versions, { baseline: "v3" })).toEqual({ baseline: "v3", candidate: "v10" });
});
