import type { ContextField } from "@/lib/trace/fields";
import type { Kind, TraceRow } from "@/lib/trace/row";
import { isBlank, isRecord, parseIfJson, toNumber } from "@/lib/trace/values";
import type { Warn } from "@/lib/trace/warnings";
import { type Attributes, durationOf, millisecondsBetween, type Span, type Value } from "./span";

/**
 * A `plain` span, such as an HTTP request or a query, says nothing of models. An `agent` is a step that may total the
 * spend of its calls.
 */
export type SpanRole = Kind | "agent" | "plain";

export type SpanReader = (span: Span, warn: Warn) => unknown;
/** Where a field may be found: an attribute's name, or a way to work it out. */
export type FieldSource = string | SpanReader;

export type DialectField = keyof TraceRow | "total_tokens" | "cost_usd" | "usage" | "address";

/** One family of attribute names. Libraries mix them, so every dialect is asked, and the first answer stands. */
export interface Dialect {
  roleOf?(span: Span): SpanRole | undefined;
  /** An embedding has no output, which is not the same as an output that nobody counted. */
  isEmbedding?(span: Span): boolean;
  /** Against the conventions, the span's input count leaves the cache out, though no total may show it. */
  omitsCache?(span: Span): boolean;
  /** Likewise, its output count leaves the reasoning out. */
  omitsReasoning?(span: Span): boolean;
  call?: Partial<Record<DialectField, FieldSource[]>>;
  /** Billed items, by their name on the row. */
  items?: Record<string, FieldSource[]>;
  place?: Partial<Record<ContextField, string[]>>;
  toolName?: string[];
  /** Attributes that are kept as metadata, by their key there. */
  metadata?: Record<string, string[]>;
  /** The application's own keys and values: those that name a dimension fill it, and the rest are metadata. */
  properties?: { prefix: string } | { json: string };
  /** Prefixes of such keys where a framework keeps its own state too, so that only the dimensions are read. */
  labelPrefixes?: string[];
}

export const isMissing = (value: unknown): boolean => isBlank(value) || Number.isNaN(value);

/** Python's instrumentations print an absent value as "None", and OpenAI's mark for one as "[]" or "NOT_GIVEN". */
export const isUnset = (value: unknown): boolean =>
  value === undefined || value === "None" || value === "[]" || value === "NOT_GIVEN" || isMissing(value);

export function firstOf(attributes: Attributes, names: readonly string[]): unknown {
  for (const name of names) {
    const value = attributes.get(name);
    if (!isUnset(value)) return value;
  }
  return undefined;
}

export const hasAny = (span: Pick<Span, "attributes">, names: readonly string[]): boolean =>
  firstOf(span.attributes, names) !== undefined;

/** The first of these attributes as text, or "" if it is a list or a map. */
export function firstText(span: Pick<Span, "attributes">, names: readonly string[]): string {
  const value = firstOf(span.attributes, names) ?? "";
  return typeof value === "object" ? "" : String(value);
}

export function textAt(span: Pick<Span, "attributes">, name: string): string {
  const value = span.attributes.get(name);
  return typeof value === "string" ? value : "";
}

const NOTHING: Record<string, unknown> = Object.freeze({});

export function recordIn(value: unknown): Record<string, unknown> {
  const parsed = parseIfJson(value);
  return isRecord(parsed) ? parsed : NOTHING;
}

/** Reads an attribute that holds JSON, parsing it once a span. */
export function jsonAt(name: string): (span: Span) => Record<string, unknown> {
  return ({ attributes }) => {
    if (!attributes.has(name)) return NOTHING;
    const parsed = parseIfJson(attributes.get(name));
    attributes.set(name, parsed as Value);
    return isRecord(parsed) ? parsed : NOTHING;
  };
}

/** The role that a dialect's own word for a span stands for. Any other word of its is a step. */
export function roleByWord(name: string, roles: Record<string, SpanRole>): (span: Span) => SpanRole | undefined {
  const known = new Map(Object.entries(roles));
  return (span) => {
    const word = textAt(span, name).toLowerCase();
    return word ? (known.get(word) ?? "step") : undefined;
  };
}

/** A cost where 0 means that the sender has no price. */
export const unlessZero =
  (name: string): SpanReader =>
  ({ attributes }) =>
    toNumber(attributes.get(name)) === 0 ? undefined : attributes.get(name);

/** Lists come as arrays, as JSON, and as Python prints them, which it does to an enum with its class. */
export function firstWord(name: string): SpanReader {
  return ({ attributes }) => {
    const value = attributes.get(name);
    const first = Array.isArray(value) ? value[0] : value;
    return typeof first === "string" ? /[\w.-]+/.exec(first)?.[0].replace(/^null$|^\w+\./, "") : first;
  };
}

/** Clocks differ a little, but a part this many times longer than its whole is in another unit. */
const IMPOSSIBLE_RATIO = 10;
/** More than a day in seconds, and a tenth of a millisecond in nanoseconds. */
const LEAST_NANOSECONDS = 1e5;

/** A time in seconds, as milliseconds. Some servers put nanoseconds under the same names. */
export function seconds(name: string, wholeOf: (span: Span) => number | undefined = durationOf): SpanReader {
  return (span, warn) => {
    const sent = span.attributes.get(name);
    const amount = toNumber(sent);
    if (Number.isNaN(amount)) return sent;
    const longest = (wholeOf(span) || Infinity) * IMPOSSIBLE_RATIO;
    if (amount * 1000 <= longest) return Math.round(amount * 1e9) / 1e6;
    if (amount >= LEAST_NANOSECONDS && amount / 1e6 <= longest) return amount / 1e6;
    return void warn(`${name} was ignored, because it is far longer than its span. Send it in seconds.`);
  };
}

/** Milliseconds from the span's start to its first event of one of these names. */
export function untilEvent(span: Span, names: readonly string[]): number | undefined {
  const event = span.events.find(({ name }) => names.includes(name));
  const wait = event && millisecondsBetween(span.start, event.at);
  return wait !== undefined && wait >= 0 ? wait : undefined;
}
