import { firstReaching } from "@/lib/base/first-reaching";
import { refuseTooManyTotals } from "@/lib/query/aggregation";
import { type Buckets, bucketsWithin } from "@/lib/query/buckets";
import type { TimedAggregation } from "@/lib/query/by-outcome";
import type { RunFigure, RunTotals } from "@/lib/query/formula";
import { type Place, placeKey } from "@/lib/query/pair-up";
import { signedBin, Sketch } from "@/lib/query/sketch";
import type { GroupRuns } from "@/lib/query/with-runs";
import { NANOS_PER_USD } from "@/lib/trace/row";
import { RunReading, type Summariser } from "./read-runs";
import type { RunSource } from "./source";

const FIGURES: RunFigure[] = ["run_cost_usd", "run_turns", "run_duration_ms"];
/** Sums are of whole numbers, so that they are the same in any order: nano-dollars, turns and microseconds. */
const WHOLES = [1, 1, 1000];
const UNITS = [NANOS_PER_USD, 1, 1];
/** Percentiles of this many values are exact. */
const FEW_VALUES = 1000;
const MOST_GROUPS = 200_000;

/** One figure of some runs. Past a few values it counts them in a sketch's bins. These are tuples, since many are kept as JSON. */
type Spread = [count: number, sum: number, values: number[], bins?: Record<string, number>];
type Sums = [runs: number, spreads: Spread[]];
/** By place, in which a bucket is named by its start, so that it is the same in any range. */
type Summary = Record<string, Sums>;

const noSums = (): Sums => [0, FIGURES.map(() => [0, 0, []])];

function addTo(spread: Spread, [count, sum, values, bins]: Spread): void {
  spread[0] += count;
  spread[1] += sum;
  spread[2].push(...values);
  if (spread[0] <= FEW_VALUES) return;
  const own = (spread[3] ??= {});
  for (const bin of spread[2].splice(0).map((value) => signedBin(value, 1))) own[bin] = (own[bin] ?? 0) + 1;
  for (const bin in bins) own[bin] = (own[bin] ?? 0) + bins[bin]!;
}

const sketch = new Sketch();

function percentileOf([count, , values, bins]: Spread, percent: number, isWhole: boolean): number | null {
  if (!bins) return values.sort((a, b) => a - b)[Math.ceil((count * percent) / 100) - 1] ?? null;
  sketch.clear();
  for (const bin in bins) sketch.addBin(Number(bin), bins[bin]);
  return sketch.percentile(percent, isWhole);
}

class SummedRuns implements RunTotals {
  size = 0;
  private readonly spreads = noSums()[1];

  add([runs, spreads]: Sums): void {
    this.size += runs;
    spreads.forEach((spread, at) => addTo(this.spreads[at]!, spread));
  }

  count(figure: RunFigure): number {
    return this.spreads[FIGURES.indexOf(figure)]![0];
  }

  sum(figure: RunFigure): number {
    const at = FIGURES.indexOf(figure);
    return this.spreads[at]![1] / (WHOLES[at]! * UNITS[at]!);
  }

  percentile(figure: RunFigure, percent: number): number | null {
    return percentileOf(this.spreads[FIGURES.indexOf(figure)]!, percent, figure === "run_turns");
  }
}

const indexIn = ({ starts }: Buckets, time: number): number =>
  firstReaching(time + 1, starts.length, (at) => starts[at]!) - 1;

/** The runs of each bucket and group that has any. */
export async function addUpRuns(source: RunSource, aggregation: TimedAggregation): Promise<GroupRuns[]> {
  const { range, conditions, groupBy, buckets, only, byOutcome, mostTotals = Infinity } = aggregation;
  const limit = { mostTotals: Math.min(mostTotals, MOST_GROUPS) };
  const winners = only && new Set(only.map((group) => JSON.stringify(group)));
  const apart = (group: Place["group"]): Place["group"] =>
    !winners || winners.has(JSON.stringify(group)) ? group : null;
  const bucketAt = (time: number): number => (buckets ? (buckets.slots ?? buckets.starts)[indexIn(buckets, time)]! : 0);

  // With no buckets every group stays apart, so that the reading which ranks them also serves for the winners.
  const summariser: Summariser<Summary> = {
    nameOf: (part) =>
      buckets
        ? [bucketsWithin(buckets, part).starts.map((at) => [at, bucketAt(at)]), winners && [...winners].sort()]
        : null,
    add(runs, summary = {}) {
      for (const { at, group, figures } of runs) {
        const sums = (summary[placeKey({ bucket: bucketAt(at), group: buckets ? apart(group) : group })] ??= noSums());
        sums[0]++;
        figures.forEach((value, figure) => {
          if (value !== null)
            addTo(sums[1][figure]!, [1, Math.round(value * WHOLES[figure]!), [value / UNITS[figure]!]]);
        });
      }
      return summary;
    },
  };

  const question = {
    conditions: conditions.filter(({ isDefault }) => !isDefault),
    groupBy,
    figures: FIGURES,
    byOutcome,
  };
  const totals = new Map<string, Place & { runs: SummedRuns }>();
  for await (const summary of new RunReading(source, question, summariser).summaries(range)) {
    for (const [key, sums] of Object.entries(summary)) {
      const [start, group] = JSON.parse(key) as [number, Place["group"]];
      const place = { bucket: buckets && !buckets.slots ? indexIn(buckets, start) : start, group: apart(group) };
      const found = totals.get(placeKey(place)) ?? { ...place, runs: new SummedRuns() };
      totals.set(placeKey(place), found);
      found.runs.add(sums);
    }
    refuseTooManyTotals(totals.size, limit);
  }
  return [...totals.values()];
}
