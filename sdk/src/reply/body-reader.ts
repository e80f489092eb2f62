import { type EventSourceMessage, createParser } from "eventsource-parser";
import type { Endpoint } from "../call/endpoint";
import { readEvent } from "../dialects/read-event";
import { fields, parseJson } from "../json";
import { ignore } from "../problems";
import { splitAwsFrames } from "./aws-frames";
import { splitObjects } from "./json-values";
import type { Arrival } from "./pace";
import { Reply } from "./reply";
import { WholeBody } from "./whole-body";

export type ResponseHead = Pick<Response, "ok" | "status" | "headers">;

/** Reads a response's body as it passes. Its first character decides the format, as gateways mislabel it. */
export class BodyReader {
  readonly reply: Reply;
  /** Audio or plain text, which says nothing of itself. */
  isOpaque: boolean;
  isStream = false;
  hasBytes = false;
  /** The call succeeded, and more has come than what keeps a connection alive. */
  hasAnswered = false;
  private readonly isStreamAddress: boolean;
  private readonly decoder = new TextDecoder();
  private readonly contentType: string;
  private readonly isOk: boolean;
  private feedBytes?: (bytes: Uint8Array) => void;
  private feedText?: (piece: string) => void;
  private finish?: () => void;

  constructor({ ok, headers }: ResponseHead, { streams, work }: Pick<Endpoint, "streams" | "work">) {
    this.reply = new Reply(work);
    this.isStreamAddress = streams;
    this.isOk = ok;
    this.contentType = headers.get("content-type")?.toLowerCase() ?? "";
    this.isStream = ok && /event-?stream|ndjson/.test(this.contentType);
    this.isOpaque = ok && work === "speech" && !this.isStream && !this.contentType.includes("/json");
  }

  /** Before any bytes have come, only a JSON label rules a stream out. */
  get mayStream(): boolean {
    return this.isOk && (this.isStreamAddress || !this.contentType.includes("/json"));
  }

  feed(bytes: Uint8Array, arrival: Arrival): void {
    if (this.isOpaque) return;
    this.reply.pace.arrive(arrival);
    // An AWS frame opens with its length, whose first byte is zero.
    if (!this.hasBytes && this.isOk && bytes[0] === 0) {
      this.isStream = this.hasAnswered = true;
      this.feedBytes = splitAwsFrames((event) => readEvent(event, this.reply));
    }
    this.hasBytes = true;
    if (this.feedBytes) return this.feedBytes(bytes);
    const piece = this.decoder.decode(bytes, { stream: true });
    // DeepSeek and OpenRouter keep a connection alive with blank lines.
    const first = this.feedText ? undefined : piece.trimStart()[0];
    if (first) this.feedText = this.open(first);
    this.feedText?.(piece);
  }

  end(isWhole = true): void {
    // Silence is transcribed as nothing at all.
    const isSilence = this.isOk && this.reply.work === "transcript" && !this.isStream && !this.feedText;
    if (this.isOpaque || isSilence) this.reply.isOver = isWhole;
    this.finish?.();
  }

  private open(first: string): (piece: string) => void {
    const { reply } = this;
    this.hasAnswered = this.isOk && first !== ":";
    this.isOpaque = this.isOk && reply.work === "transcript" && !this.isStream && first !== "{";
    if (this.isOpaque) return ignore;
    const isJson = first === "{" || first === "[";
    const isEvents = this.isOk && !isJson && (this.isStream || /[:dei]/.test(first));
    const isLabelledPlain = first === "{" && this.contentType.includes("/json");
    this.isStream = isEvents || (this.isOk && isJson && !isLabelledPlain && (this.isStream || this.isStreamAddress));
    if (isEvents) return this.openEvents();
    if (this.isStream) return splitObjects((json) => readEvent(fields(parseJson(json)), reply));
    const whole = new WholeBody();
    this.finish = () => (this.isOk ? whole.read(reply) : whole.readError(reply));
    return (piece) => whole.feed(piece);
  }

  private openEvents(): (piece: string) => void {
    const { reply } = this;
    // Gemini breaks off a stream with a bare JSON error, outside any event.
    const stray = splitObjects((json) => readEvent(fields(parseJson(json)), reply));
    const parser = createParser({
      onEvent: (message) => this.readMessage(message),
      onError: ({ line }) => stray(line ?? ""),
    });
    // The last event may lack its blank line.
    this.finish = () => parser.feed("\n\n");
    return (piece) => parser.feed(piece);
  }

  private readMessage({ event, data }: EventSourceMessage): void {
    const { reply } = this;
    this.hasAnswered = true;
    if (data.startsWith("[DONE]")) {
      reply.isOver = true;
      return;
    }
    const body = parseJson(data);
    readEvent(fields(body), reply);
    if (event === "error") reply.fail(body ?? data);
  }
}
