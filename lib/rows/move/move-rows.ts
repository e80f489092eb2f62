// The home takes all writes until the other store has been found equal to it. Any step can be cut off and done again.
import { setTimeout as sleep } from "node:timers/promises";
import { isAppError } from "@/lib/base/errors";
import { SetupError } from "@/lib/base/setup-error";
import { LATEST_INSTANT, MINUTE } from "@/lib/base/time-range";
import { isClickHouseSet } from "../clickhouse/connection/address";
import { prepareClickHouse } from "../clickhouse/open";
import { auditDays } from "../clickhouse/outbox/audit";
import { currentView, requireWhole } from "../clickhouse/read/view";
import { forgetHome, type Home, HOME_TRUSTED_MS, readHome, readPlacement } from "../home";
import { checkEveryDay, checkSlots } from "./check";
import { slotOf } from "./checked-totals";
import { clickHouseSide } from "./clickhouse-side";
import { copyStretches, countLogged, replayLog, type Route } from "./copy";
import { postgresSide } from "./postgres-side";
import { MoveRecord } from "./record";
import type { Side } from "./side";

const SIDES: Record<Home, Side> = { postgres: postgresSide, clickhouse: clickHouseSide };
const ALL_TIME = { from: 0, to: LATEST_INSTANT + 1 };

/** An outage that lasts longer ends the command. */
const PATIENCE_MS = 2 * MINUTE;
const RETRY_MS = 2000;
const PASSING = ["clickhouse_behind", "clickhouse_unavailable", "database_unavailable"];
/** Writes are paused once fewer changes than this are left to copy, or after so many rounds that no fewer will be. */
const SHORT_LOG = 500;
const MOST_ROUNDS = 5;

export type MoveProgress =
  | { phase: "copying" | "checking"; rows: number; of: number }
  | { phase: "preparing" | "catching up" | "paused" | "dropping" }
  | { phase: "waiting"; cause: string };

export type MoveOutcome =
  /** The rows were there, with no move under way, or with one that has now been cleared away. */
  { kind: "already there" | "cleared" } | { kind: "moved"; rows: number; pausedMs: number; renamed: string[] };

export interface MoveOptions {
  onProgress?(progress: MoveProgress): unknown;
  pageRows?: number;
  /** After this, writes go on even if the command has died. */
  longestPauseMs?: number;
}

type Move = Route & Required<Pick<MoveOptions, "onProgress" | "longestPauseMs">> & { to: Home; trustedUntil: number };

async function requireWholeClickHouse(): Promise<void> {
  await currentView();
  await auditDays();
  requireWhole(await currentView(), ALL_TIME);
}

/** Copies what has been logged, until less than a page was left. Gives the slots that this touched. */
async function catchUp(route: Route): Promise<Set<number>> {
  const slots = new Set<number>();
  for (;;) {
    const times = await replayLog(route);
    for (const at of times) slots.add(slotOf(at));
    if (times.length < route.pageRows) return slots;
  }
}

async function copyAndCheck(move: Move): Promise<void> {
  const { source, target, record, onProgress } = move;
  let uncopied = await record.readUncopied();
  if (!uncopied) {
    await onProgress({ phase: "preparing" });
    await record.stopLog();
    await target.empty(record.commit);
    await target.prepare();
    await record.startLog(source, (uncopied = [ALL_TIME]));
  }
  if (source === clickHouseSide) await requireWholeClickHouse();
  const of = await source.count();
  let rows = await target.count();
  for await (const gained of copyStretches(move, uncopied))
    await onProgress({ phase: "copying", rows: (rows += gained), of: Math.max(rows, of) });
  await onProgress({ phase: "catching up" });
  await catchUp(move);
  await target.keepUp(true);
  rows = 0;
  for await (const checked of checkEveryDay(move))
    await onProgress({ phase: "checking", rows: (rows += checked), of: Math.max(rows, of) });
}

/** Gives how long writes were paused. */
async function switchOver(move: Move): Promise<number> {
  const { record, onProgress } = move;
  // By then every replica knows of the move, and no longer trusts the home that it last read.
  await sleep(Math.max(0, move.trustedUntil - performance.now()));
  for (let pauseMs = move.longestPauseMs; ; pauseMs *= 2) {
    await onProgress({ phase: "catching up" });
    await requireWholeClickHouse();
    for (let round = 0; round < MOST_ROUNDS && (round === 0 || (await countLogged(SHORT_LOG)) === SHORT_LOG); round++)
      await checkSlots(move, await catchUp(move));
    const pausedAt = performance.now();
    try {
      await record.pause(pauseMs);
      await onProgress({ phase: "paused" });
      await checkSlots(move, await catchUp(move));
      if (await record.switchHome(move.to)) return performance.now() - pausedAt;
    } finally {
      await record.endPause();
    }
  }
}

async function patiently<Result>({ onProgress }: Move, work: () => Promise<Result>): Promise<Result> {
  for (let failingSince = Infinity; ; await sleep(RETRY_MS)) {
    const startedAt = performance.now();
    try {
      return await work();
    } catch (error) {
      const now = performance.now();
      failingSince = now - startedAt > PATIENCE_MS / 4 ? now : Math.min(failingSince, now);
      if (!isAppError(error) || !PASSING.includes(error.code) || now - failingSince > PATIENCE_MS) throw error;
      await onProgress({ phase: "waiting", cause: error.message });
    }
  }
}

/** Makes `to` the rows' home, and empties the other store. If it is their home already, that abandons a move away from it. */
export async function moveRows(to: Home, options: MoveOptions = {}): Promise<MoveOutcome> {
  const { onProgress = () => {}, pageRows = 5000, longestPauseMs = 10_000 } = options;
  const { home, isMoving } = await readPlacement();
  if (home === to && !isMoving) return { kind: "already there" };
  if (home !== to && !isClickHouseSet())
    throw new SetupError("TOKENSCOPE_CLICKHOUSE_URL is not set: give this command the one that the servers use.");
  // A ClickHouse that cannot be used fails here, before anything is recorded.
  if (home !== to) await prepareClickHouse();

  const record = new MoveRecord();
  await record.take();
  forgetHome();
  const [source, target] = [SIDES[to === "postgres" ? "clickhouse" : "postgres"], SIDES[to]];
  const trustedUntil = performance.now() + HOME_TRUSTED_MS;
  const move: Move = {
    source,
    target,
    record,
    pageRows,
    renamed: new Set(),
    to,
    onProgress,
    longestPauseMs,
    trustedUntil,
  };

  const pausedMs = await patiently(move, async () => {
    if ((await readHome()) === to) return null;
    await copyAndCheck(move);
    return switchOver(move);
  });
  await patiently(move, async () => {
    await onProgress({ phase: "dropping" });
    await record.stopLog();
    await source.empty(record.commit);
    await record.end();
  });
  forgetHome();
  if (pausedMs === null) return { kind: "cleared" };
  return { kind: "moved", rows: await target.count(), pausedMs, renamed: [...move.renamed] };
}
