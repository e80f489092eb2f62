import { type Attributes, type HrTime, SpanKind, SpanStatusCode } from "@opentelemetry/api";
import {
  JsonLogsSerializer,
  JsonTraceSerializer,
  ProtobufLogsSerializer,
  ProtobufTraceSerializer,
} from "@opentelemetry/otlp-transformer";

export const SERIALISERS = {
  "application/x-protobuf": ProtobufTraceSerializer,
  "application/json": JsonTraceSerializer,
};
export const LOG_SERIALISERS = {
  "application/x-protobuf": ProtobufLogsSerializer,
  "application/json": JsonLogsSerializer,
};
type ContentType = keyof typeof SERIALISERS;
export const CONTENT_TYPES = Object.keys(SERIALISERS) as ContentType[];

export const START = Date.UTC(2026, 5, 1, 12);

export interface TestSpan {
  trace?: number;
  id?: number;
  parent?: number;
  name?: string;
  start?: number;
  ms?: number;
  attributes?: Attributes;
  events?: { name: string; afterMs: number; attributes?: Attributes }[];
  droppedEvents?: number;
  /** The message of an error status. */
  error?: string;
  scope?: string;
}

type FinishedSpan = Parameters<typeof JsonTraceSerializer.serializeRequest>[0][number];

/** Spread as real ids are, since indexes fill faster in order. */
const scattered = (number: number): string => (Math.imul(number, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0");
export const traceIdOf = (number: number): string => scattered(number).padEnd(32, "a");
export const spanIdOf = (number: number): string => number.toString(16).padStart(15, "0") + "b";

const hrTime = (ms: number): HrTime => [Math.floor(ms / 1000), Math.round((ms % 1000) * 1e6)];

function finished(span: TestSpan, resource: object): FinishedSpan {
  const { trace = 1, id = 1, parent, name = "span", start = START, ms = 2000, error } = span;
  const context = (spanId: number): object => ({ traceId: traceIdOf(trace), spanId: spanIdOf(spanId), traceFlags: 1 });
  return {
    name,
    kind: SpanKind.CLIENT,
    spanContext: () => context(id),
    parentSpanContext: parent === undefined ? undefined : context(parent),
    startTime: hrTime(start),
    endTime: hrTime(start + ms),
    status: error === undefined ? { code: SpanStatusCode.UNSET } : { code: SpanStatusCode.ERROR, message: error },
    attributes: span.attributes ?? {},
    events: (span.events ?? []).map(({ afterMs, ...event }) => ({ ...event, time: hrTime(start + afterMs) })),
    links: [],
    resource,
    instrumentationScope: scopeNamed(span.scope ?? "test"),
    droppedAttributesCount: 0,
    droppedEventsCount: span.droppedEvents ?? 0,
    droppedLinksCount: 0,
  } as unknown as FinishedSpan;
}

const scopes = new Map<string, { name: string }>();
/** The serialisers group spans by the scope's identity. */
const scopeNamed = (name: string): object => scopes.get(name) ?? scopes.set(name, { name }).get(name)!;

/** An export's body, written by OpenTelemetry's own serialisers. */
export function exportOf(spans: TestSpan[], type: ContentType, attributes: Attributes = {}): Buffer {
  const resource = { attributes };
  return Buffer.from(SERIALISERS[type].serializeRequest(spans.map((span) => finished(span, resource))) ?? []);
}

export interface TestRecord {
  attributes: Attributes;
  /** 0 leaves the record's own time out. */
  at?: number;
  observedAt?: number;
  eventName?: string;
  body?: string;
  /** The trace and the span that it was emitted in. */
  within?: [trace: number, span: number];
}

type EmittedRecord = Parameters<typeof JsonLogsSerializer.serializeRequest>[0][number];

/** Likewise an export of log records. */
export function logsOf(records: TestRecord[], type: ContentType, attributes: Attributes = {}): Buffer {
  const resource = { attributes };
  const emitted = records.map(({ at = START, observedAt = at, within, ...record }) => ({
    ...record,
    hrTime: hrTime(at),
    hrTimeObserved: hrTime(observedAt),
    spanContext: within && { traceId: traceIdOf(within[0]), spanId: spanIdOf(within[1]), traceFlags: 1 },
    resource,
    instrumentationScope: scopeNamed("test"),
    droppedAttributesCount: 0,
  }));
  return Buffer.from(LOG_SERIALISERS[type].serializeRequest(emitted as unknown as EmittedRecord[]) ?? []);
}
