import { AppError, isAppError } from "@/lib/base/errors";
import { isRecord } from "@/lib/trace/values";
import { decodeText, INVALID_TEXT } from "../decode-text";
import { refuseCostlyJson } from "../json-size";
import { rewriteJson } from "../rewrite-json";
import {
  type Attributes,
  integerValue,
  MAX_EVENTS,
  MAX_ITEMS,
  MAX_VALUE_DEPTH,
  MAX_VALUE_LENGTH,
  type Origin,
  type SentRecord,
  type SentSpan,
  STATUS_ERROR,
  tooMany,
  type Value,
} from "./span";

const INTEGER = /^-?\d{1,20}$/;
const ERROR_CODES: unknown[] = [STATUS_ERROR, String(STATUS_ERROR), "STATUS_CODE_ERROR"];

const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textOf = (value: unknown): string =>
  typeof value === "object" || value === undefined ? "" : String(value).slice(0, MAX_VALUE_LENGTH);

/** The keys under which an export nests its items, and what messages call those. */
interface Signal {
  resources: string;
  scopes: string;
  items: string;
  things: string;
}

const TRACES: Signal = { resources: "resourceSpans", scopes: "scopeSpans", items: "spans", things: "spans" };
const LOGS: Signal = { resources: "resourceLogs", scopes: "scopeLogs", items: "logRecords", things: "log records" };
const NOT_A_LIST = { problem: 'attributes is not a list. Send [{"key": "...", "value": {"stringValue": "..."}}].' };

const invalid = ({ resources }: Signal, cause: string): AppError =>
  new AppError(400, "invalid_request", `${cause} Send {"${resources}": [...]}, as an OTLP/HTTP JSON exporter does.`);

/** What is not a number stays as it was sent, so that the row's rejection can quote it. */
function numberOf(sent: unknown): Value {
  if (typeof sent === "number") return sent;
  const text = textOf(sent);
  if (INTEGER.test(text)) return integerValue(BigInt(text));
  return text === "NaN" ? NaN : text;
}

function valueOf(sent: unknown, depth: number): Value {
  const { stringValue, intValue, doubleValue, boolValue, arrayValue, kvlistValue } = recordOf(sent);
  if (stringValue != null) return textOf(stringValue);
  if ((intValue ?? doubleValue) != null) return numberOf(intValue ?? doubleValue);
  if (boolValue != null) return typeof boolValue === "boolean" ? boolValue : textOf(boolValue);
  if (depth >= MAX_VALUE_DEPTH) return null;
  if (isRecord(arrayValue)) return listOf(arrayValue.values).map((item) => valueOf(item, depth + 1));
  return isRecord(kvlistValue) ? Object.fromEntries(attributesOf(kvlistValue.values, depth + 1)) : null;
}

function attributesOf(sent: unknown, depth: number = 0): Attributes {
  const attributes: Attributes = new Map();
  for (const entry of listOf(sent)) if (isRecord(entry)) attributes.set(textOf(entry.key), valueOf(entry.value, depth));
  return attributes;
}

function timeOf(sent: unknown): bigint | null {
  if (sent == null) return 0n;
  if (!Number.isInteger(sent) && !(typeof sent === "string" && INTEGER.test(sent))) return null;
  const time = BigInt(sent as number | string);
  return time === BigInt.asUintN(64, time) ? time : null;
}

function spanOf(sent: unknown, { resource, scope }: Origin): SentSpan {
  if (!isRecord(sent)) return { problem: "The span is not an object. Send one with traceId and spanId." };
  const [start, end] = [timeOf(sent.startTimeUnixNano), timeOf(sent.endTimeUnixNano)];
  if (start === null || end === null) {
    return { problem: "startTimeUnixNano or endTimeUnixNano is not a time. Send whole nanoseconds since 1970." };
  }
  if (!Array.isArray(sent.attributes ?? [])) return NOT_A_LIST;
  const status = recordOf(sent.status);
  return {
    traceId: textOf(sent.traceId).toLowerCase(),
    spanId: textOf(sent.spanId).toLowerCase(),
    parentId: textOf(sent.parentSpanId).toLowerCase(),
    name: textOf(sent.name),
    start,
    end,
    attributes: attributesOf(sent.attributes),
    events: listOf(sent.events)
      .filter(isRecord)
      .map((event) => ({
        name: textOf(event.name),
        at: timeOf(event.timeUnixNano) ?? 0n,
        attributes: attributesOf(event.attributes),
      })),
    droppedEvents: Number(textOf(sent.droppedEventsCount)),
    hasErrorStatus: ERROR_CODES.includes(status.code),
    statusMessage: textOf(status.message),
    resource,
    scope,
  };
}

