import { fieldForKey } from "@/lib/trace/fields";
import { SNAPSHOT_SOURCE } from "@/lib/trace/snapshots";
import { isRecord } from "@/lib/trace/values";
import type { CallFormat, ExportRecord, RecordReader } from "./format";

/** Lines of these types can have keys that are fields of a row too, such as `durationMs` and `error`. */
const CONVERSATION_TYPES = new Set(["assistant", "user", "system", "progress", "attachment"]);
const SESSION_KEYS = ["sessionId", "leafUuid", "messageId"];
/** The model of a message that Claude Code wrote by itself. */
const SYNTHETIC = "<synthetic>";

function recognises(value: ExportRecord): boolean {
  if (typeof value.type !== "string" || "model" in value) return false;
  if (!SESSION_KEYS.some((key) => key in value)) return false;
  return (
    (CONVERSATION_TYPES.has(value.type) && ("uuid" in value || "message" in value)) ||
    Object.keys(value).every((key) => key === "timestamp" || key === "sessionId" || !fieldForKey(key))
  );
}

const readLine: RecordReader = (line) => {
  const { sessionId, data } = line;
  // Some versions report a sub-agent's messages inside its parent's progress, with or without a file of its own.
  const entry = line.type === "progress" && isRecord(data) && isRecord(data.message) ? data.message : line;
  const { type, message, requestId, timestamp = line.timestamp } = entry;
  if (type !== "assistant" || !isRecord(message) || message.model === SYNTHETIC) return null;
  return {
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
};

export const claudeCode: CallFormat = { name: "Claude Code's session logs", recognises, createReader: () => readLine };
