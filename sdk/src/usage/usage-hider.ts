import { fields, items, parseJson } from "../json";
import { withoutMember } from "./without-member";

const NEWLINE = 0x0a;
const DATA = "data:";

const decoder = new TextDecoder();
const encoder = new TextEncoder();

function joined(pieces: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}

/** Takes out of a stream of events what asking for usage put in: a last chunk, and a `usage` on each of the others. */
export class UsageHider {
  private unfinished: Uint8Array[] = [];
  private wasDropped = false;

  /** What the caller may have of the lines that these bytes complete. */
  pass(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
    const lines: Uint8Array[] = [];
    let rest = bytes;
    for (let end; (end = rest.indexOf(NEWLINE) + 1); rest = rest.subarray(end)) {
      const line = rest.subarray(0, end);
      lines.push(this.cleaned(this.unfinished.length > 0 ? joined([...this.unfinished.splice(0), line]) : line));
    }
    if (rest.length > 0) this.unfinished.push(new Uint8Array(rest));
    return joined(lines);
  }

  /** At the stream's end, this is the line that lacks its newline. */
  takeLine(): Uint8Array<ArrayBuffer> {
    return this.cleaned(joined(this.unfinished.splice(0)));
  }

  private cleaned<Bytes extends Uint8Array>(bytes: Bytes): Bytes | Uint8Array<ArrayBuffer> {
    const line = decoder.decode(bytes);
    const endsDropped = this.wasDropped && line.trim() === "";
    this.wasDropped = false;
    if (endsDropped) return new Uint8Array();
    if (!line.startsWith(DATA) || !line.includes('"usage"')) return bytes;

    const { usage, choices, error } = fields(parseJson(line.slice(DATA.length)));
    if (usage === undefined) return bytes;
    this.wasDropped = usage !== null && !error && items(choices).length === 0;
    if (this.wasDropped) return new Uint8Array();
    // A provider that puts counts beside its output does so unasked.
    return usage === null ? encoder.encode(withoutMember(line, "usage")) : bytes;
  }
}
