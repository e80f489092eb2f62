import type { Job } from "@/lib/base/job";
import { MINUTE } from "@/lib/base/time-range";
import { isEmbedded } from "@/lib/db/is-embedded";
import { database } from "@/lib/db/session";
import { type Sql, sql } from "@/lib/db/sql";

const ROWS_PER_STEP = 10_000;

/** Between saying where the ledger begins and deleting what lies before: far longer than any post that looked earlier takes. */
const NOTICE = sql`interval '1 hour'`;

/** Entries that had expired by then may go. Not while their rows may be in the outbox, where no resend would find them. */
const PRUNABLE_SQL = sql`(
  SELECT pruned_at FROM row_store WHERE pruned_at + ${NOTICE} <= now()
    AND coalesce((SELECT queued_at FROM outbox ORDER BY seq LIMIT 1), now()) > pruned_at)`;

const deleteExpired = (table: Sql, limit: number): Promise<number> =>
  database.execute(sql`
    DELETE FROM ${table} WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM ${table} WHERE expires_at < ${PRUNABLE_SQL} ORDER BY expires_at LIMIT ${limit} FOR UPDATE SKIP LOCKED))`);

/** Lets the ledger, and the copies of spans, forget old rows. A copy goes first, since it is no use without its entry. */
export function pruning(limit: number = ROWS_PER_STEP): Job {
  let sinceVacuum = 0;
  return {
    name: "ledger pruning",
    restMs: 10 * MINUTE,
    async step() {
      const deleted = (await deleteExpired(sql`recent_spans`, limit)) || (await deleteExpired(sql`ledger`, limit));
      sinceVacuum += deleted;
      if (deleted > 0) return true;
      // The embedded database has no autovacuum.
      if (isEmbedded() && sinceVacuum > 0) await database.execute(sql`VACUUM (ANALYZE) ledger, recent_spans`);
      sinceVacuum = 0;
      await database.execute(sql`
        UPDATE row_store SET pruned_at = now(),
          ledger_from = greatest(ledger_from, (SELECT max("timestamp") + interval '1 ms' FROM ledger WHERE expires_at < now()))
        WHERE ${PRUNABLE_SQL} IS NOT NULL`);
      return false;
    },
  };
}
