import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { createDataScanner } from "@/lib/ingest/sources/csv/data-rows";
import { HEAD_LENGTH, type Layout } from "@/lib/ingest/sources/csv/layout";
import { createCsvScanner, type ScannedRow } from "@/lib/ingest/sources/csv/read-csv";
import type { CsvShape } from "@/lib/ingest/sources/csv/row-reader";
import { addEvidence, blankEvidence } from "@/lib/ingest/sources/csv/survey";
import { createDecoder } from "@/lib/ingest/sources/decode-text";
import { detectCsv } from "@/lib/ingest/sources/detect-format";
import { createFormatReader, recogniseFormat } from "@/lib/ingest/sources/exports/recognise";
import type { FileOptions } from "@/lib/ingest/sources/file-options";
import { createJsonScanner } from "@/lib/ingest/sources/json-scanner";
import type { WarningLog } from "@/lib/trace/warnings";

/** Reads a file from its start, decompressed, each time that it is called. */
export type OpenFile = () => AsyncIterable<Uint8Array>;

/** What has to be known of a whole file before its first row can be read. */
export interface Inspection {
  encoding: string;
  /** Null for JSON. */
  table: CsvShape | null;
  /** The start of the text, for a preview. */
  head: string;
  contentHash: string;
}

type RowScanner = (part: string, isLast: boolean) => Generator<ScannedRow>;

async function* textParts(open: OpenFile, encoding: string): AsyncGenerator<[text: string, isLast: boolean]> {
  const decode = createDecoder(encoding);
  for await (const bytes of open()) yield [decode(bytes, false), false];
  yield [decode(new Uint8Array(), true), true];
}

/** Decodes every byte, so that a fault on the last line stops the import before its first row is stored. */
async function readThrough(open: OpenFile, encoding: string): Promise<Pick<Inspection, "head" | "contentHash">> {
  const hash = sha256.create();
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const bytes of open()) {
      hash.update(bytes);
      yield bytes;
    }
  }
  let head = "";
  for await (const [text] of textParts(hashed, encoding)) if (head.length < HEAD_LENGTH) head += text;
  return { head, contentHash: bytesToHex(hash.digest()) };
}

async function survey(open: OpenFile, encoding: string, layout: Layout): Promise<CsvShape> {
  const evidence = layout.names.map(blankEvidence);
  const scan = createDataScanner(layout);
  for await (const part of textParts(open, encoding)) {
    for (const record of scan(...part)) if ("cells" in record) addEvidence(evidence, record.cells);
  }
  return { layout, evidence };
}

/** Reads the file through without keeping it, so that its last line can settle how its first is read. */
export async function inspectFile(open: OpenFile, options: FileOptions): Promise<Inspection> {
  // The decoder gives the one name of an encoding that has several.
  const { encoding } = new TextDecoder(options.encoding);
  const found = await readThrough(open, encoding);
  const layout = detectCsv(found.head, options);
  return { ...found, encoding, table: layout && (await survey(open, encoding, layout)) };
}

export function createRowScanner(table: CsvShape | null, options: FileOptions, log: WarningLog): RowScanner {
  if (table) return createCsvScanner(table, options, log);
  const scan = createJsonScanner();
  let read: ReturnType<typeof createFormatReader> | null = null;
  return function* (part, isLast) {
    for (const scanned of scan(part, isLast)) {
      log.nextRow();
      const format = read ? null : recogniseFormat([scanned]);
      if (format) read = createFormatReader(format, log.warn);
      const row = read ? read(scanned) : scanned;
      if (row) yield { ...row, line: scanned.line };
    }
  };
}

export async function* readFileRows(
  open: OpenFile,
  { encoding, table }: Inspection,
  options: FileOptions,
  log: WarningLog,
): AsyncGenerator<ScannedRow> {
  const scan = createRowScanner(table, options, log);
  for await (const part of textParts(open, encoding)) yield* scan(...part);
}
