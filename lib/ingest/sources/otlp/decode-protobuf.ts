import { AppError, isAppError } from "@/lib/base/errors";
import { delimited, fixed64, MessageReader, varint } from "./protobuf-reader";
import {
  type Attributes,
  type LogRecord,
  MAX_ITEMS,
  MAX_VALUE_DEPTH,
  type Origin,
  type SentRecord,
  type SentSpan,
  type Span,
  type SpanEvent,
  STATUS_ERROR,
  tooMany,
  type Value,
} from "./span";

// The field numbers are those of opentelemetry/proto/trace/v1/trace.proto, logs/v1/logs.proto and common/v1/common.proto.

/** Exports of spans and of logs nest their items alike. */
interface Signal<Item> {
  name: string;
  things: string;
  read(reader: MessageReader, origin: Origin): Item;
}

/** Calls `read` inside each message of the one field that is wanted. */
function readEach(reader: MessageReader, field: number, read: () => void): void {
  for (let tag; (tag = reader.next());) {
    if (tag === delimited(field)) reader.message(read, undefined);
    else reader.skip(tag);
  }
}

function readList(reader: MessageReader, depth: number): Value {
  const items: Value[] = [];
  readEach(reader, 1, () => items.push(readValue(reader, depth)));
  return items;
}

function readRecord(reader: MessageReader, depth: number): Value {
  const entries: Attributes = new Map();
  readEach(reader, 1, () => readAttribute(reader, entries, depth));
  return Object.fromEntries(entries);
}

function readValue(reader: MessageReader, depth: number): Value {
  let value: Value = null;
  for (let tag; (tag = reader.next());) {
    if (tag === delimited(1)) value = reader.text();
    else if (tag === varint(2)) value = reader.count() !== 0;
    else if (tag === varint(3)) value = reader.integer();
    else if (tag === fixed64(4)) value = reader.double();
    else if (tag === delimited(5) && depth < MAX_VALUE_DEPTH) value = reader.message(readList, depth + 1);
    else if (tag === delimited(6) && depth < MAX_VALUE_DEPTH) value = reader.message(readRecord, depth + 1);
    else reader.skip(tag);
  }
  return value;
}

function readAttribute(reader: MessageReader, into: Attributes, depth: number = 0): void {
  let key = "";
  let value: Value = null;
  for (let tag; (tag = reader.next());) {
    if (tag === delimited(1)) key = reader.text();
    else if (tag === delimited(2)) value = reader.message(readValue, depth);
    else reader.skip(tag);
  }
  into.set(key, value);
}

function readEvent(reader: MessageReader): SpanEvent {
  reader.countEvent();
  const event: SpanEvent = { name: "", at: 0n, attributes: new Map() };
  for (let tag; (tag = reader.next());) {
    if (tag === fixed64(1)) event.at = reader.time();
    else if (tag === delimited(2)) event.name = reader.text();
    else if (tag === delimited(3)) reader.message(readAttribute, event.attributes);
    else reader.skip(tag);
  }
  return event;
}

function readStatus(reader: MessageReader, span: Span): void {
  for (let tag; (tag = reader.next());) {
    if (tag === delimited(2)) span.statusMessage = reader.text();
    else if (tag === varint(3)) span.hasErrorStatus = reader.count() === STATUS_ERROR;
    else reader.skip(tag);
  }
}

function readSpan(reader: MessageReader, { resource, scope }: Origin): SentSpan {
  // prettier-ignore
  const span: Span = {
    traceId: "", spanId: "", parentId: "", name: "", start: 0n, end: 0n, attributes: new Map(),
    events: [], droppedEvents: 0, hasErrorStatus: false, statusMessage: "", resource, scope,
  };
  try {
    for (let tag; (tag = reader.next());) {
      if (tag === delimited(9)) reader.message(readAttribute, span.attributes);
      else if (tag === delimited(1)) span.traceId = reader.text("hex");
      else if (tag === delimited(2)) span.spanId = reader.text("hex");
      else if (tag === delimited(4)) span.parentId = reader.text("hex");
      else if (tag === delimited(5)) span.name = reader.text();
      else if (tag === fixed64(7)) span.start = reader.time();
      else if (tag === fixed64(8)) span.end = reader.time();
      else if (tag === delimited(11)) span.events.push(reader.message(readEvent, undefined));
      else if (tag === varint(12)) span.droppedEvents = reader.count();
      else if (tag === delimited(15)) reader.message(readStatus, span);
      else reader.skip(tag);
    }
    return span;
  } catch (error) {
    if (isAppError(error)) throw error;
    return { problem: "The span's bytes are not a Span message. Send it with an OpenTelemetry exporter." };
  }
}

