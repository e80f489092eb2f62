import type { RowDistribution } from "@/lib/query/measures";
import type { ApiRow } from "@/lib/trace/present";
import { OTHER_LABEL, valueLabel } from "./group-label";
import { assignColors, groupHue, hueColor } from "./series-colors";

export interface ScatterPoint {
  id: string;
  retry_count: number;
  x: number;
  y: number;
  model: string;
  color: string;
  timestamp: string;
}

interface Scatter {
  points: ScatterPoint[];
  /** The commonest models, then "other", which has no `model`. */
  legend: { label: string; color: string; model?: string | null }[];
  /** Calls with a zero, which a log scale has no place for. */
  unplaced: number;
}

const MODELS_NAMED = 6;

export function prepareScatter(rows: ApiRow[], xField: RowDistribution, yField: RowDistribution): Scatter {
  const known = rows.flatMap((row) => {
    const [x, y] = [row[xField], row[yField]];
    return x === null || y === null ? [] : [{ row, x, y }];
  });
  const placed = known.filter(({ x, y }) => x > 0 && y > 0);
  const counts = new Map<string | null, number>();
  for (const { row } of placed) counts.set(row.model, (counts.get(row.model) ?? 0) + 1);
  const named = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MODELS_NAMED)
    .map(([model]) => model);
  const keyOf = (model: string | null): string => JSON.stringify([model]);
  const colors = assignColors(named.map((model) => ({ key: keyOf(model), hue: groupHue(["model"], [model]) })));
  const colorOf = (model: string | null): string => colors.get(keyOf(model)) ?? hueColor("other");

  return {
    points: placed.map(({ row: { id, retry_count, model, timestamp }, x, y }) => ({
      id,
      retry_count,
      x,
      y,
      timestamp,
      model: valueLabel("model", model),
      color: colorOf(model),
    })),
    legend: [
      ...named.map((model) => ({ model, label: valueLabel("model", model), color: colorOf(model) })),
      ...(counts.size > named.length ? [{ label: OTHER_LABEL, color: hueColor("other") }] : []),
    ],
    unplaced: known.length - placed.length,
  };
}

/** Round ticks that span positive values on a log scale, sparser as their spread grows. */
export function logTicks(values: number[]): number[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [first, last] = [Math.floor(Math.log10(low)) - 1, Math.ceil(Math.log10(high)) + 1];
  const decades = Math.log10(high / low);
  const multiples = decades > 2.6 ? [1] : decades > 1.4 ? [1, 3] : [1, 2, 5];
  const ladder = Array.from({ length: last - first + 1 }, (_, n) =>
    multiples.map((multiple) => Number(`${multiple}e${first + n}`)),
  ).flat();
  return ladder.slice(
    ladder.findLastIndex((tick) => tick <= low),
    ladder.findIndex((tick) => tick > high) + 1,
  );
}
