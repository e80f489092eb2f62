import { unasked } from "@/lib/base/asker";
import { processWide } from "@/lib/base/process-wide";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";

export type Home = "postgres" | "clickhouse";

/** How long a replica goes by what it last read. */
export const HOME_TRUSTED_MS = 1000;

const known = processWide("home of the rows", () => ({ home: null as Promise<Home> | null, askedAt: -Infinity }));

export async function readHome(): Promise<Home> {
  const [found] = await database.rows<{ home: Home }>(sql`SELECT home FROM row_store`);
  return found!.home;
}

export function forgetHome(): void {
  known.home = null;
}

/** Which store has the rows. The database says so, and not a setting, so that all replicas agree. */
export function currentHome(): Promise<Home> {
  if (known.home && performance.now() - known.askedAt < HOME_TRUSTED_MS) return known.home;
  known.askedAt = performance.now();
  known.home = unasked(readHome);
  known.home.catch(forgetHome);
  return known.home;
}
