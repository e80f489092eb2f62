import type { Aggregator } from "./aggregation";
import type { Burn } from "./burn-schema";
import { byOutcome } from "./by-outcome";
import { judgeCalls, type JudgedCalls, type Judging, judgingOf } from "./judged-calls";
import { BURN_SPANS, BURN_TESTS, type BurnSpan } from "./objective";

/** With fewer bad calls than these, a span's bad share may be chance. */
export const FEWEST_BAD = { long: 5, short: 2 };
/** A rate wavers, so a burn is over only when it is this far under its threshold. */
const RECOVERY = 0.9;
/** A slow call outlasts these, so they go by when outcomes were known. The others go by sending, which a store can keep. */
const BRIEF_SPANS: BurnSpan[] = ["5m", "30m"];

type Counts = Pick<JudgedCalls, "good" | "bad">;
export type SpanCounts = Record<BurnSpan, Counts>;

/** Dropping the last digits removes binary noise, so that 1 bad call in 10 spends exactly the budget of a target of 0.9. */
const rounded = (value: number): number => Number(value.toPrecision(12));

/** The bad share, as a multiple of what the target allows. Over a whole window, it is the share of the budget that is spent. */
export const burnRate = ({ good, bad }: Counts, target: number): number | null =>
  good + bad === 0 ? null : rounded(bad / (good + bad) / Number((1 - target).toPrecision(9)));

export function budgetLeft(counts: Counts, target: number): number | null {
  const spent = burnRate(counts, target);
  return spent === null ? null : rounded(1 - spent);
}

export async function countSpans(aggregate: Aggregator, judging: Judging, now: number): Promise<SpanCounts> {
  const counts: Partial<SpanCounts> = {};
  for (const span of Object.keys(BURN_SPANS) as BurnSpan[]) {
    const read = BRIEF_SPANS.includes(span) ? byOutcome(aggregate) : aggregate;
    counts[span] = judgeCalls(judging.good, await read(judgingOf(judging, { from: now - BURN_SPANS[span], to: now })));
  }
  return counts as SpanCounts;
}

const WORST_FIRST = ["breach", "between", "unknown", "clear"] as const;

/** `between` neither starts a burn nor ends one. Nor does a short span without calls. */
export function judgeBurn(burn: Burn): (typeof WORST_FIRST)[number] {
  const { threshold, long_rate, short_rate, long_bad, short_bad } = burn;
  if (long_rate <= threshold * RECOVERY) return "clear";
  if (short_rate === null) return "unknown";
  if (short_rate <= threshold * RECOVERY) return "clear";
  const areEnough = long_bad >= FEWEST_BAD.long && short_bad >= FEWEST_BAD.short;
  return areEnough && Math.min(long_rate, short_rate) > threshold ? "breach" : "between";
}

/** The pair that decides: the worst, and of equals the fastest. Null if there are no recent calls to show that nothing burns. */
export function worstBurn(counts: SpanCounts, target: number): Burn | null {
  const burns = BURN_TESTS.flatMap((test): Burn[] => {
    const [long, short] = [counts[test.long], counts[test.short]];
    const [long_rate, short_rate] = [burnRate(long, target), burnRate(short, target)];
    return long_rate === null ? [] : [{ ...test, long_rate, short_rate, long_bad: long.bad, short_bad: short.bad }];
  });
  const rankOf = (burn: Burn): number => WORST_FIRST.indexOf(judgeBurn(burn));
  const [worst] = burns.sort((a, b) => rankOf(a) - rankOf(b));
  // An outage that leaves the last hour, with no call after it, has not been seen to end.
  const isQuiet = burnRate(counts["1h"], target) === null;
  return !worst || (isQuiet && judgeBurn(worst) === "clear") ? null : worst;
}
