import { toNumber } from "@/lib/trace/values";
import { firstOf } from "../dialect";
import type { Attributes, LogRecord, Origin, SpanFields } from "../span";

/** What an event says of a call or a tool, as the fields of a row. The event's time is when that ended. */
export type EventFields = SpanFields & { metadata?: SpanFields };

/** A coding agent's telemetry. Only the attributes that it names are read, so content never reaches a row. */
export interface Agent {
  /** Whether it sent this span or log record. */
  sent(origin: Origin): boolean;
  /** The start of its events' names, by which they are known under another service's name. */
  prefix: string;
  /** By the event's name without the prefix. A reader gives nothing for an event that is no call after all. */
  events: Record<string, (record: LogRecord) => EventFields | undefined>;
  /** The attributes that identify each, the best first. */
  person: string[];
  session: string[];
  turn: string[];
}

export const isNamed =
  (service: RegExp, scope: RegExp) =>
  (origin: Origin): boolean =>
    service.test(String(origin.resource.get("service.name"))) || scope.test(origin.scope.name);

/** The values of the attributes that are present, under these keys. */
export function pick(attributes: Attributes, names: Record<string, string>): SpanFields {
  const entries = Object.entries(names).map(([key, name]) => [key, firstOf(attributes, [name])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Agents put words such as "undefined" and "ECONNRESET" where there was no response. */
export function httpStatusIn(attributes: Attributes, name: string): number | undefined {
  const status = toNumber(attributes.get(name));
  return status >= 100 && status <= 599 ? status : undefined;
}

/** A tool's error is its output, so only the name of its kind is read. */
export function toolResult(attributes: Attributes, name: string, metadata: Record<string, string> = {}): EventFields {
  const hasFailed = String(attributes.get("success")) === "false";
  return {
    kind: "tool",
    ...pick(attributes, { name, duration_ms: "duration_ms" }),
    status: hasFailed ? "error" : "ok",
    error: hasFailed && attributes.has("error_type") ? pick(attributes, { type: "error_type" }) : undefined,
    metadata: pick(attributes, metadata),
  };
}
