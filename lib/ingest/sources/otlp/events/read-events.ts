import { createHash } from "node:crypto";
import { AGENT_EVENT } from "@/lib/trace/reports";
import { MAX_MILLISECONDS, toNumber } from "@/lib/trace/values";
import { textAt } from "../dialect";
import { storableName } from "../free-text";
import { labelNames } from "../inherit-labels";
import { type Labels, readLabels, readResourceLabels } from "../read-labels";
import { SPAN_ID, timestampOf, TRACE_ID } from "../read-spans";
import type { Attributes, LogRecord, SentRecord, SpanFields } from "../span";
import { type Agent, type EventFields, pick } from "./agent";
import { AGENTS } from "./all";
import { OPERATION_DETAILS, readOperation } from "./gen-ai";
import { idAt, personOf, teamOf } from "./who";

export interface ReadEvent {
  /** A row as a sender would post it. */
  value: SpanFields & { id: string };
  name: string;
  /** Of an event that is settled with the spans of its trace, the labels that it states itself. */
  spanLabels: string[] | null;
  warnings: string[];
}

const ID_DIGITS = 32;
const ZONED_TIME = /^\d{4}-.*(?:Z|[+-]\d\d:\d\d)$/;

/** Codex's `eventName` is a place in its source, so the attribute comes first. */
const nameOf = (record: LogRecord): string => textAt(record, "event.name") || record.eventName || record.body;

/** Claude Code's `event.name` lacks the prefix, which its body has. */
function agentOf(record: LogRecord): Agent | undefined {
  const name = nameOf(record);
  const named = AGENTS.find(({ prefix }) => name.startsWith(prefix) || record.body === prefix + name);
  return named ?? AGENTS.find(({ sent }) => sent(record));
}

export const isOfKnownSender = (record: SentRecord): boolean =>
  !("problem" in record) && (agentOf(record) !== undefined || nameOf(record).startsWith("gen_ai."));

/** In nanoseconds, or 0 if it is unknown. Codex leaves the record's own time at 0. */
function timeOf(record: LogRecord): bigint {
  const stated = textAt(record, "event.timestamp");
  const at = ZONED_TIME.test(stated) ? Date.parse(stated) : NaN;
  return at > 0 ? BigInt(at) * 1_000_000n : record.at || record.observedAt;
}

function startOf(record: LogRecord, { duration_ms }: EventFields): bigint {
  const [end, duration] = [timeOf(record), toNumber(duration_ms)];
  return end && duration > 0 && duration <= MAX_MILLISECONDS ? end - BigInt(Math.round(duration * 1e6)) : end;
}

const digestOf = (...parts: unknown[]): string => createHash("sha256").update(JSON.stringify(parts)).digest("hex");
const inOrder = (attributes: Attributes): unknown[] => [...attributes].sort(([a], [b]) => (a < b ? -1 : 1));

interface Sender {
  labels: Labels;
  digest: string;
}

/** Most events have no id, so all that one says is its identity: a resend says the same, and another call does not. */
const idOf = (record: LogRecord, { digest }: Sender): string =>
  digestOf(digest, nameOf(record), String(timeOf(record)), record.spanId, inOrder(record.attributes)).slice(
    0,
    ID_DIGITS,
  );

function rowOf(record: LogRecord, sender: Sender, read: EventFields, labels: Labels): ReadEvent["value"] {
  const metadata = { ...sender.labels.metadata, ...labels.metadata, ...read.metadata };
  // The person is chosen apart, and this copy may be an email address.
  delete metadata.user_id;
  const value: SpanFields = { timestamp: timestampOf(startOf(record, read)), ...sender.labels.fields };
  for (const name in read) value[name] = read[name] ?? value[name];
  if (typeof value.name === "string") value.name = storableName(value.name);
  return { ...value, ...labels.fields, id: idOf(record, sender), metadata };
}

function readAgentEvent(record: LogRecord, agent: Agent, senderOf: (record: LogRecord) => Sender): ReadEvent | [] {
  const name = nameOf(record);
  const event = name.startsWith(agent.prefix) ? name.slice(agent.prefix.length) : name;
  const read = Object.hasOwn(agent.events, event) ? agent.events[event]!(record) : undefined;
  if (!read) return [];
  read.metadata = { ...read.metadata, source: AGENT_EVENT };
  // Agents use the names of applications' labels, such as `metadata`, for what their tools return.
  const labels = readLabels(new Map([...record.attributes].filter(([key]) => key.startsWith("tokenscope."))));
  const value = rowOf(record, senderOf(record), read, labels);
  value.user_id = personOf(record, agent.person);
  value.tenant ??= teamOf(record);
  value.session_id ??= idAt(record, agent.session);
  value.trace_id = idAt(record, agent.turn) ?? value.session_id;
  value.release ??= pick(record.attributes, { release: "app.version" }).release;
  return { value, name, spanLabels: null, warnings: labels.warnings };
}

function readGenAiEvent(record: LogRecord, senderOf: (record: LogRecord) => Sender): ReadEvent | [] {
  const labels = readLabels(record.attributes);
  const read = readOperation(record, (warning) => labels.warnings.push(warning));
  if (!read) return [];
  const value = rowOf(record, senderOf(record), read, labels);
  value.user_id = personOf(record, ["user.id", "enduser.pseudo.id"]);
  value.tenant ??= teamOf(record);
  const { traceId, spanId } = record;
  const isInSpan = TRACE_ID.test(traceId) && SPAN_ID.test(spanId);
  if (isInSpan) Object.assign(value, { trace_id: traceId, parent_id: traceId + spanId });
  const spanLabels = isInSpan ? labelNames({ ...labels, metadata: { ...read.metadata, ...labels.metadata } }) : null;
  return { value, name: OPERATION_DETAILS, spanLabels, warnings: labels.warnings };
}

/** The records that report a call or a tool, each as its row, and those that could not be decoded. */
export function readEvents(records: SentRecord[]): (ReadEvent | { problem: string })[] {
  const senders = new Map<Attributes, Sender>();
  function senderOf({ resource }: LogRecord): Sender {
    if (!senders.has(resource)) {
      senders.set(resource, { labels: readResourceLabels(resource), digest: digestOf(inOrder(resource)) });
    }
    return senders.get(resource)!;
  }
  return records.flatMap<ReadEvent | { problem: string }>((record) => {
    if ("problem" in record) return record;
    const agent = agentOf(record);
    if (agent) return readAgentEvent(record, agent, senderOf);
    return nameOf(record) === OPERATION_DETAILS ? readGenAiEvent(record, senderOf) : [];
  });
}
