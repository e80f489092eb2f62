import { type Formula, PERCENTS, type RunFigure, type RunTotals } from "./formula";
import type { Metric, Noun, Unit } from "./metric";

export type RunMetricName = "runs" | `${RunFigure}_${`p${(typeof PERCENTS)[number]}` | "avg" | "count"}`;

export const RUN_FIGURE_INFO: Record<RunFigure, { label: string; unit: Unit; counts?: Noun; meaning: string }> = {
  run_cost_usd: { label: "Run cost", unit: "usd", meaning: "the cost of a run's attempts and tools" },
  run_turns: { label: "Run turns", unit: "count", counts: "turn", meaning: "the number of model calls in a run" },
  run_duration_ms: {
    label: "Run duration",
    unit: "ms",
    meaning: "the time from a run's earliest start to its latest end",
  },
};

const ofRuns = (value: (runs: RunTotals) => number | null, ofNone: 0 | null): Formula => ({
  measures: [],
  withRuns: true,
  value: ({ runs }) => (runs ? value(runs) : ofNone),
});

function metricsOf(figure: RunFigure): [string, Metric][] {
  const { label, unit, counts, meaning } = RUN_FIGURE_INFO[figure];
  const sample = `${figure}_count`;
  const measured = { sample, unit, counts, better: "lower" as const };
  const mean = (runs: RunTotals): number | null =>
    runs.count(figure) > 0 ? runs.sum(figure) / runs.count(figure) : null;
  return [
    ...PERCENTS.map((percent): [string, Metric] => [
      `${figure}_p${percent}`,
      {
        ...measured,
        label: `${label} p${percent}`,
        description: `The ${percent}th percentile of ${meaning}.`,
        formula: ofRuns((runs) => runs.percentile(figure, percent), null),
      },
    ]),
    [
      `${figure}_avg`,
      { ...measured, label: `${label} mean`, description: `The mean of ${meaning}.`, formula: ofRuns(mean, null) },
    ],
    [
      sample,
      {
        sample,
        unit: "count",
        counts: "run",
        label: `${label} samples`,
        description: `Runs for which ${meaning} is known.`,
        formula: ofRuns((runs) => runs.count(figure), 0),
      },
    ],
  ];
}

/** A run counts once, whole, at the time of its earliest row and under the dimensions of its first model call. */
export const RUN_METRICS = {
  runs: {
    label: "Runs",
    unit: "count",
    counts: "run",
    description: "Traces that include a model call.",
    formula: ofRuns(({ size }) => size, 0),
    sample: "runs",
  },
  ...Object.fromEntries((Object.keys(RUN_FIGURE_INFO) as RunFigure[]).flatMap(metricsOf)),
} as Record<RunMetricName, Metric<RunMetricName>>;
