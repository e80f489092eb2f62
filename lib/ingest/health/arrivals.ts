import { currentCaller } from "@/lib/base/access/current-caller";
import type { Job } from "@/lib/base/job";
import { processWide } from "@/lib/base/process-wide";
import { HOUR } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { epochMs, instant, sql } from "@/lib/db/sql";

/** What became of a sender's latest post. Rows do not say who sent them, and no index has them in order of arrival. */
export interface Arrival {
  /** The id of a key or an account, or empty. */
  sender: string;
  /** A post that is `turned_away` had no valid key, so it is nobody's. */
  outcome: "stored" | "rejected" | "turned_away";
  /** The id of the stored row, or else the cause. */
  detail: string;
  at: number;
}

const KEPT_MS = HOUR;

const unwritten = processWide("unwritten arrivals", () => new Map<string, Arrival>());

/** Only in memory, so that a post waits for nothing more. */
export function noteArrival(outcome: Arrival["outcome"], detail: string): void {
  const sender = currentCaller()?.id ?? "";
  unwritten.set(`${outcome} ${sender}`, { sender, outcome, detail, at: Date.now() });
}

async function writeArrivals(): Promise<void> {
  if (unwritten.size === 0) return;
  const sent = JSON.stringify([...unwritten.values()]);
  unwritten.clear();
  // Replicas deadlock unless they take their keys in one order.
  await database.execute(sql`
    INSERT INTO arrivals AS kept (sender, outcome, detail, at)
    SELECT sender, outcome, detail, to_timestamp(at / 1000)
    FROM json_to_recordset(${sent}::json) sent(sender text, outcome text, detail text, at float8)
    ORDER BY sender, outcome
    ON CONFLICT (sender, outcome) DO UPDATE SET detail = excluded.detail, at = excluded.at WHERE excluded.at >= kept.at`);
}

/** Oldest first. Those of other replicas show once their job has written them. */
export async function listArrivals(since: number): Promise<Arrival[]> {
  await writeArrivals();
  return database.select<Arrival>(sql`
    SELECT sender, outcome, detail, ${epochMs(sql`at`)} AS at FROM arrivals WHERE at >= ${instant(since)} ORDER BY at`);
}

async function expireArrivals(): Promise<void> {
  await database.execute(sql`
    DELETE FROM arrivals WHERE (sender, outcome) IN (
      SELECT sender, outcome FROM arrivals WHERE at < ${instant(Date.now() - KEPT_MS)} FOR UPDATE SKIP LOCKED)`);
}

export const arrivalJobs = (): Job[] => [
  { name: "noting arrivals", restMs: 2000, step: () => writeArrivals().then(() => false) },
  { name: "expiring arrivals", restMs: KEPT_MS, step: () => expireArrivals().then(() => false) },
];
