import { DAY, LATEST_INSTANT } from "@/lib/base/time-range";
import { type Sql, sql } from "@/lib/db/sql";
import { forgetSums } from "../../postgres/write/erase";
import { type ErasureStep, type Owner, owns, type RowPlace } from "../../writes";
import { execute, selectColumns, selectNamed } from "../connection/client";
import { selectRows, sourceOf } from "../read/rows";
import { currentView, type View } from "../read/view";
import { rangeSql, testSql } from "../table/dialect";
import type { Table } from "../table/names";
import { change } from "./change-rows";

/** A tenant's mark while its days are being merged. After that it is ClickHouse's time, in seconds, when they all were. */
const MERGING = "0";

const DAY_SQL = sql`intDiv("timestamp", ${DAY})`;

function ownedSql(owner: Owner): Sql {
  if ("simulated" in owner) return sql`simulated`;
  if ("tenant" in owner) return testSql([{ field: "tenant", in: [owner.tenant] }]);
  return owner.importIds.length > 0 ? sql`import_id IN ${owner.importIds}` : sql`false`;
}

/** The days are counted first, so that the search does not pass again over all the rows that earlier steps took away. */
async function oldestRows(view: View, owner: Owner, limit: number): Promise<RowPlace[]> {
  const [days, rows] = await selectColumns<[number[], number[]]>(sql`
    SELECT ${DAY_SQL} AS day, sum(sign) AS rows FROM ${view.table.all}
    WHERE ${rangeSql({ from: view.summedBefore, to: LATEST_INSTANT + 1 })} AND ${ownedSql(owner)}
    GROUP BY day HAVING rows > 0 ORDER BY day`);
  if (days.length === 0) return [];
  let left = limit;
  const last = days.find((_, at) => (left -= rows[at]!) <= 0) ?? days.at(-1)!;
  const range = { from: Math.max(view.summedBefore, days[0]! * DAY), to: (last + 1) * DAY };
  return selectRows(sourceOf(view, range, [], ownedSql(owner)), [], sql`ORDER BY "timestamp" LIMIT ${limit}`);
}

/** Merges a day that still has rows of the tenant's beside the copies that take them away, which drops both. */
async function mergeNextDay({ table, summedBefore }: View, tenant: string | null): Promise<ErasureStep> {
  // A replica may be behind with its merges.
  const copies = table.cluster === null ? table.all : sql`clusterAllReplicas(${table.cluster}, ${table.local})`;
  const [[day]] = await selectColumns<[number[]]>(sql`
    SELECT ${DAY_SQL} FROM ${copies} WHERE ${ownedSql({ tenant })} AND (sign = -1 OR "timestamp" < ${summedBefore})
    ORDER BY "timestamp" LIMIT 1`);
  if (day === undefined) {
    const [now] = await selectNamed<{ seconds: number }>(sql`SELECT toUnixTimestamp(now()) AS seconds`);
    return { rows: 0, mark: String(now!.seconds), next: "now" };
  }
  // Retention is about to drop that day.
  if (day * DAY < summedBefore) return { rows: 0, mark: MERGING, next: "later" };
  await execute(sql`OPTIMIZE TABLE ${table.local} ${table.onCluster} PARTITION ${day} FINAL`, { alter_sync: "2" });
  return { rows: 0, mark: MERGING, next: "now" };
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

async function forgetTenant(view: View, tenant: string | null, mark: string): Promise<ErasureStep> {
  if (mark === MERGING) return mergeNextDay(view, tenant);
  if (await hasOldParts(view.table, Number(mark))) return { rows: 0, mark, next: "later" };
  await forgetSums(tenant);
  return { rows: 0, mark, next: "done" };
}

export async function erase(owner: Owner, limit: number, mark: string | null = null): Promise<ErasureStep> {
  const view = await currentView();
  if ("tenant" in owner && mark !== null) return forgetTenant(view, owner.tenant, mark);
  const batch = await oldestRows(view, owner, limit);
  const rows = await change(batch, (row) => (owns(owner, row) ? null : row));
  if ("tenant" in owner && batch.length < limit) return { rows, mark: MERGING, next: "now" };
  return { rows, mark: null, next: batch.length > 0 ? "now" : "done" };
}
