import { parseIfJson } from "@/lib/trace/values";
import { removeEchoes } from "../remove-echoes";
import { firstOf } from "./dialect";
import type { Attributes, Span } from "./span";

/** The way that clients begin an error's message: "429 Rate limit reached", "Error code: 429 - {...}". */
const LEADING_STATUS = /^(?:[\w.]+: ){0,2}(?:Error code: )?([45]\d\d)(?= |$)/;
const RATE_LIMIT_CLASS = /(?:RateLimitError|ThrottlingException|ResourceExhausted|TooManyRequests\w{0,40})$/;
const CANCELLED_CLASS = /(?:AbortError|CancelledError|CancellationException|GeneratorExit)$/;
/** Where the dialects put prompts, completions and tools' arguments. */
const CONTENT =
  /(?:^|[._])(?:messages|instructions|content|text|arguments|args|prompt|completion|(?:in|out)put(?:\.value)?)$/;
const NO_CAUSE = "The span ended with an error status and no message.";

export interface Failure {
  /** All that is known, for the row's status, error type and limit class. */
  evidence: string;
  /** What may be stored: no exception event's message, and no echo of the span's content. */
  error: string;
  httpStatus: number | undefined;
  isCancelled: boolean;
}

function textOf(attributes: Attributes | undefined, ...names: string[]): string {
  const value = attributes && firstOf(attributes, names);
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

const describe = (type: string, message: string): string =>
  (message.startsWith(type) ? message : [type, message].filter(Boolean).join(": ")) || NO_CAUSE;

export function httpStatusOf(type: string, ...messages: string[]): number | undefined {
  const quoted = [type, ...messages].map((text) => LEADING_STATUS.exec(text)?.[1]).find(Boolean);
  return quoted ? Number(quoted) : RATE_LIMIT_CLASS.test(type) ? 429 : undefined;
}

function contentOf({ attributes, events }: Span): unknown[] {
  const sent = [attributes, ...events.map((event) => event.attributes)].flatMap((each) => [...each]);
  return sent.filter(([name]) => CONTENT.test(name)).map(([, value]) => parseIfJson(value));
}

/** An exception event alone is no failure: the span may have recovered from it. */
export function readFailure(span: Span): Failure | undefined {
  const statedType = textOf(span.attributes, "error.type");
  if (!span.hasErrorStatus && !statedType) return undefined;
  const exception = span.events.findLast(({ name }) => name === "exception")?.attributes;
  const type = (statedType !== "_OTHER" && statedType) || textOf(exception, "exception.type");
  const message = span.statusMessage || textOf(span.attributes, "error.message");
  const thrown = textOf(exception, "exception.message");
  return {
    evidence: describe(type, message.includes(thrown) ? message : `${message}\n${thrown}`.trim()),
    error: describe(type, message && removeEchoes(message, contentOf(span))),
    httpStatus: httpStatusOf(type, message, thrown),
    isCancelled: CANCELLED_CLASS.test(type),
  };
}
