import { isDeepStrictEqual } from "node:util";
import { inTransaction, type Session } from "@/lib/db/session";
import { type Sql, sql, trusted } from "@/lib/db/sql";
import { listChanged } from "../../calls/written-calls";
import type { RowChange, RowIdentity } from "../../writes";
import { BACKGROUND_BACKLOG, drainBelow } from "../rollups/backlog";
import { enqueueSql } from "../rollups/pending";
import { columnList, identitiesSql, rowsSql, selectRows } from "../row-transfer";
import { TRACE_COLUMN_NAMES } from "../trace-columns";
import { requirePriceVersion } from "./fences";

const storedSql = (rows: RowIdentity[]): Sql =>
  sql`traces JOIN (${identitiesSql(rows)}) wanted USING (id, retry_count)`;

/** A read in slices could meet a call that moves in time twice, or not at all. This tells it to begin again. */
export async function noteMove(session: Session): Promise<void> {
  await session.execute(
    sql`INSERT INTO row_moves (moves) VALUES (1) ON CONFLICT (id) DO UPDATE SET moves = row_moves.moves + 1`,
  );
}

/**
 * The one way in which stored rows change, so that the rollups always follow: the old values are queued to be taken away
 * and the new ones to be added, in the caller's transaction. Gives how many rows changed.
 */
export async function changeRows(session: Session, identities: RowIdentity[], change: RowChange): Promise<number> {
  if (identities.length === 0) return 0;
  // Locking in key order, as inserts do, keeps two writers from deadlocking.
  const locked = await selectRows(
    session,
    sql`SELECT traces.* FROM ${storedSql(identities)} ORDER BY traces.id, traces.retry_count FOR UPDATE OF traces`,
  );
  const changed = locked
    .map((old) => ({ old, next: change(old) }))
    .filter(({ old, next }) => !isDeepStrictEqual(old, next));
  if (changed.length === 0) return 0;
  await session.execute(enqueueSql(storedSql(changed.map(({ old }) => old)), -1));

  const removed = changed.flatMap(({ old, next }) => (next ? [] : [old]));
  if (removed.length > 0) {
    await session.execute(sql`DELETE FROM traces WHERE (id, retry_count) IN (${identitiesSql(removed)})`);
  }

  const updated = changed.flatMap(({ old, next }) =>
    next ? [{ old, next: { ...next, id: old.id, retry_count: old.retry_count } }] : [],
  );
  const columns = TRACE_COLUMN_NAMES.filter((name) =>
    updated.some(({ old, next }) => !isDeepStrictEqual(old[name], next[name])),
  );
  if (columns.length > 0) {
    await session.execute(sql`
      WITH updated AS (
        UPDATE traces SET (${columnList(columns)}) = ROW(${trusted(columns.map((name) => `next."${name}"`).join())})
        FROM (${rowsSql(
          updated.map(({ next }) => next),
          ["id", "retry_count", ...columns],
        )}) next
        WHERE traces.id = next.id AND traces.retry_count = next.retry_count
        RETURNING traces.*
      )
      ${enqueueSql(sql`updated`, 1)}`);
  }
  if (columns.includes("timestamp")) await noteMove(session);
  await listChanged(session, changed);
  return changed.length;
}

export const amend = (identities: RowIdentity[], changeRow: RowChange): Promise<number> =>
  inTransaction((session) => changeRows(session, identities, changeRow), "ReadCommitted");

/** Changes rows in a transaction of its own, once the queue has room for them. */
export async function change(identities: RowIdentity[], changeRow: RowChange, priceVersion?: number): Promise<number> {
  if (identities.length === 0) return 0;
  await drainBelow(BACKGROUND_BACKLOG);
  return inTransaction(async (session) => {
    if (priceVersion !== undefined) await requirePriceVersion(session, priceVersion);
    return changeRows(session, identities, changeRow);
  }, "ReadCommitted");
}
