import { toIso } from "@/lib/base/time-range";
import { byTime, summariseRun } from "../summarise";
import { tallyTools } from "../tally-tools";
import { findingsOf } from "./findings";
import type { RunDetail } from "./schemas";
import { type DetailRow, pointsOf, turnsOf } from "./turns";

const MOST_ROWS = 10_000;

function outlineOf(row: DetailRow): RunDetail["rows"][number] {
  const { id, retry_count, parent_id, kind, name, model, status, duration_ms } = row;
  return { id, retry_count, parent_id, timestamp: toIso(row.timestamp), kind, name, model, status, duration_ms };
}

/** Takes all the rows of one trace, in any order. Null if none is a model call. */
export function describeRun(unordered: DetailRow[]): RunDetail | null {
  const rows = unordered.toSorted(byTime);
  const summary = summariseRun(rows);
  if (!summary) return null;
  const turns = turnsOf(rows);
  const toolCalls = rows.filter(({ kind }) => kind === "tool");
  return {
    ...summary,
    findings: findingsOf(rows, turns),
    by_turn: pointsOf(turns),
    ...tallyTools(toolCalls.map(({ name, status, duration_ms }) => ({ name, status, duration_ms, calls: 1 }))),
    rows: rows.slice(0, MOST_ROWS).map(outlineOf),
    row_count: rows.length,
  };
}
