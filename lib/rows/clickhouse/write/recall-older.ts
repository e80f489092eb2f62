import { inBatchesOf } from "@/lib/base/in-batches";
import { DAY } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { array, empty, sql } from "@/lib/db/sql";
import { identityKey, statesTime } from "@/lib/trace/identity";
import { type RowBatch, STEP_ROWS } from "../../writes";
import { isAttemptSql, rangesAround } from "../read/find";
import { inRangesSql, selectVersioned, sourceOf } from "../read/rows";
import { currentView, requireWhole, shippedView, storedRange } from "../read/view";
import type { VersionedRow } from "../table/encode";
import { BRIEFLY_MS, expirySql, isBefore, LEDGER_COLUMNS, LEDGER_MS, readLedgerFrom } from "./ledger";
import { isSpan, sentRows } from "./sent-rows";

/** Younger rows need no look at where the ledger begins. Half a day is left for clocks that differ. */
const SURELY_ENTERED_MS = LEDGER_MS - DAY / 2;

/** An entry that is there is newer, so it is only kept for longer. A span is copied only in the form that its entry has. */
async function enter(found: VersionedRow[]): Promise<void> {
  const versions = found.map(({ version }) => version);
  const { select, copySpans } = sentRows(
    found.map(({ row }) => row),
    [["version", array(versions, "int4")]],
  );
  const expiry = expirySql(BRIEFLY_MS);
  const current = sql`(SELECT found.* FROM found JOIN entered USING (key, retry_count, version)) current`;
  const keepCopy = sql`ON CONFLICT (id, retry_count) DO UPDATE SET expires_at = greatest(recent_spans.expires_at, excluded.expires_at)`;
  await database.execute(sql`
    WITH found AS MATERIALIZED (${select}), entered AS (
      INSERT INTO ledger (key, retry_count, ${LEDGER_COLUMNS}, version, expires_at)
      SELECT key, retry_count, ${LEDGER_COLUMNS}, version, ${expiry} FROM found ORDER BY key, retry_count
      ON CONFLICT (key, retry_count) DO UPDATE
        SET expires_at = CASE WHEN ledger.expires_at IS NOT NULL THEN greatest(ledger.expires_at, excluded.expires_at) END
      RETURNING key, retry_count, version
    ) ${copySpans ? sql`, copied AS (${copySpans(current, expiry)} ${keepCopy})` : empty} SELECT`);
}

/** Enters in the ledger what it no longer has and a batch needs: the rows that it may repeat, and the spans of old traces. */
export async function recallOlder({ rows, tree }: RowBatch): Promise<void> {
  const sent = [...rows.filter(statesTime), ...(tree?.links ?? [])];
  if (sent.every(({ timestamp }) => timestamp > Date.now() - SURELY_ENTERED_MS)) return;
  const isOlder = isBefore(await readLedgerFrom(database));
  if (!sent.some(isOlder)) return;

  const older = rows.filter((row) => statesTime(row) && isOlder(row));
  // The ledger has whatever is yet to be shipped, but not whole, as a span's copy must be.
  const view = await (tree ? currentView() : shippedView());
  const around = rangesAround(older);
  for (const range of around) requireWhole(view, range);
  const isRepeated = sql`${inRangesSql(around)} AND ${isAttemptSql(older)}`;
  const found = older.length > 0 ? await selectVersioned(sourceOf(view, storedRange(view), [], isRepeated)) : [];
  const traces = tree ? [...new Set(sent.filter(isOlder).map(({ trace_id }) => trace_id))] : [];
  const ofTraces = tree
    ? await selectVersioned(sourceOf(view, storedRange(view), [{ field: "trace_id", in: traces }]))
    : [];
  const distinct = new Map(
    [...ofTraces.filter(({ row }) => isSpan(row)), ...found].map((one) => [identityKey(one.row), one]),
  );
  for (const some of inBatchesOf(STEP_ROWS, [...distinct.values()])) await enter(some);
}
