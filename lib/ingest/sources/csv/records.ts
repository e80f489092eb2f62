import { createScanner, type Cutter, MAX_ROW_LENGTH, type Scanner, search } from "../scanner";
import { MAX_COLUMNS, TOO_MANY_CELLS_IN_ROW } from "./size-limits";

type Cells = { cells: string[] } | { problem: string };
export type CsvRecord = Cells & { line: number };

/** Also bounds how often a run of stray quotes can have the same text read again. */
const MAX_MULTILINE_CELLS = 20;
const LINE_END = /\r\n?|\n|$/g;
export const UNCLOSED = 'A quote opens a cell and is not closed. Close it, and write a quote inside a cell as "".';

/** Spreadsheets double a quote inside a cell; Spark and MySQL put a backslash before it. */
const QUOTINGS = [
  { marks: /""?/g, unescape: (text: string): string => text.replaceAll('""', '"') },
  { marks: /\\.|"/gs, unescape: (text: string): string => text.replace(/\\(["\\])/g, "$1") },
];

function closingQuote(text: string, from: number, marks: RegExp): number {
  let mark = search(marks, text, from);
  while (mark && mark[0] !== '"') mark = marks.exec(text);
  return mark?.index ?? text.length;
}

/** Unlike a general parser, it gives up only the line of a broken quote, and reads on from the next. */
function createCutter(delimiter: string): Cutter<Cells> {
  const mark = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const emptyLines = new RegExp(`[\\s${mark}]*[\\r\\n]`, "y");
  const emptyCells = new RegExp(`${mark}*(?=[\\r\\n]|$)`, "y");
  const plainCell = new RegExp(`[^${mark}\\r\\n]*`, "y");
  const opening = new RegExp(`[^\\S${mark}\\r\\n]*"`, "y");
  const closing = new RegExp(`"[^\\S${mark}\\r\\n]*(?=[${mark}\\r\\n]|$)`, "y");

  /** `end` is the end of the text if more of it could change the answer. */
  function readCell(text: string, at: number): { cell: string | null; end: number; isMultiline?: boolean } {
    const plain = search(plainCell, text, at)![0];
    if (!plain.includes('"') || !search(opening, text, at)) return { cell: plain.trim(), end: at + plain.length };
    const start = opening.lastIndex;
    let firstClose: number | undefined;
    for (const { marks, unescape } of QUOTINGS) {
      const close = closingQuote(text, start, marks);
      firstClose ??= close;
      if (search(closing, text, close)) {
        const cell = unescape(text.slice(start, close));
        return { cell, end: closing.lastIndex, isMultiline: /[\r\n]/.test(cell) };
      }
      if (close === text.length) return { cell: null, end: close };
      if (text[close - 1] !== "\\") break;
    }
    // Quotes that close within the cell, as in `"Big" Corp`, are part of its text.
    return firstClose! < at + plain.length ? { cell: plain.trim(), end: at + plain.length } : { cell: null, end: at };
  }

  return (text, start, isLast) => {
    if (search(emptyLines, text, start)) return { end: emptyLines.lastIndex };
    const endLine = (from: number, item: Cells): ReturnType<Cutter<Cells>> =>
      search(LINE_END, text, from)![0] || isLast ? { end: LINE_END.lastIndex, item } : null;
    const cells: string[] = [];
    let at = start;
    for (let multiline = 0; cells.length < MAX_COLUMNS;) {
      const { cell, end, isMultiline } = readCell(text, at);
      if (end === text.length && !isLast && end - start < MAX_ROW_LENGTH) return null;
      if (cell === null || (isMultiline && ++multiline > MAX_MULTILINE_CELLS)) {
        return endLine(start, { problem: UNCLOSED });
      }
      cells.push(cell);
      if (text[end] !== delimiter) return endLine(end, { cells });
      at = end + 1;
    }
    // A sheet that was formatted to its last column is saved with thousands of empty cells in each row.
    return endLine(at, search(emptyCells, text, at) ? { cells } : { problem: TOO_MANY_CELLS_IN_ROW });
  };
}

export const createRecordScanner = (delimiter: string): Scanner<Cells> => createScanner(createCutter(delimiter));
