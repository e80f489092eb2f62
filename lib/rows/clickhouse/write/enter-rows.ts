import { array, empty, type Sql, sql } from "@/lib/db/sql";
import { identityKey, statesTime } from "@/lib/trace/identity";
import type { StoredRow } from "@/lib/trace/row";
import type { VersionedRow } from "../table/encode";
import { BRIEFLY_MS, expirySql, LEDGER_COLUMNS, LEDGER_MS } from "./ledger";
import { sentRows } from "./sent-rows";

/** Whether the ledger would still have a row, had it been posted to this store. Its start must lie past any other. */
export const belongsInLedger = (row: StoredRow): boolean =>
  !statesTime(row) || Math.max(row.timestamp, row.received_at) >= Date.now() - LEDGER_MS;

/**
 * Enters rows that are stored already, for as long as if they had been posted here, or briefly if that time is past.
 * An entry that is there is only kept for longer, and a span is copied only in the form that its entry has.
 */
export function enterRowsSql(stored: VersionedRow[]): Sql {
  const distinct = [...new Map(stored.map((one) => [identityKey(one.row), one])).values()];
  const versions = distinct.map(({ version }) => version);
  const { select, copySpans } = sentRows(
    distinct.map(({ row }) => row),
    [["version", array(versions, "int4")]],
  );
  const expiry = expirySql(BRIEFLY_MS, sql`greatest("timestamp", received_at)`);
  const current = sql`(SELECT found.* FROM found JOIN entered USING (key, retry_count, version)) current`;
  const keepCopy = sql`ON CONFLICT (id, retry_count) DO UPDATE SET expires_at = greatest(recent_spans.expires_at, excluded.expires_at)`;
  return sql`
    WITH found AS MATERIALIZED (${select}), entered AS (
      INSERT INTO ledger (key, retry_count, ${LEDGER_COLUMNS}, version, expires_at)
      SELECT key, retry_count, ${LEDGER_COLUMNS}, version, CASE WHEN "timestamp" <> received_at THEN ${expiry} END
      FROM found ORDER BY key, retry_count
      ON CONFLICT (key, retry_count) DO UPDATE
        SET expires_at = CASE WHEN ledger.expires_at IS NOT NULL THEN greatest(ledger.expires_at, excluded.expires_at) END
      RETURNING key, retry_count, version
    ) ${copySpans ? sql`, copied AS (${copySpans(current, expiry)} ${keepCopy})` : empty} SELECT`;
}
