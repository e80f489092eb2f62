import { groupBy } from "@/lib/base/group-by";
import { sumOf } from "@/lib/base/sum-of";
import type { ApiRow } from "@/lib/trace/present";

/** `gapMs` is the time since all that came before had ended. It is 0 for what is first, or overlaps. */
type Spaced<Item> = Item & { gapMs: number };

interface Span {
  start: number;
  /** A row with no duration ends as it starts. */
  end: number;
}

export type Line = Spaced<Span & { row: ApiRow }>;

/** The rows of one trace or, with no trace, the attempts at one call. */
export type Stretch = Spaced<Span & { lines: [Line, ...Line[]]; runId: string | null; cost: number | null }>;

function spaced<Item extends Span>(items: Item[]): Spaced<Item>[] {
  let busyUntil = items[0]?.start ?? 0;
  return items.map((item) => {
    const gapMs = Math.max(0, item.start - busyUntil);
    busyUntil = Math.max(busyUntil, item.end);
    return { ...item, gapMs };
  });
}

function stretchOf(rows: ApiRow[]): Omit<Stretch, "gapMs"> {
  const spans = rows.map((row) => {
    const start = Date.parse(row.timestamp);
    return { row, start, end: start + (row.duration_ms ?? 0) };
  });
  const costs = rows.flatMap(({ cost_usd }) => cost_usd ?? []);
  return {
    lines: spaced(spans) as Stretch["lines"],
    start: spans[0]!.start,
    end: spans.reduce((latest, { end }) => Math.max(latest, end), 0),
    runId: rows.find(({ kind }) => kind === "llm")?.trace_id ?? null,
    cost: costs.length > 0 ? sumOf(costs, (cost) => cost) : null,
  };
}

/** The rows come oldest first. Runs that overlap each stay whole, in the order in which they began. */
export function buildTimeline(rows: ApiRow[]): Stretch[] {
  const together = groupBy(rows, ({ trace_id, id }) => [trace_id, trace_id === null && id]);
  return spaced(Array.from(together.values(), stretchOf));
}
