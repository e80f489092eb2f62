import { sumOf } from "@/lib/base/sum-of";
import { toIso } from "@/lib/base/time-range";
import { elapsedMs } from "@/lib/query/runs";
import type { RowWith } from "@/lib/rows";
import { CALL_DIMENSIONS, type CallDimension } from "@/lib/trace/dimensions";
import { dollars } from "@/lib/trace/present";
import type { Status } from "@/lib/trace/row";
import type { Run } from "./schemas";

// prettier-ignore
const TOKEN_COUNTS = [
  "input_tokens", "cached_input_tokens", "cache_write_tokens", "output_tokens", "reasoning_tokens",
] as const;

/** What a summary needs of each row. */
// prettier-ignore
export const RUN_COLUMNS = [
  "trace_id", "parent_id", "kind", "name", "status", "duration_ms", "cost_nanos", "unpriced_items",
  ...TOKEN_COUNTS, ...CALL_DIMENSIONS,
] as const;
export type RunRow = RowWith<(typeof RUN_COLUMNS)[number]>;

const FAILURES: Status[] = ["error", "rate_limited", "timeout", "partial"];

export const hasFailed = ({ status }: Pick<RunRow, "status">): boolean => FAILURES.includes(status);

export const endOf = ({ timestamp, duration_ms }: RunRow): number => timestamp + (duration_ms ?? 0);

/** Ids compare by their bytes, as in the stores. */
export const byTime = (a: RunRow, b: RunRow): number =>
  a.timestamp - b.timestamp || Buffer.compare(Buffer.from(a.id), Buffer.from(b.id)) || a.retry_count - b.retry_count;

const isUnpriced = (row: RunRow): boolean =>
  row.unpriced_items !== null || (row.cost_nanos === null && TOKEN_COUNTS.some((name) => row[name]));

function knownSum(rows: RunRow[], column: "cost_nanos" | "input_tokens" | "output_tokens"): number | null {
  return rows.some((row) => row[column] !== null) ? sumOf(rows, (row) => row[column] ?? 0) : null;
}

/** The time during which any of these rows, which are in order, was under way. */
function busyMs(rows: RunRow[]): number {
  let [busy, reached] = [0, -Infinity];
  for (const row of rows) {
    busy += Math.max(0, elapsedMs(Math.max(reached, row.timestamp), endOf(row)));
    reached = Math.max(reached, endOf(row));
  }
  return busy;
}

function splitTime(rows: RunRow[]): Pick<Run, "duration_ms" | "model_ms" | "tool_ms" | "waiting_ms"> {
  if (rows.every(({ duration_ms }) => duration_ms === null))
    return { duration_ms: null, model_ms: null, tool_ms: null, waiting_ms: null };
  const end = rows.reduce((latest, row) => Math.max(latest, endOf(row)), -Infinity);
  const duration = elapsedMs(rows[0]!.timestamp, end);
  const model = busyMs(rows.filter(({ kind }) => kind === "llm"));
  const busy = busyMs(rows.filter(({ kind }) => kind !== "step"));
  return {
    duration_ms: duration,
    model_ms: elapsedMs(0, model),
    tool_ms: elapsedMs(model, busy),
    waiting_ms: Math.abs(elapsedMs(busy, duration)),
  };
}

/** Each call's last attempt, in the order in which the calls began. */
function lastAttempts(attempts: RunRow[]): RunRow[] {
  const last = new Map<string, RunRow>();
  for (const row of attempts) if (row.retry_count >= (last.get(row.id)?.retry_count ?? 0)) last.set(row.id, row);
  return [...last.values()];
}

function outermostStep(rows: RunRow[]): RunRow | undefined {
  const steps = rows.filter(({ kind, name }) => kind === "step" && name !== null);
  const ids = new Set<string | null>(rows.map(({ id }) => id));
  const outer = steps.filter(({ parent_id }) => !ids.has(parent_id));
  return outer.toSorted((a, b) => a.timestamp - b.timestamp || endOf(b) - endOf(a))[0];
}

/** Takes all the rows of one trace, in any order. Null if none is a model call. */
export function summariseRun(unordered: RunRow[]): Run | null {
  const rows = unordered.toSorted(byTime);
  const attempts = rows.filter(({ kind }) => kind === "llm");
  const tools = rows.filter(({ kind }) => kind === "tool");
  const calls = lastAttempts(attempts);
  const [first] = calls;
  if (!first) return null;
  return {
    trace_id: first.trace_id!,
    timestamp: toIso(rows[0]!.timestamp),
    name: (outermostStep(rows) ?? first).name,
    ...(Object.fromEntries(CALL_DIMENSIONS.map((name) => [name, first[name]])) as Pick<Run, CallDimension>),
    turns: calls.length,
    tool_calls: tools.length,
    tool_errors: tools.filter(hasFailed).length,
    // A step's cost and tokens repeat those of the rows below it.
    cost_usd: dollars(knownSum([...attempts, ...tools], "cost_nanos")),
    unpriced_requests: attempts.filter(isUnpriced).length,
    input_tokens: knownSum(attempts, "input_tokens"),
    output_tokens: knownSum(attempts, "output_tokens"),
    ...splitTime(rows),
    status: calls.toSorted(byTime).at(-1)!.status,
  };
}
