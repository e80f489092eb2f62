import { inBatchesOf } from "@/lib/base/in-batches";
import { DAY } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { statesTime } from "@/lib/trace/identity";
import { type RowBatch, STEP_ROWS } from "../../writes";
import { isAttemptSql, rangesAround } from "../read/find";
import { inRangesSql, selectVersioned, sourceOf } from "../read/rows";
import { currentView, requireWhole, shippedView, storedRange } from "../read/view";
import { enterRowsSql } from "./enter-rows";
import { isBefore, LEDGER_MS, readLedgerFrom } from "./ledger";
import { isSpan } from "./sent-rows";

/** Younger rows need no look at where the ledger begins. Half a day is left for clocks that differ. */
const SURELY_ENTERED_MS = LEDGER_MS - DAY / 2;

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
  for (const some of inBatchesOf(STEP_ROWS, [...found, ...ofTraces.filter(({ row }) => isSpan(row))]))
    await database.execute(enterRowsSql(some));
}
