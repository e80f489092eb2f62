import { processWide } from "@/lib/base/process-wide";
import { DAY, type TimeRange } from "@/lib/base/time-range";
import { inTransaction } from "@/lib/db/session";
import { type Sql, sql } from "@/lib/db/sql";
import { eraseIn, forgetLinksAndSums } from "../../postgres/write/erase";
import { type ErasureStep, isNamed, type NamedOwner, type Owner, type RowIdentity } from "../../writes";
import { execute, selectColumns, selectNamed } from "../connection/client";
import { selectRows, sourceOf } from "../read/rows";
import { currentView, requireWhole, storedRange, type View } from "../read/view";
import { namesUserSql, rangeSql, testSql } from "../table/dialect";
import type { Table } from "../table/names";
import { changeRead, readForChange, untilUnraced } from "./change-rows";

// Once a named owner's rows are taken away, its mark is minus the number of the next day to merge. When all are merged, it is
// ClickHouse's time in seconds.
const FIRST_MARK = "0";

/** The days that the last step found full of an owner's rows. Counting all its days again at each step would be quadratic. */
const unfinished = processWide("days being erased", () => new Map<string, TimeRange>());

const DAY_SQL = sql`intDiv("timestamp", ${DAY})`;

function ownedSql(owner: Owner): Sql {
  if ("simulated" in owner) return sql`simulated`;
  if ("user" in owner) return namesUserSql(owner);
  if ("tenant" in owner) return testSql([{ field: "tenant", in: [owner.tenant] }]);
  return owner.importIds.length > 0 ? sql`import_id IN ${owner.importIds}` : sql`false`;
}

/** A replica may be behind with its merges. */
const everyCopySql = ({ all, local, cluster }: Table): Sql =>
  cluster === null ? all : sql`clusterAllReplicas(${cluster}, ${local})`;

/** The oldest days that together have `limit` of the owner's rows, and whether no later day has any. Null if none has. */
async function nextDays(view: View, owner: Owner, limit: number): Promise<(TimeRange & { isLast: boolean }) | null> {
  const [days, rows] = await selectColumns<[number[], number[]]>(sql`
    SELECT ${DAY_SQL} AS day, sum(sign) AS rows FROM ${view.table.all}
    WHERE ${rangeSql(storedRange(view))} AND ${ownedSql(owner)} GROUP BY day HAVING rows > 0 ORDER BY day`);
  if (days.length === 0) return null;
  let left = limit;
  const last = days.find((_, at) => (left -= rows[at]!) <= 0) ?? days.at(-1)!;
  return { from: days[0]! * DAY, to: (last + 1) * DAY, isLast: last === days.at(-1) };
}

async function eraseAmong(batch: RowIdentity[], owner: Owner): Promise<number> {
  if (batch.length === 0) return 0;
  return untilUnraced(async () => {
    const reading = await readForChange(batch);
    return inTransaction(
      (session) => eraseIn(session, owner, (change) => changeRead(session, reading, change)),
      "ReadCommitted",
    );
  });
}

/** Takes away some of the owner's rows, oldest first, and says whether those were the last. */
async function takeAway(view: View, owner: Owner, limit: number): Promise<{ rows: number; isLast: boolean }> {
  const key = "user" in owner ? owner.erasureId : JSON.stringify(owner);
  const resumed = unfinished.get(key);
  unfinished.delete(key);
  const days = resumed ? { ...resumed, isLast: false } : await nextDays(view, owner, limit);
  if (!days) return { rows: 0, isLast: true };
  const source = sourceOf(view, { from: Math.max(days.from, view.summedBefore), to: days.to }, [], ownedSql(owner));
  const batch = await selectRows(source, [], sql`ORDER BY "timestamp" LIMIT ${limit}`);
  const rows = await eraseAmong(batch, owner);
  if (batch.length === limit) unfinished.set(key, { from: batch.at(-1)!.timestamp, to: days.to });
  return { rows, isLast: days.isLast && batch.length < limit };
}

/**
 * Merges a day, which drops the owner's rows with the copies that take them away. It gives false if any of them is left:
 * ClickHouse passes in silence over a merge that it cannot do now, as for want of disk.
 */
async function mergeDay(table: Table, owner: NamedOwner, day: number): Promise<boolean> {
  const { local, onCluster } = table;
  const own = sql`${everyCopySql(table)} WHERE ${rangeSql({ from: day * DAY, to: (day + 1) * DAY })} AND ${ownedSql(owner)}`;
  const [[newest]] = await selectColumns<[number[]]>(sql`SELECT max(received_at) FROM ${own} AND sign = -1`);
  await execute(sql`OPTIMIZE TABLE ${local} ${onCluster} PARTITION ${day} FINAL`, { alter_sync: "2" });
  const [pairs] = await selectColumns<[number[]]>(sql`
    SELECT version FROM ${own} AND received_at <= ${newest} GROUP BY id, retry_count, version HAVING sum(sign) = 0 LIMIT 1`);
  return pairs.length === 0;
}

async function mergeNextDay({ table, summedBefore }: View, owner: NamedOwner, from: number): Promise<ErasureStep> {
  const [[day]] = await selectColumns<[number[]]>(sql`
    SELECT ${DAY_SQL} FROM ${everyCopySql(table)}
    WHERE "timestamp" >= ${from * DAY} AND ${ownedSql(owner)} AND (sign = -1 OR "timestamp" < ${summedBefore})
    ORDER BY "timestamp" LIMIT 1`);
  if (day === undefined) {
    const [now] = await selectNamed<{ seconds: number }>(sql`SELECT toUnixTimestamp(now()) AS seconds`);
    return { rows: 0, mark: String(now!.seconds), next: "now" };
  }
  // Retention is about to drop that day.
  if (day * DAY < summedBefore) return { rows: 0, mark: String(-day), next: "later" };
  return (await mergeDay(table, owner, day))
    ? { rows: 0, mark: String(-(day + 1)), next: "now" }
    : { rows: 0, mark: String(-day), next: "later" };
}

/** Whether the files of any part that was merged away, and was written by then, are still on a disk. */
async function hasOldParts({ cluster, database, localName }: Table, seconds: number): Promise<boolean> {
  // Naming _state also lists parts that are being deleted. It cannot be named from another server, hence the view.
  const here = sql`
    SELECT name FROM system.parts WHERE database = ${database} AND table = ${localName} AND _state != 'Active' AND rows > 0
      AND modification_time <= toDateTime(${seconds}) LIMIT 1`;
  const anywhere = cluster === null ? here : sql`SELECT name FROM clusterAllReplicas(${cluster}, view(${here}))`;
  return (await selectNamed(anywhere)).length > 0;
}

async function forget(view: View, owner: NamedOwner, mark: string): Promise<ErasureStep> {
  if (Number(mark) <= 0) return mergeNextDay(view, owner, -Number(mark));
  if (await hasOldParts(view.table, Number(mark))) return { rows: 0, mark, next: "later" };
  await forgetLinksAndSums(owner);
  return { rows: 0, mark, next: "done" };
}

export async function erase(owner: Owner, limit: number, mark: string | null = null): Promise<ErasureStep> {
  const view = await currentView();
  // Restoring a lost day would bring the rows back.
  requireWhole(view, storedRange(view));
  if (isNamed(owner) && mark !== null) return forget(view, owner, mark);
  const { rows, isLast } = await takeAway(view, owner, limit);
  if (!isLast) return { rows, mark: null, next: "now" };
  return isNamed(owner) ? { rows, mark: FIRST_MARK, next: "now" } : { rows, mark: null, next: "done" };
}