function logRecordOf(sent: unknown, origin: Origin): SentRecord {
  if (!isRecord(sent)) return { problem: "The log record is not an object. Send one with attributes." };
  const [at, observedAt] = [timeOf(sent.timeUnixNano), timeOf(sent.observedTimeUnixNano)];
  if (at === null || observedAt === null) {
    return { problem: "timeUnixNano or observedTimeUnixNano is not a time. Send whole nanoseconds since 1970." };
  }
  if (!Array.isArray(sent.attributes ?? [])) return NOT_A_LIST;
  return {
    traceId: textOf(sent.traceId).toLowerCase(),
    spanId: textOf(sent.spanId).toLowerCase(),
    eventName: textOf(sent.eventName),
    body: textOf(recordOf(sent.body).stringValue),
    at,
    observedAt,
    attributes: attributesOf(sent.attributes),
    ...origin,
  };
}

function parse(body: Buffer, signal: Signal): unknown {
  try {
    const text = decodeText(body);
    refuseCostlyJson(text);
    // The rewrite keeps every digit of a time that was sent as a number.
    return JSON.parse(rewriteJson(text, Infinity));
  } catch (error) {
    if (isAppError(error) && (error.status === 413 || error.code === INVALID_TEXT)) throw error;
    throw invalid(signal, "The body is not valid JSON.");
  }
}

function decode<Item>(body: Buffer, signal: Signal, read: (sent: unknown, origin: Origin) => Item): Item[] {
  function listAt(parent: unknown, key: string): unknown[] {
    const list = isRecord(parent) ? (parent[key] ?? []) : null;
    if (!Array.isArray(list)) throw invalid(signal, `The body has no list of ${key} where one belongs.`);
    return list;
  }
  const request = body.length === 0 ? {} : parse(body, signal);
  // Unknown keys are to be ignored, but ignoring these would lose the whole export without a word.
  const { resource_spans, resource_logs } = recordOf(request);
  if (resource_spans || resource_logs) throw invalid(signal, "OTLP's JSON has its keys in lowerCamelCase.");
  const other = signal === TRACES ? LOGS : TRACES;
  if (recordOf(request)[other.resources] && !recordOf(request)[signal.resources]) {
    throw invalid(signal, `The body holds ${other.things}, which have an address of their own.`);
  }
  const items: Item[] = [];
  for (const entry of listAt(request, signal.resources)) {
    const resource = attributesOf(recordOf(recordOf(entry).resource).attributes);
    for (const scoped of listAt(entry, signal.scopes)) {
      const origin = { resource, scope: { name: textOf(recordOf(recordOf(scoped).scope).name) } };
      for (const sent of listAt(scoped, signal.items)) {
        if (items.push(read(sent, origin)) > MAX_ITEMS) throw tooMany(MAX_ITEMS, signal.things);
      }
    }
  }
  return items;
}

/** The spans of an ExportTraceServiceRequest. */
export function decodeJsonSpans(body: Buffer): SentSpan[] {
  let events = 0;
  return decode(body, TRACES, (sent, origin) => {
    if ((events += listOf(recordOf(sent).events).length) > MAX_EVENTS) throw tooMany(MAX_EVENTS, "events");
    return spanOf(sent, origin);
  });
}

/** The records of an ExportLogsServiceRequest. */
export const decodeJsonLogs = (body: Buffer): SentRecord[] => decode(body, LOGS, logRecordOf);
