import type { ScannedRow } from "@/lib/ingest/sources/csv/read-csv";
import { createKeyResolver } from "@/lib/trace/key-resolver";
import { normalName } from "@/lib/trace/normal-name";
import { isBlank, isRecord, saysUnknown, setOwn } from "@/lib/trace/values";
import type { Warn } from "@/lib/trace/warnings";
import type { ImportedFile, ImportOptions } from "../schemas";
import type { LineRejection } from "./import-report";
import type { FileShape } from "./inspect-file";
import { type IdentifyRow, MADE_ID_KEY } from "./row-ids";

interface ReadyRow {
  line: number;
  file?: string;
  /** One entry of a batch: the row and its key. */
  json: string;
  /** The id that the file gives it. */
  id: unknown;
}

const NOT_AN_OBJECT = 'The row is not an object. Write it as one, such as {"model": "gpt-4o"}.';

export type PreparedRow = ReadyRow | LineRejection;

/** An export that was recognised is sent as the rows that its format makes, whatever it was written in. */
export const sentFormat = ({ table, format }: FileShape): ImportedFile["format"] => (table && !format ? "csv" : "json");

/** What is left to do to a file's rows once they are read: a CSV's columns are renamed and left out as it is read. */
export function rowOptions(format: ImportedFile["format"], options: ImportOptions): ImportOptions {
  const { renames = [], ignored } = format === "csv" ? {} : options;
  return { ...options, renames: [...renames, [MADE_ID_KEY, "id"]], ignored };
}

/** What a row says, whatever the options. */
export function contentOf(row: ScannedRow): string {
  return JSON.stringify(row.content?.map((cell) => cell.trim()) ?? ("value" in row ? row.value : null));
}

/** Makes a row ready to send: with an id, and without the values that would not be stored, which may be prompts. */
export function createRowPreparer(
  options: ImportOptions,
  warn: Warn,
  identify: IdentifyRow,
): (row: ScannedRow) => PreparedRow {
  const resolve = createKeyResolver(options.renames ?? []);
  const ignored = new Set(options.ignored?.map(normalName));

  function prepare(sent: Record<string, unknown>, content: string): Omit<ReadyRow, "line"> {
    const row: Record<string, unknown> = {};
    let id: unknown;
    let isDated = false;
    for (const key in sent) {
      if (ignored.has(normalName(key))) continue;
      const value = sent[key];
      const target = resolve(key);
      const isGiven = "field" in target && !isBlank(value) && !saysUnknown(value, target.field);
      const field = isGiven ? target.field.name : null;
      if (field === "id") id = value;
      isDated ||= field === "timestamp";
      if (Number.isNaN(value)) warn("NaN was read as unknown.");
      // JSON would write infinity as null, and hide a row that has to be rejected.
      setOwn(row, key, target.to === "nowhere" ? null : value === Infinity || value === -Infinity ? `${value}` : value);
    }
    if (!isDated) warn("A row without a timestamp was dated to the time of the import.");
    const { key, madeId } = identify(content, { id: id !== undefined, time: isDated });
    if (madeId) row[MADE_ID_KEY] = madeId;
    return { json: JSON.stringify({ key, row }), id };
  }

  return (row) => {
    const { line } = row;
    if ("problem" in row) return { line, field: row.field ?? null, message: row.problem };
    if (!isRecord(row.value)) return { line, field: null, message: NOT_AN_OBJECT };
    try {
      return { line, ...prepare(row.value, contentOf(row)) };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return { line, field: null, message: "The row is nested too deeply. Flatten it." };
    }
  };
}
