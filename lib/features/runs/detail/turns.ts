import type { RowWith } from "@/lib/rows";
import { RUN_COLUMNS } from "../summarise";
import type { RunFinding, RunTurn } from "./schemas";

export const DETAIL_COLUMNS = [...RUN_COLUMNS, "summed"] as const;
export type DetailRow = RowWith<(typeof DETAIL_COLUMNS)[number]>;

/** A model call, as its last attempt that reports any input, or else its last. */
export type Turn = DetailRow & { turn: number };

const MOST_POINTS = 200;

export const identityOf = ({ id, retry_count }: DetailRow): RunFinding["row"] => ({ id, retry_count });

/** The rows are in order of time. */
export function turnsOf(rows: DetailRow[]): Turn[] {
  const calls = new Map<string, DetailRow>();
  for (const row of rows.filter(({ kind }) => kind === "llm")) {
    const other = calls.get(row.id) ?? row;
    const lead = Number(Boolean(row.input_tokens)) - Number(Boolean(other.input_tokens));
    if ((lead || row.retry_count - other.retry_count) >= 0) calls.set(row.id, row);
  }
  return [...calls.values()].map((row, at) => ({ turn: at + 1, ...row }));
}

function pointOf({ turn, id, retry_count, model, input_tokens, cached_input_tokens }: Turn): RunTurn {
  const cached_share = input_tokens && cached_input_tokens !== null ? cached_input_tokens / input_tokens : null;
  return { turn, id, retry_count, model, input_tokens, cached_input_tokens, cached_share };
}

/** Few enough to draw. A real turn stands for each stretch, since a mean would mix an agent with its sub-agents. */
export function pointsOf(turns: Turn[]): RunTurn[] {
  const size = Math.ceil(turns.length / MOST_POINTS);
  const larger = (a: Turn, b: Turn): Turn => ((b.input_tokens ?? -1) > (a.input_tokens ?? -1) ? b : a);
  return Array.from({ length: Math.ceil(turns.length / size) }, (_, at) =>
    pointOf(turns.slice(at * size, (at + 1) * size).reduce(larger)),
  );
}
