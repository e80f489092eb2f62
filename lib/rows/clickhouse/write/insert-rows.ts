import type { Session } from "@/lib/db/session";
import { array, empty, sql, trusted } from "@/lib/db/sql";
import type { StoredRow } from "@/lib/trace/row";
import { listInsertedSql } from "../../calls/written-calls";
import { bookSql, type Fenced, IS_LET_IN_SQL, insertFirsts, refusalBy } from "../../postgres/write/first-writes";
import type { Expired, WriteOutcome } from "../../writes";
import { enqueueSql, noteQueued, payloadColumns } from "../outbox/queue";
import { drawVersion } from "../table/encode";
import { type Call, expirySql, LEDGER_COLUMNS, LEDGER_FIELDS, LEDGER_MS, readEntries } from "./ledger";
import { sentRows } from "./sent-rows";

const WRITTEN = [...LEDGER_FIELDS, "version", "expires_at"];
const TAKE_PLACE = trusted(WRITTEN.map((name) => `"${name}" = excluded."${name}"`).join());

/** One statement claims the identities in the ledger, and queues the rows that won theirs. */
async function insertNew(session: Session, rows: StoredRow[], priceVersion: number): Promise<StoredRow[] | Expired> {
  const version = drawVersion();
  const places = rows.map((_, at) => at);
  const { select, copySpans } = sentRows(rows, [
    ["place", array(places, "int4")],
    ...payloadColumns(rows.map((row) => ({ row, version, sign: 1 }))),
  ]);
  const expiry = expirySql(LEDGER_MS);
  // Overlapping batches deadlock unless they take their keys in one order.
  const [result] = await session.rows<Fenced & { count: number; places: string | null }>(sql`
    WITH ${bookSql(rows, priceVersion)}, sent AS MATERIALIZED (SELECT *, 1 AS sign, ${version}::int AS version FROM (${select}) arrays),
    claimed AS (
      INSERT INTO ledger (key, retry_count, ${LEDGER_COLUMNS}, version, expires_at)
      SELECT key, retry_count, ${LEDGER_COLUMNS}, version, CASE WHEN "timestamp" <> received_at THEN ${expiry} END
      FROM sent WHERE ${IS_LET_IN_SQL} ORDER BY key, retry_count
      ON CONFLICT (key, retry_count) DO UPDATE SET ${TAKE_PLACE} WHERE ledger."timestamp" IS NULL
      RETURNING key, retry_count
    ), won AS NOT MATERIALIZED (SELECT sent.* FROM sent JOIN claimed USING (key, retry_count)),
    ${copySpans ? sql`copied AS (${copySpans(sql`won`, expiry)} ON CONFLICT DO NOTHING),` : empty}
    queued AS (${enqueueSql(sql`won`)}) ${listInsertedSql(rows, sql`claimed`)}
    SELECT is_current, horizon, count, CASE WHEN count < ${rows.length} THEN (SELECT json_agg(place)::text FROM won) END AS places
    FROM book, (SELECT count(*)::int FROM claimed) counted`);
  const refusal = refusalBy(result);
  if (refusal) return refusal;
  noteQueued(result!.count);
  if (result!.count === rows.length) return [];
  const inserted = new Set(JSON.parse(result!.places ?? "[]") as number[]);
  return rows.filter((_, at) => !inserted.has(at));
}

async function storedCalls(session: Session, rows: StoredRow[]): Promise<Call[]> {
  return [...(await readEntries(session, rows)).values()].flatMap(({ call }) => call ?? []);
}

/** Commits the rows that are new. The ledger must know of any older ones that they may repeat: see `recallOlder`. */
export const insertRows = (session: Session, rows: StoredRow[], priceVersion: number): Promise<WriteOutcome[]> =>
  insertFirsts(
    rows,
    (firsts) => insertNew(session, firsts, priceVersion),
    (taken) => storedCalls(session, taken),
  );
