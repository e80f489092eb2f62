// A coding agent can report one call as an event, as a span and in its session log, and the three share no identity.
// Each writer commits its own rows and then looks for the others, so of two that arrive together at least one sees both.
import { setTimeout as sleep } from "node:timers/promises";
import { inBatchesOf } from "@/lib/base/in-batches";
import { log } from "@/lib/base/log";
import { rows as store, STEP_ROWS } from "@/lib/rows";
import { identityKey } from "@/lib/trace/identity";
import { type Way, wayOf, WAYS } from "@/lib/trace/reports";
import type { StoredRow } from "@/lib/trace/row";
import { settleItl } from "@/lib/trace/settle-itl";
import { asStep } from "../settle-spans";
import { findReports } from "./find-reports";
import { markOf, pairReports } from "./pair-reports";

/** The way that counts, and one that gives way to it. An event has the fullest counts, and an import can be undone. */
const PRECEDENCE: [Way, Way][] = [
  ["event", "span"],
  ["event", "log"],
  ["span", "log"],
];
/** How long a reply waits. The search reads ClickHouse, without which rows are still taken. */
const PATIENCE_MS = 5000;
export const RETRY_MS = 30_000;
const MOST_WAITING = 50_000;

function standingFor(row: StoredRow, other: StoredRow, way: Way): StoredRow {
  const marked = { ...row, metadata: { ...row.metadata, [markOf(way)]: other.id } };
  if (way !== "span" || row.kind !== "llm") return marked;
  marked.ttft_ms ??= other.ttft_ms;
  marked.finish_reason ??= other.finish_reason;
  // A row's retry_count is part of its identity.
  if (other.retry_count > row.retry_count) marked.metadata.attempts = other.retry_count + 1;
  settleItl(marked);
  return marked;
}

/** A span stays as a step, so that its trace is whole and its resend a duplicate. */
async function merge(pairs: [other: StoredRow, kept: StoredRow][], way: Way): Promise<void> {
  const otherOf = new Map(pairs.map(([other, kept]) => [identityKey(kept), other]));
  await store.change(pairs.flat(), (row) => {
    const other = otherOf.get(identityKey(row));
    if (other) return standingFor(row, other, way);
    return way === "span" ? asStep(row) : null;
  });
}

async function mergeRepeats(sent: StoredRow[]): Promise<void> {
  const ways = WAYS.filter((way) => sent.some((row) => wayOf(row) !== way));
  const others = await findReports(sent, ways);
  if (others.length === 0) return;
  // Those that were sent are read back, since a resend may have been merged before.
  const own = WAYS.filter((way) => !ways.includes(way));
  const reports = new Set([...others, ...(own.length > 0 ? await findReports(sent, own) : [])]);
  const cameBy = (way: Way): StoredRow[] => [...reports].filter((row) => wayOf(row) === way);
  for (const [counting, way] of PRECEDENCE) {
    const pairs = [...pairReports(cameBy(counting), cameBy(way), way)];
    for (const some of inBatchesOf(STEP_ROWS / 2, pairs)) await merge(some, way);
    for (const [other] of pairs) reports.delete(other);
  }
}

const waiting: StoredRow[] = [];

async function mergeOrWait(reports: StoredRow[]): Promise<void> {
  try {
    await mergeRepeats(reports);
  } catch (error) {
    log.warn({ err: error }, "Coding agents' calls may count twice until their reports can be compared");
    if (waiting.length === 0) setTimeout(() => void mergeOrWait(waiting.splice(0)), RETRY_MS).unref();
    for (const row of reports.slice(0, MOST_WAITING - waiting.length)) waiting.push(row);
  }
}

/** Has each call that is among these committed rows count once, if a coding agent has reported it in another way too. */
export async function settleReports(rows: StoredRow[]): Promise<void> {
  const reports = rows.filter(wayOf);
  if (reports.length > 0) await Promise.race([mergeOrWait(reports), sleep(PATIENCE_MS, undefined, { ref: false })]);
}
