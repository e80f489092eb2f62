import { gate } from "@/lib/base/gate";
import { database, inTransaction } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import type { StoredRow } from "@/lib/trace/row";
import { appenderOf } from "../../postgres/write/appender";
import { requirePriceVersion } from "../../postgres/write/fences";
import { replaceIn } from "../../postgres/write/replace-rows";
import type { Replacement, WriteOutcome } from "../../writes";
import { admitIngest } from "../outbox/queue";
import { hasLineSql } from "../read/find";
import { selectRows, sourceOf } from "../read/rows";
import { storedRange } from "../read/view";
import { changeRead, changeRecentSpans, Raced, readForChange, untilUnraced } from "./change-rows";
import { insertRows } from "./insert-rows";
import { recallOlder } from "./recall-older";

/** Replacements take turns. One that another came before, on any replica, reads again. */
async function tryToReplace(
  rows: StoredRow[],
  priceVersion: number,
  replacement: Replacement,
): Promise<WriteOutcome[]> {
  const [turn] = await database.rows<{ count: string }>(sql`SELECT replacements::text AS count FROM row_store`);
  const { view, ...reading } = await readForChange(replacement.removed);
  const hasLine = hasLineSql(rows.flatMap(({ import_line }) => import_line ?? []));
  const source = sourceOf(view, storedRange(view), [], hasLine);
  const holders = await selectRows(source, ["import_line"]);
  return inTransaction(async (session) => {
    // Every writer takes the lock on prices first.
    await requirePriceVersion(session, priceVersion);
    const next = sql`UPDATE row_store SET replacements = replacements + 1 WHERE replacements = ${turn!.count}::int8`;
    if ((await session.execute(next)) === 0) throw new Raced();
    return replaceIn(session, rows, priceVersion, replacement, {
      async holdersOf(lines) {
        const wanted = new Set<string | null>(lines);
        return holders.filter(({ import_line }) => wanted.has(import_line));
      },
      changeRows: (_session, _removed, change) => changeRead(session, reading, change),
      insertRows,
    });
  }, "ReadCommitted");
}

const inTurn = gate({ name: "batches of files", room: 1 });

export const append = appenderOf({
  home: "clickhouse",
  spans: sql`recent_spans`,
  async admit(batch) {
    await admitIngest();
    await recallOlder(batch);
  },
  insertRows,
  changeRows: changeRecentSpans,
  replaceRows: (...replacing) => inTurn(() => untilUnraced(() => tryToReplace(...replacing))),
});
