// A commit cannot see the attempts that another is writing. So each lists its calls, and they are checked after it.
import { database, type Session } from "@/lib/db/session";
import { array, empty, epochMs, instant, type Sql, sql } from "@/lib/db/sql";
import { CALL_FACTS, isAttempt, isRetried, type NotedRow, retriedCalls, seemWhole } from "@/lib/trace/call-notes";

export interface WrittenCalls {
  entries: number[];
  /** The calls that may have attempts which their commits did not have. */
  doubted: string[];
  /** The time of the earliest row that was written. */
  earliest: number;
}

const texts = (ids: Iterable<string>): Sql => array([...new Set(ids)], "text");

const partOnly = (calls: Map<string, NotedRow[]>): string[] =>
  [...calls].flatMap(([id, attempts]) => (seemWhole(attempts) ? [] : id));

function entrySql(rows: NotedRow[], inPart: Sql, fromStart: NotedRow[]): Sql {
  const earliest = rows.reduce((least, { timestamp }) => Math.min(least, timestamp), Infinity);
  return sql`INSERT INTO written_calls (earliest, in_part, from_start)
    SELECT ${instant(earliest)}, ${inPart}, ${array(
      fromStart.map(({ id }) => id),
      "text",
    )}`;
}

/** Adds to the WITH of the statement that inserts these rows, of which `inserted` selects those that were new. */
export function listInsertedSql(rows: NotedRow[], inserted: Sql): Sql {
  const attempts = rows.filter(isAttempt);
  if (attempts.length === 0) return empty;
  const calls = retriedCalls(attempts);
  const count = sql`(SELECT count(*) FROM ${inserted})`;
  // A row that was not new may differ from the stored one, which the others' notes should have gone by.
  const inPart = sql`CASE WHEN ${count} < ${rows.length} THEN ${texts(calls.keys())} ELSE ${texts(partOnly(calls))} END`;
  const firsts = attempts.filter(({ retry_count }) => retry_count === 0);
  return sql`, listed AS (${entrySql(attempts, inPart, firsts)} WHERE ${count} > 0)`;
}

/** It belongs in the transaction of these changes. */
export async function listChanged(
  session: Session,
  changes: { old: NotedRow; next: NotedRow | null }[],
): Promise<void> {
  const removed = changes.flatMap(({ old, next }) => (next ? [] : old));
  const altered = changes.flatMap(({ old, next }) =>
    next && CALL_FACTS.some((name) => old[name] !== next[name]) ? next : [],
  );
  const inPart = [...partOnly(retriedCalls(removed)), ...altered.filter(isRetried).map(({ id }) => id)];
  const firsts = altered.filter((row) => isAttempt(row) && !isRetried(row));
  if (inPart.length + firsts.length > 0)
    await session.execute(entrySql([...removed, ...altered], texts(inPart), firsts));
}

/** The oldest entries, together. Null if there are none. */
export async function readWrittenCalls(limit: number): Promise<WrittenCalls | null> {
  const [written] = await database.select<WrittenCalls>(sql`
    WITH oldest AS MATERIALIZED (SELECT * FROM written_calls ORDER BY seq LIMIT ${limit})
    SELECT array_agg(seq) AS entries, ${epochMs(sql`min(earliest)`)} AS earliest, ARRAY(
      SELECT unnest(in_part) COLLATE "C" FROM oldest
      UNION SELECT gap.id FROM (SELECT unnest(from_start) FROM oldest WHERE EXISTS (SELECT FROM calls_with_gaps)) call (id),
        LATERAL (SELECT id FROM calls_with_gaps WHERE id = call.id OFFSET 0) gap
    ) AS doubted
    FROM oldest HAVING count(*) > 0`);
  return written ?? null;
}

export async function dropWrittenCalls({ entries }: WrittenCalls): Promise<void> {
  // Two replicas may have read the same entries, and one may be cut off: then they are only checked again.
  await database.execute(sql`
    DELETE FROM written_calls WHERE seq = ANY (ARRAY(
      SELECT seq FROM written_calls WHERE seq = ANY (${array(entries, "int8")}) FOR UPDATE SKIP LOCKED))`);
}
