import { unasked } from "@/lib/base/asker";
import { processWide } from "@/lib/base/process-wide";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";

export type Home = "postgres" | "clickhouse";

export interface Placement {
  home: Home;
  /** How often the home has changed. */
  switches: number;
  isMoving: boolean;
  /** Neither store takes writes. */
  isPaused: boolean;
}

/** How long a replica goes by what it last read. A move takes longer than this to change the home. */
export const HOME_TRUSTED_MS = 1000;

const known = processWide("home of the rows", () => ({
  placement: null as Promise<Placement> | null,
  askedAt: -Infinity,
}));

export async function readPlacement(): Promise<Placement> {
  const [found] = await database.rows<Placement>(sql`
    SELECT home, switches, mover IS NOT NULL AS "isMoving", coalesce(paused_until > now(), false) AS "isPaused"
    FROM row_store LEFT JOIN store_move ON true`);
  return found!;
}

export const readHome = async (): Promise<Home> => (await readPlacement()).home;

export function forgetHome(): void {
  known.placement = null;
}

export function recentPlacement(trustedMs: number = HOME_TRUSTED_MS): Promise<Placement> {
  if (known.placement && performance.now() - known.askedAt < trustedMs) return known.placement;
  known.askedAt = performance.now();
  known.placement = unasked(readPlacement);
  known.placement.catch(forgetHome);
  return known.placement;
}

/** Its home is right at this moment, though that costs a query only during a move. */
export async function currentPlacement(): Promise<Placement> {
  const recent = await recentPlacement();
  return recent.isMoving ? readPlacement() : recent;
}

/** Which store has the rows. The database says so, and not a setting, so that all replicas agree. */
export const currentHome = async (): Promise<Home> => (await currentPlacement()).home;
