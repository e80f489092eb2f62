import { type Aggregation, type GroupTotals, type Selection, withDefaultKind } from "./aggregation";
import type { Condition } from "./filters";
import { BOUNDED_FIGURES, type BoundedFigure, type FigureBounds } from "./objective";

/** The calls that an objective is about, and what makes one good. */
export interface Judging {
  conditions: Condition[];
  good: FigureBounds;
}

/** Cancelled calls are in none of these. */
export interface JudgedCalls {
  good: number;
  bad: number;
  unjudged: number;
  /** The bad calls that failed. */
  failed: number;
  /** The other bad calls, under each bound that they broke. */
  over: Partial<Record<BoundedFigure, number>>;
}

const figuresIn = (good: FigureBounds): BoundedFigure[] => BOUNDED_FIGURES.filter((figure) => figure in good);

/** One read whatever the bounds, and the same for every range, so that ranges share the parts that a store keeps. */
export const judgingOf = ({ conditions, good }: Judging, range: Selection["range"]): Aggregation => ({
  range,
  conditions: withDefaultKind(conditions),
  groupBy: [],
  bounds: figuresIn(good).map((figure) => ({ figure, most: good[figure]! })),
  measures: ["requests", "calls", "failed_calls", "cancelled_calls"],
  distributions: [],
});

/** Adds up some of the totals that `judgingOf` asked for. */
export function judgeCalls(good: FigureBounds, groups: GroupTotals[]): JudgedCalls {
  const figures = figuresIn(good);
  const over = Object.fromEntries(figures.map((figure) => [figure, 0]));
  const calls = { good: 0, bad: 0, unjudged: 0, failed: 0, over };
  for (const totals of groups) {
    const failed = totals.total("failed_calls");
    const succeeded = totals.total("calls") - failed - totals.total("cancelled_calls");
    const isOver = totals.group!.slice(totals.group!.length - figures.length);
    calls.failed += failed;
    calls.bad += failed;
    calls[isOver.includes(true) ? "bad" : isOver.includes(null) ? "unjudged" : "good"] += succeeded;
    for (const figure of figures.filter((_, at) => isOver[at])) over[figure]! += succeeded;
  }
  return calls;
}
