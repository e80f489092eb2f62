// A call counts as its last attempt. So that calls add up as rows do, each row notes what its call's other attempts say of it.
import { groupBy } from "@/lib/base/group-by";
import type { TraceRow } from "./row";

export const CALL_NOTES = ["superseded", "waited_ms", "was_throttled"] as const;
/** What the notes follow from. */
export const CALL_FACTS = ["kind", "status", "timestamp"] as const;

export type CallNotes = Pick<TraceRow, (typeof CALL_NOTES)[number]>;
export type NotedRow = Pick<TraceRow, "id" | "retry_count" | (typeof CALL_FACTS)[number]> & CallNotes;

const NO_NOTES: CallNotes = { superseded: null, waited_ms: null, was_throttled: null };

export const isAttempt = ({ kind }: NotedRow): boolean => kind === "llm";

/** Whether the row itself shows that its call has other attempts. */
export const isRetried = ({ retry_count, superseded }: NotedRow): boolean => retry_count > 0 || superseded !== null;

export const hasNotes = (row: NotedRow, notes: CallNotes): boolean =>
  CALL_NOTES.every((name) => row[name] === notes[name]);

/** For a row that takes the place of a stored one. */
export function withNotesOf<Row extends NotedRow>(stored: NotedRow, row: Row): Row {
  const { superseded, waited_ms, was_throttled } = stored;
  return hasNotes(row, stored) ? row : { ...row, superseded, waited_ms, was_throttled };
}

const lastOf = (attempts: NotedRow[]): number => attempts.reduce((last, row) => Math.max(last, row.retry_count), -1);

/** Whether an attempt before the last is missing. */
export const hasGap = (attempts: NotedRow[]): boolean =>
  new Set(attempts.map(({ retry_count }) => retry_count)).size <= lastOf(attempts);

/** Whether these attempts go from the first to one that knows of no later. */
export function seemWhole(attempts: NotedRow[]): boolean {
  const last = lastOf(attempts);
  return !hasGap(attempts) && attempts.some(({ retry_count, superseded }) => retry_count === last && !superseded);
}

/** Gives the notes of any row with the id of these attempts, if they are all that its call has. */
export function notesAmong(attempts: NotedRow[]): (row: NotedRow) => CallNotes {
  const last = lastOf(attempts);
  const earliest = attempts.reduce((least, { timestamp }) => Math.min(least, timestamp), Infinity);
  const wasThrottled = attempts.some(({ retry_count, status }) => retry_count < last && status === "rate_limited");
  return (row) => {
    if (!isAttempt(row) || last <= 0) return NO_NOTES;
    if (row.retry_count < last) return { ...NO_NOTES, superseded: true };
    return { superseded: null, waited_ms: row.timestamp - earliest || null, was_throttled: wasThrottled || null };
  };
}

/** The attempts of the calls that some row shows to have several, by id. */
export function retriedCalls<Row extends NotedRow>(rows: Row[]): Map<string, Row[]> {
  const ids = new Set(rows.filter(isRetried).map(({ id }) => id));
  const attempts = rows.filter((row) => ids.has(row.id) && isAttempt(row));
  return new Map(Array.from(groupBy(attempts, ({ id }) => [id]).values(), (call) => [call[0].id, call]));
}

/** Notes the rows as if their calls had no others. */
export function withCallNotes<Row extends NotedRow>(rows: Row[]): Row[] {
  const calls = new Map(Array.from(retriedCalls(rows), ([id, attempts]) => [id, notesAmong(attempts)]));
  return rows.map((row) => {
    const notes = calls.get(row.id)?.(row) ?? NO_NOTES;
    return hasNotes(row, notes) ? row : { ...row, ...notes };
  });
}
