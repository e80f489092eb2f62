import { parse } from "@/lib/base/parse";
import { giveWay } from "@/lib/base/right-of-way";
import { createWarningLog } from "@/lib/trace/warnings";
import { commitWithSnapshots } from "./commit-snapshots";
import { type IngestOptions, readIngestOptions } from "./ingest-options";
import { ingestRows } from "./ingest-rows";
import { unlessLogged } from "./litellm-overlap";
import type { IngestReply } from "./reply-schema";
import { HEAD_LENGTH, type Layout } from "./sources/csv/layout";
import { readCsvRows } from "./sources/csv/read-csv";
import { checkPostedCells } from "./sources/csv/size-limits";
import { decodeText } from "./sources/decode-text";
import { detectCsv } from "./sources/detect-format";
import type { CallFormat } from "./sources/exports/format";
import { createFormatReader, ENVELOPES, FIRST_RECORDS, fitFormat, recogniseFormat } from "./sources/exports/recognise";
import { createExportScanner } from "./sources/exports/records";
import { bodyParamsSchema, type FileOptions } from "./sources/file-options";
import { readJsonRows } from "./sources/json";
import { envelopedList } from "./sources/json-document";
import { refuseCostlyJson } from "./sources/json-size";
import type { FileRow, SourceRow } from "./sources/source-row";
import { tooManyRows } from "./sources/too-many-rows";

export const MAX_BODY_BYTES = 32 * 1024 * 1024;
export const MAX_BODY_ROWS = 50_000;
const CELLS_PER_TURN = 10_000;

function csvRecords(text: string, layout: Layout, most: number): FileRow[] {
  const records: FileRow[] = [];
  for (const record of createExportScanner(layout)(text, true)) if (records.push(record) === most) break;
  return records;
}

/** The records of these rows, some of which may be pages such as `{"data": [...]}`. */
const unwrapped = (rows: SourceRow[], envelopes: string[] = []): SourceRow[] =>
  rows.flatMap((row) => ("value" in row && envelopedList(row.value, envelopes)?.map((value) => ({ value }))) || row);

async function ingestCsv(
  text: string,
  layout: Layout,
  file: FileOptions,
  options: IngestOptions,
): Promise<IngestReply> {
  const format = recogniseFormat(csvRecords(text.slice(0, HEAD_LENGTH), layout, FIRST_RECORDS), file);
  if (format) {
    checkPostedCells(text, layout.delimiter);
    return ingestExport(format, csvRecords(text, layout, MAX_BODY_ROWS + 1), { ...options, source: "csv" }, file);
  }
  const log = createWarningLog();
  const rows: FileRow[] = [];
  const rowsPerTurn = Math.ceil(CELLS_PER_TURN / layout.names.length);
  let steps = 0;
  for (const row of readCsvRows(text, layout, file, MAX_BODY_ROWS, log)) {
    if (row) rows.push(row);
    if (++steps % rowsPerTurn === 0) await giveWay();
  }
  // A skipped line has no service of its own, so it is put down to that of the first row.
  const rowWarnings = new Map([...log.rows()].map(([message, at]) => [message, at.map((index) => Math.max(index, 0))]));
  const reply = await ingestRows(rows, { ...options, renames: [], source: "csv", rowWarnings }, commitWithSnapshots);
  return {
    ...reply,
    rejected: reply.rejected.map((rejection) => ({ ...rejection, line: rows[rejection.index]!.line })),
    warnings: [...log.list(), ...reply.warnings],
  };
}

/** A rejection's index is that of the record, counting those that are no call. */
async function ingestExport(
  format: CallFormat,
  records: SourceRow[],
  options: IngestOptions,
  file?: FileOptions,
): Promise<IngestReply> {
  if (records.length > MAX_BODY_ROWS) throw tooManyRows(MAX_BODY_ROWS);
  const log = createWarningLog();
  const read = createFormatReader(await fitFormat(format, [records]), log.warn, file);
  const rows: SourceRow[] = [];
  const indexes: number[] = [];
  for (const [index, record] of records.entries()) {
    log.nextRow();
    const row = read(record);
    if (row) {
      rows.push(row);
      indexes.push(index);
    } else log.warn(`A record of ${format.name} that is no model call was skipped.`);
  }
  const reply = await ingestRows(rows, options, unlessLogged(commitWithSnapshots));
  return {
    ...reply,
    rejected: reply.rejected.map((rejection) => ({ ...rejection, index: indexes[rejection.index]! })),
    warnings: [...log.list(), ...reply.warnings],
  };
}

function ingestJson(text: string, options: IngestOptions): Promise<IngestReply> {
  const rows = readJsonRows(text, MAX_BODY_ROWS);
  const format = recogniseFormat(unwrapped(rows.slice(0, FIRST_RECORDS), ENVELOPES), options);
  return format
    ? ingestExport(format, unwrapped(rows, format.envelopes), options)
    : ingestRows(rows, options, commitWithSnapshots);
}

export async function ingestBody(body: Uint8Array, params: URLSearchParams): Promise<IngestReply> {
  const given = Object.fromEntries([...params].filter(([, value]) => value !== ""));
  const { converted_from: source = "json", ...format } = parse(bodyParamsSchema, given);
  const others = new URLSearchParams([...params].filter(([name]) => !Object.hasOwn(bodyParamsSchema.shape, name)));
  const { options, warnings } = readIngestOptions(others);
  const text = decodeText(body, format.encoding);

  const file = { ...format, renames: options.renames };
  const layout = detectCsv(text, file);
  if (!layout) refuseCostlyJson(text);
  const reply = layout ? await ingestCsv(text, layout, file, options) : await ingestJson(text, { ...options, source });
  return { ...reply, warnings: [...warnings, ...reply.warnings] };
}
