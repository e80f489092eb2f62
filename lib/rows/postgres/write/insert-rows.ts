import type { Session } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { CALL_FIELDS, identityKey } from "@/lib/trace/identity";
import type { StoredRow } from "@/lib/trace/row";
import { listInsertedSql } from "../../calls/written-calls";
import type { Expired, WriteOutcome } from "../../writes";
import { noteBacklog } from "../rollups/backlog";
import { BACKLOG_SQL, enqueueSql, PENDING_COLUMNS } from "../rollups/pending";
import { columnList, identitiesSql, rowsSql } from "../row-transfer";
import { TRACE_COLUMN_NAMES } from "../trace-columns";
import { bookSql, type Call, type Fenced, insertFirsts, IS_LET_IN_SQL, refusalBy } from "./first-writes";

interface InsertResult extends Fenced {
  count: number;
  backlog: number;
  keys: string | null;
}

async function insertNew(session: Session, rows: StoredRow[], priceVersion: number): Promise<StoredRow[] | Expired> {
  const columns = TRACE_COLUMN_NAMES.filter((name) => rows.some((row) => row[name] !== null));
  // Overlapping batches deadlock unless they take their keys in one order.
  const [result] = await session.rows<InsertResult>(sql`
    WITH ${bookSql(rows, priceVersion)}, inserted AS (
      INSERT INTO traces (${columnList(columns)})
      SELECT * FROM (${rowsSql(rows, columns)}) sent WHERE ${IS_LET_IN_SQL}
      ORDER BY id COLLATE "C", retry_count
      ON CONFLICT DO NOTHING
      RETURNING id, ${PENDING_COLUMNS}
    ), queued AS (${enqueueSql(sql`inserted`, 1)}) ${listInsertedSql(rows, sql`inserted`)}
    SELECT (SELECT is_current FROM book), (SELECT horizon FROM book), count(*)::int AS count, ${BACKLOG_SQL} AS backlog,
      CASE WHEN count(*) < ${rows.length} THEN json_agg(retry_count || ':' || id)::text END AS keys
    FROM inserted`);
  const refusal = refusalBy(result);
  if (refusal) return refusal;
  const { backlog, count, keys } = result!;
  noteBacklog(backlog + count);
  if (count === rows.length) return [];
  const inserted = new Set(JSON.parse(keys ?? "[]") as string[]);
  return rows.filter((row) => !inserted.has(identityKey(row)));
}

async function storedCalls(session: Session, rows: StoredRow[]): Promise<Call[]> {
  const calls = await session.select<Omit<Call, "timestamp"> & { timestamp: string }>(sql`
    SELECT ${columnList(["id", "retry_count", ...CALL_FIELDS])}
    FROM (${identitiesSql(rows)}) wanted JOIN traces USING (id, retry_count)`);
  return calls.map((call) => ({ ...call, timestamp: Date.parse(call.timestamp) }));
}

export const insertRows = (session: Session, rows: StoredRow[], priceVersion: number): Promise<WriteOutcome[]> =>
  insertFirsts(
    rows,
    (firsts) => insertNew(session, firsts, priceVersion),
    (taken) => storedCalls(session, taken),
  );
