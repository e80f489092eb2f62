import { isRecord } from "@/lib/trace/values";
import { envelopedList, parseJsonDocument, rowList } from "./json-document";
import { endOfString, withoutLongStrings } from "./json-strings";
import { createScanner, type Cutter, MAX_ROW_LENGTH, search } from "./scanner";
import type { FileRow } from "./source-row";

const SPACE = /\s+/y;
/** CloudWatch's export to S3 puts each event's time before it. */
export const LOG_STAMP = /\d{4}-\d\d-\d\dT[\d:.]{8,18}Z (?=\{")/y;
const SPACE_OR_COMMA = /[\s,]+/y;
/** More text than the opening of a list is likely to need. */
const LOOKAHEAD = 8192;
const LINE_END = /[\r\n]/g;
const UNINDENTED_LINE = /[\r\n](?=[^\s"}\]])/g;
const STRUCTURE = /["{}[\],]/g;
const CUT_SHORT = "The file ends before its array does, so rows may be missing. Export it again.";
/** Stands for the start of a line that was too long to hold. */
const DROPPED = "\0dropped";
const TOO_LONG = "The row is over 16 MB, even without its long texts. Shorten or remove it.";

const listOpening = (keys: string[]): RegExp =>
  new RegExp(String.raw`(\{[^{}[\]]{0,4096}?"(?:${keys.join("|")})"\s*:\s*)?\[(?=\s*[{\]])`, "y");

/** Where the first of `stops` outside any string, object or array is; -1 if the text ends first. */
function endOfValue(text: string, from: number, stops: string): number {
  let depth = 0;
  for (let found = search(STRUCTURE, text, from); found; found = STRUCTURE.exec(text)) {
    const char = found[0];
    if (depth === 0 && stops.includes(char)) return found.index;
    if (char === '"') {
      const end = endOfString(text, found.index);
      if (end === text.length || text[end] === "\\") return -1;
      STRUCTURE.lastIndex = end + 1;
    } else if (char !== ",") depth = Math.max(0, depth + ("{[".includes(char) ? 1 : -1));
  }
  return -1;
}

/** A line of NDJSON, or the lines of one value that is pretty-printed. */
function endOfLines(text: string, from: number): number {
  const end = search(LINE_END, text, from)?.index ?? -1;
  const isOpen = end !== -1 && "{[,".includes(text.slice(from, end).trimEnd().at(-1)!);
  return isOpen ? (search(UNINDENTED_LINE, text, end)?.index ?? -1) : end;
}

/** Reads lines of JSON, and the rows of an array, bare or under `traces` or an envelope's key, without holding it whole. */
export function createJsonScanner(envelopes: string[] = []): (part: string, isLast: boolean) => Generator<FileRow> {
  const opensList = listOpening(["traces", ...envelopes]);
  let list: "bare" | "wrapped" | null = null;
  let lastLine = 1;
  let isShortened = false;

  const cut: Cutter<{ text: string }> = (text, at, isLast) => {
    const space = search(list ? SPACE_OR_COMMA : SPACE, text, at);
    if (space) return { end: at + space[0].length };
    if (list && text[at] === "]") {
      const last = list === "wrapped" ? endOfValue(text, at + 1, "}") : at;
      if (last === -1 && !isLast) return null;
      list = null;
      return { end: last === -1 ? text.length : last + 1 };
    }
    if (!list) {
      if (!isLast && text.length - at < LOOKAHEAD) return null;
      const stamp = search(LOG_STAMP, text, at);
      if (stamp) return { end: at + stamp[0].length };
      const opening = search(opensList, text, at);
      if (opening) {
        list = opening[1] ? "wrapped" : "bare";
        return { end: at + opening[0].length };
      }
    }
    const found = list ? endOfValue(text, at, ",]") : endOfLines(text, at);
    if (found === -1 && !isLast) return null;
    const end = found === -1 ? text.length : found;
    const isLong = isShortened || end - at > MAX_ROW_LENGTH;
    isShortened = false;
    return { end, item: { text: isLong ? withoutLongStrings(text.slice(at, end)) : text.slice(at, end) } };
  };

  function shorten(start: string): string {
    isShortened = true;
    const shortened = withoutLongStrings(start);
    // Only a row on a line of its own can be passed over, since nothing else shows where the next one starts.
    return shortened.length > MAX_ROW_LENGTH && !list && !shortened.includes("\n") ? DROPPED : shortened;
  }
  const scan = createScanner(cut, shorten);

  return function* (part, isLast) {
    for (const piece of scan(part, isLast)) {
      lastLine = piece.line;
      yield* rowsOf(piece.text, piece.line, envelopes);
    }
    if (isLast && list) yield { line: lastLine, problem: CUT_SHORT };
  };
}

function rowsOf(text: string, line: number, envelopes: string[]): FileRow[] {
  if (text.startsWith(DROPPED) || text.length > MAX_ROW_LENGTH) return [{ line, problem: TOO_LONG }];
  try {
    const document = parseJsonDocument(text, Infinity);
    const list = rowList(document) ?? envelopedList(document, envelopes);
    return (list?.length && list.every(isRecord) ? list : [document]).map((value) => ({ line, value }));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The parser's own message can quote the text, which may hold a prompt or a key.
    return [{ line, problem: "The row is not valid JSON. Write each row as one whole object." }];
  }
}
