// How both stores begin and end a step in deleting what lies before the horizon.
import { endLease, type Lease, takeLease } from "@/lib/db/lease";
import { database } from "@/lib/db/session";
import { epochMs, instant, type Sql, sql } from "@/lib/db/sql";
import { HORIZON_SQL } from "./horizon";

export type Deletion = Lease & { horizon: number };

/** Null if there is nothing to delete, or another replica is at it. */
export async function leaseDeletion(hasExpired: Sql): Promise<Deletion | null> {
  // A row may have been on its way in while the horizon moved.
  await database.execute(sql`UPDATE retention SET is_deleting = true WHERE NOT is_deleting AND ${hasExpired}`);
  return takeLease<Deletion>({
    table: "retention",
    hasWork: sql`is_deleting`,
    columns: sql`claims, ${epochMs(sql`horizon`)} AS horizon`,
  });
}

/** For when the rows are gone. It goes on if the horizon has moved meanwhile. */
export async function finishDeletion(deletion: Deletion): Promise<void> {
  await database.execute(sql`
    DELETE FROM span_links WHERE id IN (
      SELECT id FROM span_links WHERE (span ->> 'timestamp')::float8 < ${epochMs(HORIZON_SQL)} FOR UPDATE SKIP LOCKED)`);
  await database.execute(sql`DELETE FROM calls_with_gaps WHERE "timestamp" < ${HORIZON_SQL}`);
  await endLease(deletion, sql`is_deleting = horizon > ${instant(deletion.horizon)}`);
}