function readLogRecord(reader: MessageReader, origin: Origin): SentRecord {
  // prettier-ignore
  const record: LogRecord = {
    traceId: "", spanId: "", eventName: "", body: "", at: 0n, observedAt: 0n, attributes: new Map(), ...origin,
  };
  const readBody = (): void => {
    const body = readValue(reader, MAX_VALUE_DEPTH);
    if (typeof body === "string") record.body = body;
  };
  try {
    for (let tag; (tag = reader.next());) {
      if (tag === delimited(6)) reader.message(readAttribute, record.attributes);
      else if (tag === fixed64(1)) record.at = reader.time();
      else if (tag === delimited(5)) reader.message(readBody, undefined);
      else if (tag === delimited(9)) record.traceId = reader.text("hex");
      else if (tag === delimited(10)) record.spanId = reader.text("hex");
      else if (tag === fixed64(11)) record.observedAt = reader.time();
      else if (tag === delimited(12)) record.eventName = reader.text();
      else reader.skip(tag);
    }
    return record;
  } catch (error) {
    if (isAppError(error)) throw error;
    return { problem: "The record's bytes are not a LogRecord message. Send it with an OpenTelemetry exporter." };
  }
}

function readScoped<Item>(reader: MessageReader, signal: Signal<Item>, origin: Origin, items: Item[]): void {
  const readScope = (): void => {
    for (let tag; (tag = reader.next());) {
      if (tag === delimited(1)) origin.scope.name = reader.text();
      else reader.skip(tag);
    }
  };
  for (let tag; (tag = reader.next());) {
    if (tag === delimited(1)) reader.message(readScope, undefined);
    else if (tag !== delimited(2)) reader.skip(tag);
    else if (items.push(reader.message(signal.read, origin)) > MAX_ITEMS) throw tooMany(MAX_ITEMS, signal.things);
  }
}

function readOfResource<Item>(reader: MessageReader, signal: Signal<Item>, items: Item[]): void {
  const resource: Attributes = new Map();
  const readResource = (): void => readEach(reader, 1, () => readAttribute(reader, resource));
  const readOfScope = (): void => readScoped(reader, signal, { resource, scope: { name: "" } }, items);
  for (let tag; (tag = reader.next());) {
    if (tag === delimited(1)) reader.message(readResource, undefined);
    else if (tag === delimited(2)) reader.message(readOfScope, undefined);
    else reader.skip(tag);
  }
}

function decode<Item>(body: Buffer, signal: Signal<Item>): Item[] {
  const reader = new MessageReader(body);
  const items: Item[] = [];
  try {
    readEach(reader, 1, () => readOfResource(reader, signal, items));
    return items;
  } catch (error) {
    if (isAppError(error)) throw error;
    throw new AppError(
      400,
      "invalid_request",
      `The body is not an OTLP ${signal.name} export in protobuf (${(error as Error).message}). For JSON, send Content-Type: application/json.`,
    );
  }
}

/** The spans of an ExportTraceServiceRequest. */
export const decodeProtobufSpans = (body: Buffer): SentSpan[] =>
  decode(body, { name: "trace", things: "spans", read: readSpan });

/** The records of an ExportLogsServiceRequest. */
export const decodeProtobufLogs = (body: Buffer): SentRecord[] =>
  decode(body, { name: "logs", things: "log records", read: readLogRecord });
