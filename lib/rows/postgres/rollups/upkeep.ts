import type { Job } from "@/lib/base/job";
import { giveWay } from "@/lib/base/right-of-way";
import { isEmbedded } from "@/lib/db/is-embedded";
import { database } from "@/lib/db/session";
import { isReadingLong } from "../../long-read";
import { vacuumEmbedded, vacuumPending } from "../vacuum";
import { BACKGROUND_BACKLOG, rollUpOrJoin } from "./backlog";
import { tendDay } from "./tend-day";
import { countPending, oldestPending } from "./pending";
import { rebuildStep, startRebuild } from "./rebuild";
import { addEarlyTotals } from "./roll-up";
import { RollUpSchedule, UNHURRIED_BACKLOG } from "./roll-up-schedule";
import { readBuiltFrom } from "./state";

const IDLE_BACKLOG = 500;
const ABANDONED_MS = 60_000;
const LONGEST_WAIT_MS = 3000;
/** However few its rows, a pass leaves dead rows in every rollup: about as much as this many rows of a large one. */
const LEAST_PASS_ROWS = 100;
const ROWS_PER_QUEUE_VACUUM = 10_000;
const ROWS_PER_VACUUM = 20_000;
/** A vacuum holds up the embedded database, so under steady ingest it waits this much longer for a pause. */
const ROWS_PER_BUSY_VACUUM = 200_000;

/** Keeps the rollups current: rebuilds them if they need it, adds pending rows to them, and clears up after. */
export function rollupUpkeep(): Job {
  let isStarting = true;
  let workedAt = 0;
  let foreignSince: { at: number; oldest: number | null } | null = null;
  const schedule = new RollUpSchedule(isEmbedded());
  const rolledUpSince = { queueVacuum: 0, shrink: 0, vacuum: ROWS_PER_VACUUM };

  async function clearUp(isIdle: boolean): Promise<void> {
    const shrink = isIdle && rolledUpSince.shrink >= ROWS_PER_QUEUE_VACUUM;
    if (shrink || rolledUpSince.queueVacuum >= ROWS_PER_QUEUE_VACUUM) {
      await vacuumPending({ shrink });
      rolledUpSince.queueVacuum = 0;
      if (shrink) rolledUpSince.shrink = 0;
    }
    if (rolledUpSince.vacuum >= (isIdle ? ROWS_PER_VACUUM : ROWS_PER_BUSY_VACUUM)) {
      await vacuumEmbedded();
      rolledUpSince.vacuum = 0;
    }
  }

  /** Two versions side by side must not take turns to empty the rollups, so a running one waits until the other stops rolling up. */
  async function adoptLayout(): Promise<boolean> {
    const oldest = await oldestPending();
    if (oldest === null || foreignSince?.oldest !== oldest) foreignSince = { at: Date.now(), oldest };
    if (!isStarting && Date.now() - foreignSince.at < ABANDONED_MS) return false;
    await startRebuild({ ifOutdated: true });
    return true;
  }

  return {
    name: "rollup upkeep",
    restMs: isEmbedded() ? 500 : 200,
    async step() {
      await giveWay();
      const builtFrom = await readBuiltFrom(database);
      if (builtFrom === null) return adoptLayout();
      foreignSince = null;
      isStarting = false;

      const pending = await countPending();
      // On the embedded database, every slice of a long read would wait for a whole pass.
      if (isEmbedded() && isReadingLong() && pending < UNHURRIED_BACKLOG && Date.now() - workedAt < LONGEST_WAIT_MS)
        return false;
      workedAt = Date.now();
      if (pending < BACKGROUND_BACKLOG && builtFrom !== 0 && (await rebuildStep())) return true;
      const hasTended = pending < BACKGROUND_BACKLOG && (await tendDay());

      const next = schedule.next(pending, Date.now());
      if (next.kind === "early") await addEarlyTotals();
      const rolledUp = next.kind === "whole" ? ((await rollUpOrJoin(next.most)) ?? 0) : 0;
      if (rolledUp > 0) schedule.noteWholePass(Date.now());
      for (const name of ["queueVacuum", "shrink", "vacuum"] as const)
        rolledUpSince[name] += rolledUp && Math.max(rolledUp, LEAST_PASS_ROWS);
      await clearUp(next.kind === "none" && pending < IDLE_BACKLOG);
      return rolledUp > 0 || hasTended;
    },
  };
}
