import { randomUUID } from "node:crypto";
import { endLease, type Lease, takeLease } from "@/lib/db/lease";
import { database, inTransaction } from "@/lib/db/session";
import { epochMs, sql } from "@/lib/db/sql";
import { lockStatements, markErased } from "@/lib/features/statements";
import type { ErasureTarget } from "./schemas";

const FINISHED_KEPT = 20;

/** Whom an erasure is of. */
export interface Erased {
  tenant: string | null;
  user_id: string | null;
  every_tenant: boolean;
}

export const erasedBy = ({ tenant, user_id }: ErasureTarget): Erased => ({
  tenant: tenant ?? null,
  user_id: user_id ?? null,
  every_tenant: tenant === undefined,
});

export interface StoredErasure extends Erased {
  id: string;
  rows_total: number | null;
  rows_erased: number;
  started_at: number;
  finished_at: number | null;
}

export type ErasureLease = Lease & Erased & { rows_erased: number; mark: string | null };

/** Marks a tenant's billed lines before any row goes, and in turn with closings, so that none is ever credited. */
export function insertErasure(
  { tenant, user_id, every_tenant }: Erased,
  rows: number | null,
): Promise<{ id: string; isNew: boolean }> {
  return inTransaction(async (session) => {
    await lockStatements(session);
    const [running] = await session.rows<{ id: string }>(
      sql`SELECT id FROM erasures WHERE finished_at IS NULL
        AND (tenant, user_id, every_tenant) IS NOT DISTINCT FROM (${tenant}::text, ${user_id}::text, ${every_tenant}::bool)`,
    );
    if (running) return { id: running.id, isNew: false };
    const id = randomUUID();
    if (user_id === null) await markErased(session, tenant);
    await session.execute(
      sql`INSERT INTO erasures (id, tenant, user_id, every_tenant, rows_total)
        VALUES (${id}, ${tenant}, ${user_id}, ${every_tenant}::bool, ${rows}::float8)`,
    );
    return { id, isNew: true };
  }, "ReadCommitted");
}

/** Those under way and the last few that finished, newest first. */
export function selectErasures(): Promise<StoredErasure[]> {
  return database.select<StoredErasure>(sql`
    SELECT id, tenant, user_id, every_tenant, rows_total, rows_erased,
      ${epochMs(sql`started_at`)} AS started_at, ${epochMs(sql`finished_at`)} AS finished_at
    FROM erasures ORDER BY erasures.started_at DESC, id`);
}

export const leaseErasure = (): Promise<ErasureLease | null> =>
  takeLease({
    table: "erasures",
    hasWork: sql`finished_at IS NULL`,
    columns: sql`claims, tenant, user_id, every_tenant, rows_erased, last_queued::text AS mark`,
  });

/** This holds even if the lease has passed on. Else replicas whose batches all wait long for the rollups would never finish. */
export async function recordErased(lease: ErasureLease, rows: number, mark: string | null): Promise<void> {
  await database.execute(sql`
    UPDATE erasures SET rows_erased = rows_erased + ${rows}::float8, last_queued = coalesce(${mark}::int8, last_queued)
    WHERE id = ${lease.id}`);
  await endLease(lease);
}

/** What takes the place of the erased name. */
export const aliasOf = ({ id }: ErasureLease): string => `erased-${id.slice(0, 8)}`;

/** Says whether it was this call that finished it. Not even its own record keeps a user's id. */
export async function finishErasure(lease: ErasureLease): Promise<boolean> {
  const finished = await endLease(lease, sql`finished_at = now(), user_id = ${lease.user_id && aliasOf(lease)}`);
  await database.execute(sql`
    DELETE FROM erasures WHERE id IN (
      SELECT id FROM erasures WHERE finished_at IS NOT NULL ORDER BY finished_at DESC, id OFFSET ${FINISHED_KEPT})`);
  return finished;
}
