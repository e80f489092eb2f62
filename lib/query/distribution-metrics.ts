import { isCallTime } from "./filters";
import { percentile, PERCENTS, ratio, total } from "./formula";
import { type Distribution, DISTRIBUTIONS, sampleOf } from "./measures";
import type { Metric, Unit } from "./metric";

export type DistributionMetricName = `${Distribution}_${`p${(typeof PERCENTS)[number]}` | "avg" | "count"}`;

export const DISTRIBUTION_INFO: Record<Distribution, { label: string; unit: Unit; meaning: string }> = {
  ttft_ms: {
    label: "TTFT",
    unit: "ms",
    meaning:
      "the time from sending an attempt to its first token, over ok, partial and cancelled attempts not marked unstreamed",
  },
  itl_ms: {
    label: "Inter-token latency",
    unit: "ms",
    meaning:
      "each attempt's typical time between tokens, over ok, partial and cancelled attempts not marked unstreamed",
  },
  queue_ms: {
    label: "Queue wait",
    unit: "ms",
    meaning: "measured queue time, over ok, partial and cancelled attempts",
  },
  duration_ms: {
    label: "Duration",
    unit: "ms",
    meaning: "the time from sending an attempt to its end, over ok, partial and timed-out attempts",
  },
  input_tokens: { label: "Input size", unit: "tokens", meaning: "input tokens per attempt, over ok attempts" },
  output_tokens: { label: "Output size", unit: "tokens", meaning: "output tokens per attempt, over ok attempts" },
  call_ttft_ms: {
    label: "Call TTFT",
    unit: "ms",
    meaning: "the time from a call's earliest attempt to its last attempt's first token, back-off included",
  },
  call_duration_ms: {
    label: "Call duration",
    unit: "ms",
    meaning: "the time from a call's earliest attempt to the end of its last, whatever the outcome",
  },
};

function metricsOf(field: Distribution): [string, Metric][] {
  const { label, unit, meaning } = DISTRIBUTION_INFO[field];
  const sample = `${field}_count` as const;
  const shared = { sample, rows: sampleOf(field) };
  const measured = { ...shared, unit, ...(unit === "ms" && { better: "lower" as const }) };
  return [
    ...PERCENTS.map((percent): [string, Metric] => [
      `${field}_p${percent}`,
      {
        ...measured,
        label: `${label} p${percent}`,
        description: `The ${percent}th percentile of ${meaning}.`,
        formula: percentile(field, percent),
      },
    ]),
    [
      `${field}_avg`,
      {
        ...measured,
        label: `${label} mean`,
        description: `The mean of ${meaning}.`,
        formula: ratio([`${field}_sum`], sample),
      },
    ],
    [
      sample,
      {
        ...shared,
        unit: "count",
        counts: isCallTime(field) ? "call" : undefined,
        label: `${label} samples`,
        description: `${isCallTime(field) ? "Calls" : "Attempts"} that report ${meaning}.`,
        formula: total(sample),
      },
    ],
  ];
}

export const DISTRIBUTION_METRICS = Object.fromEntries(DISTRIBUTIONS.flatMap(metricsOf)) as Record<
  DistributionMetricName,
  Metric<DistributionMetricName>
>;
