import { CODEX_LOG } from "@/lib/trace/reports";
import { Rejection } from "@/lib/trace/rejection";
import { isRecord, toNumber } from "@/lib/trace/values";
import type { CallFormat, ExportRecord, RecordReader } from "./format";

const LINE_TYPES = new Set(["session_meta", "turn_context", "response_item", "event_msg", "token_usage_record"]);
const COUNTS = [
  "input_tokens",
  "cached_input_tokens",
  "cache_write_input_tokens",
  "output_tokens",
  "reasoning_output_tokens",
];
const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}(?=-7)/;
/** A fork copies its parent's lines in one burst, and a model takes longer than this to answer. */
const PAUSE_MS = 1000;

/** What the lines so far have said of the thread that they belong to. */
interface Thread {
  meta: ExportRecord;
  startedAt: number;
  lastLineAt: number;
  /** Whether the lines are still a fork's copies of its parent's, which bear the time of the copying. */
  isInherited: boolean;
  turnId?: unknown;
  model?: unknown;
  totals?: ExportRecord;
  /** How often the running totals have started again. */
  restarts: number;
  /** The next rise of the totals is of a call that has a line of its own. */
  isItemised: boolean;
  hasCalls: boolean;
}

const recordOf = (value: unknown): ExportRecord | undefined => (isRecord(value) ? value : undefined);
const tokensOf = (usage: ExportRecord): number => toNumber(usage.input_tokens) + toNumber(usage.output_tokens);
/** Sorts as the time at which a UUID of version 7 was made. */
const timeInId = (id: unknown): string | undefined => UUID_V7.exec(String(id))?.[0];

function startThread(meta: ExportRecord, at: number): Thread {
  const isInherited = Boolean(meta.forked_from_id ?? meta.subagent_history_start_ordinal);
  return { meta, startedAt: at, lastLineAt: at, isInherited, restarts: 0, isItemised: false, hasCalls: false };
}

/** Tells the header of an ancestor, which a fork copies too, from that of the next of several joined logs. */
function isCopiedHeader(thread: Thread, meta: ExportRecord, at: number): boolean {
  if (thread.hasCalls) return false;
  const isOlder = Date.parse(String(meta.timestamp)) < Date.parse(String(thread.meta.timestamp));
  return meta.id === thread.meta.forked_from_id || (isOlder && at >= thread.startedAt);
}

/** By the best sign that the log's version of Codex gives. */
function isOwnLine({ meta, turnId, lastLineAt }: Thread, ordinal: unknown, at: number): boolean {
  const firstOwn = meta.subagent_history_start_ordinal;
  if (typeof firstOwn === "number" && typeof ordinal === "number") return ordinal >= firstOwn;
  const [turnMade, threadMade] = [timeInId(turnId), timeInId(meta.id)];
  return turnMade && threadMade ? turnMade >= threadMade : at - lastLineAt >= PAUSE_MS;
}

function callOf(thread: Thread, id: unknown, timestamp: unknown, usage: ExportRecord): ExportRecord {
  thread.hasCalls = true;
  // A sub-agent's thread belongs to the session that started it.
  const session = thread.meta.session_id ?? thread.meta.id;
  return {
    id,
    timestamp,
    trace_id: session,
    session_id: session,
    provider: thread.meta.model_provider,
    model: thread.model,
    input_tokens: usage.input_tokens,
    cached_input_tokens: usage.cached_input_tokens,
    cache_write_tokens: usage.cache_write_input_tokens,
    output_tokens: usage.output_tokens,
    reasoning_tokens: usage.reasoning_output_tokens,
    metadata: { source: CODEX_LOG, ...(session !== thread.meta.id && { thread_id: thread.meta.id }) },
  };
}

function riseOf(totals: ExportRecord, before: ExportRecord = {}): ExportRecord {
  const given = COUNTS.filter((name) => name in totals);
  return Object.fromEntries(given.map((name) => [name, toNumber(totals[name]) - toNumber(before[name] ?? 0)]));
}

/** The running totals are written again whenever the rate limits are, so only a change in them is a call. */
function readTotals(thread: Thread, info: ExportRecord, timestamp: unknown): ExportRecord | null {
  const [before, totals] = [thread.totals, recordOf(info.total_token_usage)];
  if (!totals || (before && tokensOf(totals) === tokensOf(before))) return null;
  if (!Number.isFinite(tokensOf(totals))) throw new Rejection(null, "The line's total_token_usage lacks a count.");
  const isRestart = before !== undefined && tokensOf(totals) < tokensOf(before);
  const usage = recordOf(info.last_token_usage) ?? riseOf(totals, isRestart ? undefined : before);
  const isCounted = thread.isInherited || thread.isItemised;
  thread.totals = totals;
  thread.isItemised = false;
  if (isRestart) thread.restarts++;
  // A context that has overflowed is noted as usage with neither input nor output.
  if (isCounted || tokensOf(usage) === 0) return null;
  return callOf(thread, `${thread.meta.id ?? timestamp}:${thread.restarts}:${tokensOf(totals)}`, timestamp, usage);
}

/** Later versions write each response's usage and id, ahead of the totals. */
function readResponse(thread: Thread, response: ExportRecord, timestamp: unknown): ExportRecord | null {
  const usage = recordOf(response.usage);
  if (!usage || !response.response_id) return null;
  thread.isItemised = true;
  const isOwn = response.thread_id && thread.meta.id ? response.thread_id === thread.meta.id : !thread.isInherited;
  return isOwn ? callOf(thread, response.response_id, timestamp, usage) : null;
}

function createReader(): RecordReader {
  let thread = startThread({}, NaN);
  return ({ type, payload, timestamp, ordinal }) => {
    if (!isRecord(payload)) return null;
    const at = Date.parse(String(timestamp));
    if (type === "session_meta" && payload.id !== thread.meta.id) {
      if (isCopiedHeader(thread, payload, at)) thread.isInherited = true;
      else thread = startThread(payload, at);
    }
    if (type === "turn_context") thread.model = payload.model;
    if (type === "turn_context" || payload.type === "task_started") thread.turnId = payload.turn_id;
    thread.isInherited &&= !isOwnLine(thread, ordinal, at);
    if (at > thread.lastLineAt) thread.lastLineAt = at;

    if (type === "token_usage_record") return readResponse(thread, payload, timestamp);
    return payload.type === "token_count" && isRecord(payload.info)
      ? readTotals(thread, payload.info, timestamp)
      : null;
  };
}

/** The rollout files of `~/.codex/sessions`, as `codex-rs/protocol/src/protocol.rs` in openai/codex defines them. */
export const codex: CallFormat = {
  name: "Codex's session logs",
  recognises: ({ type, payload, record_type }) =>
    // The earliest logs have the second form, and no usage.
    (typeof type === "string" && LINE_TYPES.has(type) && isRecord(payload)) || record_type === "state",
  createReader,
};
