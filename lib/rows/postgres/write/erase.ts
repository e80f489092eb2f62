import { database, inTransaction } from "@/lib/db/session";
import { array, type Sql, sql } from "@/lib/db/sql";
import { type ErasureStep, type Owner, owns, type RowIdentity } from "../../writes";
import { rollUpOrJoin } from "../rollups/backlog";
import { changeAndRebuild } from "../rollups/rebuild";
import { waitForRollupLock } from "../rollups/state";
import { change } from "./change-rows";

/** Up to here, adding up the other rows again is less work than taking the simulated ones out of the rollups. */
const FEW_OTHER_ROWS = 20_000;

function ownedSql(owner: Owner): Sql {
  if ("simulated" in owner) return sql`simulated`;
  if ("importIds" in owner) return sql`import_id = ANY (${array(owner.importIds, "text")})`;
  // Unlike IS NOT DISTINCT FROM, this can use an index.
  return owner.tenant === null ? sql`tenant IS NULL` : sql`tenant = ${owner.tenant}`;
}

const exists = async (query: Sql): Promise<boolean> => (await database.rows(sql`${query} LIMIT 1`)).length > 0;

/** Removes the sums of a tenant's expired rows, and its span links, which would become rows if a model call arrived below. */
export async function forgetSums(tenant: string | null): Promise<void> {
  await database.execute(sql`DELETE FROM expired_usage WHERE ${ownedSql({ tenant })}`);
  if (tenant !== null) await database.execute(sql`DELETE FROM span_links WHERE span ->> 'tenant' = ${tenant}`);
}

/** Removes what is left of a tenant, once rolling up has passed `mark` in the queue and so has taken the rows away. */
async function forgetTenant(tenant: string | null, mark: string): Promise<ErasureStep["next"]> {
  const isOwn = ownedSql({ tenant });
  if (await exists(sql`SELECT 1 FROM pending WHERE seq <= ${mark}::int8 AND ${isOwn}`))
    return (await rollUpOrJoin()) ? "now" : "later";
  await forgetSums(tenant);
  if (tenant === null) return "done";
  // A rollup row is dropped when its sums reach 0, which those too large for a double to hold exactly may not.
  await inTransaction(async (session) => {
    await waitForRollupLock(session);
    await session.execute(sql`
      DELETE FROM rollups WHERE ${isOwn}
        AND NOT EXISTS (SELECT FROM traces WHERE ${isOwn}) AND NOT EXISTS (SELECT FROM pending WHERE ${isOwn})`);
  }, "ReadCommitted");
  return "done";
}

export async function erase(owner: Owner, limit: number, mark: string | null = null): Promise<ErasureStep> {
  if ("tenant" in owner && mark !== null) return { rows: 0, mark, next: await forgetTenant(owner.tenant, mark) };
  // Oldest first, so that a batch falls in few rollup rows.
  const batch = await database.select<RowIdentity>(
    sql`SELECT id, retry_count FROM traces WHERE ${ownedSql(owner)} ORDER BY "timestamp" LIMIT ${limit}`,
  );
  if ("simulated" in owner && batch.length > 0) {
    if (!(await exists(sql`SELECT 1 FROM traces WHERE NOT simulated OFFSET ${FEW_OTHER_ROWS}`))) {
      const rows = await changeAndRebuild((session) => session.execute(sql`DELETE FROM traces WHERE simulated`));
      return { rows, mark: null, next: "done" };
    }
  }
  const rows = await change(batch, (row) => (owns(owner, row) ? null : row));
  if (!("tenant" in owner) || batch.length === limit)
    return { rows, mark: null, next: batch.length > 0 ? "now" : "done" };
  const [queue] = await database.rows<{ end: string }>(sql`SELECT coalesce(max(seq), 0)::text AS "end" FROM pending`);
  return { rows, mark: queue!.end, next: "now" };
}
