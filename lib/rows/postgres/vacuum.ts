import { isEmbedded } from "@/lib/db/is-embedded";
import { database } from "@/lib/db/session";
import { type Sql, sql, trusted } from "@/lib/db/sql";

async function vacuum(options: Sql, tables: string[]): Promise<void> {
  // Behind a pooler the search path is set for each transaction, and VACUUM runs in none.
  const [found] = await database.rows<{ schema: string }>(sql`SELECT quote_ident(current_schema()) AS schema`);
  const names = tables.map((name) => `${found!.schema}.${name}`);
  await database.execute(sql`VACUUM (SKIP_LOCKED, ${options}) ${trusted(names.join())}`);
}

/** Autovacuum would leave a minute's dead entries in the way of every read. The embedded database has none, even for the `others`. */
export const vacuumQueues = (queues: string[], others: string[]): Promise<void> =>
  vacuum(sql`TRUNCATE false`, isEmbedded() ? [...queues, ...others] : queues);

/** Shrinking it takes a brief lock. */
export const vacuumPending = ({ shrink }: { shrink: boolean }): Promise<void> =>
  shrink ? vacuum(sql`ANALYZE`, ["pending"]) : vacuumQueues(["pending"], []);

/** The embedded database has no autovacuum. */
export async function vacuumEmbedded(): Promise<void> {
  if (!isEmbedded()) return;
  await database.execute(sql`VACUUM (ANALYZE) rollups`);
  await database.execute(sql`VACUUM (ANALYZE) traces`);
}
