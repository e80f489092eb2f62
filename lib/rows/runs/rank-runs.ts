import type { RunFigure } from "@/lib/query/formula";
import type { RunPosition, RunSort, RunSortField } from "@/lib/query/runs";
import type { RankedRun, RunRanking } from "../reads";
import { RunReading, type Summariser } from "./read-runs";
import type { RunSource } from "./source";

/** A part keeps this many more runs than a page needs, for the pages that follow. */
const SPARE_RUNS = 100;

const FIGURES: Record<RunSortField, RunFigure[]> = {
  cost_usd: ["run_cost_usd"],
  turns: ["run_turns"],
  duration_ms: ["run_duration_ms"],
  timestamp: [],
};

/** The first runs after a position, in order. */
interface Leaders {
  after?: RunPosition;
  runs: RankedRun[];
  areAll: boolean;
}

/** Unknown values come last in either direction. */
const orderOf =
  ({ descending }: RunSort) =>
  (a: RunPosition, b: RunPosition): number => {
    if (a.value === b.value) return a.traceId === b.traceId ? 0 : a.traceId < b.traceId ? -1 : 1;
    if (a.value === null || b.value === null) return a.value === null ? 1 : -1;
    return descending ? b.value - a.value : a.value - b.value;
  };

export async function rankRuns(source: RunSource, ranking: RunRanking): Promise<RankedRun[]> {
  const { range, conditions, sort, limit, after } = ranking;
  const order = orderOf(sort);
  const isByTime = sort.field === "timestamp";
  const isAhead = (run: RunPosition): boolean => !after || order(after, run) < 0;

  const summariser: Summariser<Leaders> = {
    nameOf: () => sort,
    add(traces, leaders = { after, runs: [], areAll: true }) {
      const most = Math.max(limit + SPARE_RUNS, leaders.runs.length);
      const cutOff = (): RankedRun | undefined => (leaders.areAll ? undefined : leaders.runs.at(-1));
      const trim = (): void => {
        leaders.areAll &&= leaders.runs.length <= most;
        leaders.runs = leaders.runs.sort(order).slice(0, most);
      };
      let last = cutOff();
      for (const { id, rows, at, figures } of traces) {
        const run = { traceId: id, value: isByTime ? at : figures[0]!, rows };
        if (!isAhead(run) || (last && order(last, run) < 0) || leaders.runs.push(run) < 2 * most) continue;
        trim();
        last = cutOff();
      }
      trim();
      return leaders;
    },
    suits: (kept) =>
      (!kept.after || !isAhead(kept.after)) && (kept.areAll || kept.runs.filter(isAhead).length >= limit),
    isOldestFirst: isByTime && !sort.descending,
  };

  const reached = isByTime ? (after?.value ?? null) : null;
  const { from, to } = range;
  const left =
    reached === null
      ? range
      : sort.descending
        ? { from, to: Math.min(to, reached + 1) }
        : { from: Math.max(from, reached), to };
  const reading = new RunReading(source, { conditions, groupBy: [], figures: FIGURES[sort.field] }, summariser);
  let best: RankedRun[] = [];
  for await (const { runs } of reading.summaries(left)) {
    // A run that gains an earlier row during the reading can be found in two parts.
    const once = new Map([...best, ...runs.filter(isAhead)].map((run) => [run.traceId, run]));
    best = [...once.values()].sort(order).slice(0, limit);
    if (isByTime && best.length === limit) break;
  }
  return best;
}
