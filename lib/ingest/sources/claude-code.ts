import { fieldForKey } from "@/lib/trace/fields";
import { SNAPSHOT_SOURCE } from "@/lib/trace/snapshots";
import { isRecord } from "@/lib/trace/values";
import type { SourceRow } from "./source-row";

/** Lines of these types can have keys that are fields of a row too, such as `durationMs` and `error`. */
const CONVERSATION_TYPES = new Set(["assistant", "user", "system", "progress", "attachment"]);
const SESSION_KEYS = ["sessionId", "leafUuid", "messageId"];
/** The model of a message that Claude Code wrote by itself. */
const SYNTHETIC = "<synthetic>";

export const SKIPPED_LOG_LINE = "A line of a Claude Code log that records no model call was skipped.";

function isClaudeCodeLine(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value) || typeof value.type !== "string" || "model" in value) return false;
  if (!SESSION_KEYS.some((key) => key in value)) return false;
  return (
    (CONVERSATION_TYPES.has(value.type) && ("uuid" in value || "message" in value)) ||
    Object.keys(value).every((key) => key === "timestamp" || key === "sessionId" || !fieldForKey(key))
  );
}

/** Turns a line of a Claude Code session log into a row, or null if it is no call. Other rows stay as they are. */
export function readClaudeCodeLine<Row extends SourceRow>(row: Row): Row | null {
  if (!("value" in row) || !isClaudeCodeLine(row.value)) return row;
  const { type, message, requestId, sessionId, timestamp } = row.value;
  if (type !== "assistant" || !isRecord(message) || message.model === SYNTHETIC) return null;
  const value = {
    // A resumed session repeats a message under other line and session ids.
    id: message.id ?? requestId,
    timestamp,
    trace_id: sessionId,
    session_id: sessionId,
    provider_request_id: requestId,
    model: message.model,
    usage: message.usage,
    finish_reason: message.stop_reason,
    metadata: { source: SNAPSHOT_SOURCE },
  };
  return { ...row, value };
}
