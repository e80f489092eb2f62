import { AppError } from "@/lib/base/errors";

/** An integer too large for a double is its decimal text. */
export type Value = string | number | boolean | null | Value[] | { [key: string]: Value };
/** The fields of a row, as they are read from a span. */
export type SpanFields = Record<string, unknown>;

export type Attributes = Map<string, Value>;

export interface SpanEvent {
  name: string;
  at: bigint;
  attributes: Attributes;
}

/** A span as either encoding gave it. Its ids are lower-case and not yet checked; times are nanoseconds, 0 if absent. */
export interface Span {
  traceId: string;
  spanId: string;
  parentId: string;
  name: string;
  start: bigint;
  end: bigint;
  attributes: Attributes;
  events: SpanEvent[];
  droppedEvents: number;
  hasErrorStatus: boolean;
  statusMessage: string;
  resource: Attributes;
  scope: { name: string };
}

export type SentSpan = Span | { problem: string };
export type Origin = Pick<Span, "resource" | "scope">;

/** Likewise a log record. Its body is "" unless it is text. */
export interface LogRecord extends Origin {
  traceId: string;
  spanId: string;
  eventName: string;
  body: string;
  at: bigint;
  observedAt: bigint;
  attributes: Attributes;
}

export type SentRecord = LogRecord | { problem: string };

export const STATUS_ERROR = 2;
/** Of spans or log records. */
export const MAX_ITEMS = 50_000;
/** Far more than a real export of the largest size holds. Empty messages take 2 bytes to send and 100 to hold. */
export const MAX_MESSAGES = 3_000_000;
/** A span may have an event for each token, and an empty event takes 2 bytes to send and 300 to hold. */
export const MAX_EVENTS = 500_000;
/** Nothing that is read lies deeper in a value, and only content is longer. */
export const MAX_VALUE_DEPTH = 3;
export const MAX_VALUE_LENGTH = 65_536;

export function tooMany(limit: number, things: string): AppError {
  const message = `The export holds more than ${limit.toLocaleString("en-US")} ${things}. Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE, or for logs OTEL_BLRP_MAX_EXPORT_BATCH_SIZE.`;
  return new AppError(413, "too_many_rows", message);
}

export const integerValue = (integer: bigint): Value =>
  Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);

export const millisecondsBetween = (from: bigint, to: bigint): number | undefined =>
  from && to ? Number(to - from) / 1e6 : undefined;

export const durationOf = (span: Span): number | undefined => millisecondsBetween(span.start, span.end);
