// The home takes all writes until the other store has been found equal to it. Any step can be cut off and done again.
import { setTimeout as sleep } from "node:timers/promises";
import { isAppError } from "@/lib/base/errors";
import { isClickHouseSet } from "@/lib/base/settings";
import { SetupError } from "@/lib/base/setup-error";
import { MINUTE, onwardFrom } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { prepareClickHouse } from "../clickhouse/open";
import { auditDays } from "../clickhouse/outbox/audit";
import { currentView, requireWhole } from "../clickhouse/read/view";
import { hasTable } from "../clickhouse/table/create";
import { tableOf } from "../clickhouse/table/names";
import { forgetHome, type Home, HOME_TRUSTED_MS, readHome, readPlacement } from "../home";
import { checkEveryDay, checkSlots } from "./check";
import { slotOf } from "./checked-totals";
import { clickHouseSide } from "./clickhouse-side";
import { copyStretches, countLogged, replayLog, type Route } from "./copy";
import { postgresSide } from "./postgres-side";
import { MoveRecord } from "./record";
import type { Side } from "./side";

const SIDES: Record<Home, Side> = { postgres: postgresSide, clickhouse: clickHouseSide };
const EVERY_INSTANT = onwardFrom(0);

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
  /** The rows were there, with no move under way. */
  | { kind: "already there" }
  /** `left` is the table that the move had made in ClickHouse, if that could not be reached or lacks it. */
  | { kind: "cleared"; left?: string }
  | { kind: "moved"; rows: number; pausedMs: number; renamed: string[] };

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
  requireWhole(await currentView(), EVERY_INSTANT);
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
    await record.startLog(source, (uncopied = [EVERY_INSTANT]));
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

/** Waits out an outage, but only for so long without getting further. */
async function patiently<Result>(move: Move, work: (move: Move) => Promise<Result>): Promise<Result> {
  const furthest: Partial<Record<MoveProgress["phase"], number>> = {};
  let failingSince = Infinity;
  function onProgress(progress: MoveProgress): unknown {
    const rows = "rows" in progress ? progress.rows : 0;
    if (rows > (furthest[progress.phase] ?? -1)) [furthest[progress.phase], failingSince] = [rows, Infinity];
    return move.onProgress(progress);
  }
  for (; ; await sleep(RETRY_MS)) {
    try {
      return await work({ ...move, onProgress });
    } catch (error) {
      failingSince = Math.min(failingSince, performance.now());
      const hasWaited = performance.now() - failingSince > PATIENCE_MS;
      if (!isAppError(error) || !PASSING.includes(error.code) || hasWaited) throw error;
      await move.onProgress({ phase: "waiting", cause: error.message });
    }
  }
}

/** The name of the move's table, unless it is where it can be dropped. */
async function unreachedTable(): Promise<string | undefined> {
  const [found] = await database.rows<{ table_id: string }>(sql`SELECT table_id FROM row_store`);
  return isClickHouseSet() && (await hasTable(tableOf(found!.table_id))) ? undefined : `traces_${found!.table_id}`;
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

  const pausedMs = await patiently(move, async (watched) => {
    if ((await readHome()) === to) return null;
    await copyAndCheck(watched);
    return switchOver(watched);
  });
  const left = pausedMs === null && to === "postgres" ? await patiently(move, unreachedTable) : undefined;
  await patiently(move, async () => {
    await onProgress({ phase: "dropping" });
    await record.stopLog();
    await source.empty(record.commit);
    await record.end();
  });
  forgetHome();
  if (pausedMs === null) return { kind: "cleared", left };
  return { kind: "moved", rows: await target.count(), pausedMs, renamed: [...move.renamed] };
}
