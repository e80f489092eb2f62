import type { Needs } from "@/lib/query/aggregation";
import type { Aggregate, LogNeeds } from "@/lib/query/formula";
import { type Distribution, ROW_DISTRIBUTIONS } from "@/lib/query/measures";
import { failuresIn, pricedSuccessesIn, SUCCESS_MEASURES, successesIn } from "@/lib/query/successes";
import { NANOS_PER_USD } from "@/lib/trace/row";
import type { Block, MetricReading } from "./blocks";

export const ANSWER_NEEDS: Needs = { measures: SUCCESS_MEASURES, distributions: [] };

export const READING_NEEDS: Needs & LogNeeds = {
  measures: [
    ...ANSWER_NEEDS.measures,
    ...ROW_DISTRIBUTIONS.map((field) => `${field}_count` as const),
    "truncated",
    "refusals",
    "cache_hit_rows",
    "cache_hit_tokens",
    "cache_reporting_input",
    "priced_rows",
    "unpriced_rows",
    "cost_nanos",
  ],
  distributions: ROW_DISTRIBUTIONS,
  withLogs: true,
};

const perCall = (sum: number, calls: number, squares = 0): MetricReading => ({ calls, sum, base: calls, squares });

/** `finishShare` of the answers say why they ended. The others are not known to be whole. */
export function readingsOf(totals: Aggregate, finishShare: number): Block["readings"] {
  const level = (field: Distribution): MetricReading => {
    const [sum, squares] = totals.logSums!(field);
    return perCall(sum, totals.total(`${field}_count`), squares);
  };
  const finished = Math.max(successesIn(totals) * finishShare, totals.total("truncated") + totals.total("refusals"));
  const input = totals.total("cache_reporting_input");
  return {
    queue_ms: level("queue_ms"),
    ttft_ms: level("ttft_ms"),
    itl_ms: level("itl_ms"),
    duration_ms: level("duration_ms"),
    input_tokens: level("input_tokens"),
    output_tokens: level("output_tokens"),
    cache_hit_ratio: {
      ...perCall(totals.total("cache_hit_tokens"), input > 0 ? totals.total("cache_hit_rows") : 0),
      base: input,
    },
    failure_rate: perCall(failuresIn(totals), totals.total("requests")),
    truncation_rate: perCall(totals.total("truncated"), finished),
    refusal_rate: perCall(totals.total("refusals"), finished),
    cost_per_request_usd: {
      ...perCall(totals.total("cost_nanos") / NANOS_PER_USD, totals.total("priced_rows")),
      base: pricedSuccessesIn(totals),
    },
  };
}

export const gapsIn = (totals: Aggregate): Pick<Block, "cancelled" | "unpriced"> => ({
  cancelled: totals.total("cancellations"),
  unpriced: Math.max(totals.total("unpriced_rows"), successesIn(totals) - pricedSuccessesIn(totals)),
});
