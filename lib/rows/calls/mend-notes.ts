import { database } from "@/lib/db/session";
import { array, columnsSql, sql } from "@/lib/db/sql";
import {
  CALL_NOTES,
  type CallNotes,
  hasGap,
  hasNotes,
  isAttempt,
  type NotedRow,
  notesAmong,
  seemWhole,
} from "@/lib/trace/call-notes";
import { UNCONFINED } from "../confinement";
import type { RowStore } from "../row-store";

export type CallStore = Pick<RowStore, "find" | "list" | "amend">;

/** Every row with each id. */
type Calls = Map<string, NotedRow[]>;

const COLUMNS = ["kind", "status", ...CALL_NOTES] as const;
/** Only other writes to a call take it past two, and those list it again. */
const MOST_ROUNDS = 5;

async function findCalls(store: CallStore, ids: string[], since?: number): Promise<Calls> {
  const calls: Calls = new Map(ids.map((id) => [id, []]));
  if (ids.length === 0) return calls;
  for (const row of await store.find(UNCONFINED, { ids, since, columns: COLUMNS, withExpired: true }))
    calls.get(row.id)!.push(row);
  return calls;
}

/** On ClickHouse a search of all time reads much of the table, so it is kept for the calls that are not whole from `since` on. */
async function readCalls(store: CallStore, ids: string[], since: number, withGaps: Set<string>): Promise<Calls> {
  const recent = await findCalls(store, ids, since);
  const others = ids.filter((id) => withGaps.has(id) || !seemWhole(recent.get(id)!.filter(isAttempt)));
  return new Map([...recent, ...(await findCalls(store, others))]);
}

async function readGaps(ids: string[]): Promise<Set<string>> {
  const found = await database.select<{ id: string }>(
    sql`SELECT id FROM calls_with_gaps WHERE id = ANY (${array(ids, "text")})`,
  );
  return new Set(found.map(({ id }) => id));
}

/** A first attempt shows no sign of later ones, so the calls that wait for one are recorded. Gives those whose record changed. */
async function recordGaps(calls: Calls, recorded: Set<string>): Promise<string[]> {
  const changed = [...calls].filter(([id, rows]) => hasGap(rows.filter(isAttempt)) !== recorded.has(id));
  if (changed.length === 0) return [];
  const ids = changed.map(([id]) => id);
  const latest = changed.map(([id, rows]) =>
    recorded.has(id) ? null : rows.reduce((most, { timestamp }) => Math.max(most, timestamp), 0),
  );
  await database.execute(sql`
    WITH changed AS (${columnsSql([
      ["id", array(ids, "text")],
      ["latest", array(latest, "timestamptz")],
    ])}),
      closed AS (DELETE FROM calls_with_gaps WHERE id = ANY (ARRAY(SELECT id FROM changed WHERE latest IS NULL)))
    INSERT INTO calls_with_gaps SELECT * FROM changed WHERE latest IS NOT NULL ORDER BY id ON CONFLICT DO NOTHING`);
  return ids;
}

/** Gives the calls of which a row had other notes. */
async function writeNotes(store: CallStore, calls: Calls): Promise<string[]> {
  const notesBy = new Map(Array.from(calls, ([id, rows]) => [id, notesAmong(rows.filter(isAttempt))]));
  const notesOf = (row: NotedRow): CallNotes => notesBy.get(row.id)!(row);
  const outdated = [...calls.values()].flat().filter((row) => !hasNotes(row, notesOf(row)));
  if (outdated.length > 0) await store.amend(outdated, (row) => ({ ...row, ...notesOf(row) }));
  return outdated.map(({ id }) => id);
}

/**
 * Gives the rows of these calls their right notes. Their attempts are most likely from `since` on.
 * It takes no lock: what it changed it reads again, so of two that cross, the later finds the other's mistake.
 */
export async function mendNotes(store: CallStore, ids: string[], since: number): Promise<void> {
  for (let round = 0; ids.length > 0 && round < MOST_ROUNDS; round++) {
    const withGaps = await readGaps(ids);
    const calls = await readCalls(store, ids, since, withGaps);
    ids = [...new Set([...(await writeNotes(store, calls)), ...(await recordGaps(calls, withGaps))])];
  }
}
