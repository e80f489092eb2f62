import { AppError } from "@/lib/base/errors";
import { nearestName } from "@/lib/base/nearest-name";
import type { Dimension, DimensionValue } from "@/lib/trace/dimensions";
import type { GroupTotals } from "./aggregation";
import { METRIC_NAMES, type MetricName, METRICS } from "./metrics";

export interface Ranking {
  /** The metrics that the totals must hold. */
  metrics: MetricName[];
  /** The best `limit` groups in order, and then the rest in any. */
  sort(groups: GroupTotals[], limit: number): GroupTotals[];
}

interface Valued {
  totals: GroupTotals;
  value: DimensionValue | undefined;
}

/** Unknown values come last in either direction. */
function compare(a: DimensionValue | undefined, b: DimensionValue | undefined, direction: 1 | -1): number {
  if (a === b) return 0;
  if (a == null || b == null) return a == null ? 1 : -1;
  return a < b ? -direction : direction;
}

function compareGroups(a: GroupTotals, b: GroupTotals): number {
  return (a.group ?? []).reduce<number>((order, value, at) => order || compare(value, b.group?.[at], 1), 0);
}

export function rankingOf(orderBy: string, groupBy: Dimension[]): Ranking {
  const direction = orderBy.startsWith("-") ? -1 : 1;
  const name = orderBy.replace(/^-/, "");
  const position = groupBy.indexOf(name as Dimension);
  const metric = METRIC_NAMES.find((known) => known === name);
  // Buckets always come in order of time, so asking for that leaves the groups in their default order.
  if (orderBy === "time") return rankingOf("-requests", groupBy);
  if (position < 0 && !metric) {
    const suggestion = nearestName(name, [...METRIC_NAMES, ...groupBy]);
    throw new AppError(
      400,
      "invalid_request",
      `order_by: expected a metric or a grouped dimension. Did you mean ${suggestion}?`,
    );
  }
  const valueOf = (totals: GroupTotals): DimensionValue | undefined =>
    metric ? METRICS[metric].formula.value(totals) : totals.group?.[position];
  const order = (a: Valued, b: Valued): number =>
    compare(a.value, b.value, direction) || compareGroups(a.totals, b.totals);

  // Sorting every one of 200,000 users would be most of the time of a question whose parts are kept.
  function sort(groups: GroupTotals[], limit: number): GroupTotals[] {
    const best: Valued[] = [];
    const rest: GroupTotals[] = [];
    let bar: Valued | undefined;
    for (const totals of groups) {
      const valued = { totals, value: valueOf(totals) };
      if (bar && order(valued, bar) > 0) rest.push(totals);
      else if (best.push(valued) === 2 * limit) {
        for (const beaten of best.sort(order).splice(limit)) rest.push(beaten.totals);
        bar = best.at(-1);
      }
    }
    return best
      .sort(order)
      .map(({ totals }) => totals)
      .concat(rest);
  }

  return { metrics: metric ? [metric] : [], sort };
}
