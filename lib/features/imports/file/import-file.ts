import { AppError } from "@/lib/base/errors";
import { noDataRows, noKnownColumn } from "@/lib/ingest/sources/csv/layout";
import { columnsOf } from "@/lib/ingest/sources/csv/row-reader";
import { DEFAULT_ENCODING } from "@/lib/ingest/sources/decode-text";
import { requireMappedColumns } from "@/lib/ingest/sources/mapped-columns";
import { normalName } from "@/lib/trace/normal-name";
import { isRecord } from "@/lib/trace/values";
import { createWarningLog } from "@/lib/trace/warnings";
import type { ImportedFile, ImportOptions } from "../schemas";
import { createTally, type ImportReport, type LineRejection } from "./import-report";
import { type Inspection, type OpenFile, readFileRows } from "./inspect-file";
import { contentOf, createRowPreparer, type PreparedRow, rowOptions } from "./prepare-row";
import { createRowIds, FILE_LABEL, hashText } from "./row-ids";
import { type BatchTarget, changeImport, type Connection, NO_ROWS, pathOf, sendBatch } from "./send-batch";

interface FileToRead {
  open: OpenFile;
  inspection: Inspection;
  options: ImportOptions;
}

export interface ImportJob extends FileToRead {
  name: string;
  connection: Connection;
  /** Called after each batch is answered, with the totals so far and that batch's rejections. */
  onBatch?(report: ImportReport, rejections: LineRejection[]): void;
  batchRows?: number;
}

const BATCH_ROWS = 5000;
const BATCH_LENGTH = 4 * 1024 * 1024;
const MAX_KEYS = 2000;
const MATCHED_BY_CONTENT =
  "Rows without an id are duplicates if they match rows of an earlier import. If this file holds other attempts, import it with a metadata.file of its own.";
const firstRowRejected = (line: number): string =>
  `Rows with no id and no timestamp are recognised by the file's first row. If you mend line ${line}, undo this import before you import the file again.`;

/** A JSON file's keys, as far as it takes to meet all that are renamed. */
async function jsonKeys({ open, inspection, options }: FileToRead): Promise<string[]> {
  const wanted = new Set(options.renames?.map(([from]) => normalName(from)));
  const keys = new Set<string>();
  for await (const row of readFileRows(open, inspection, options, createWarningLog())) {
    if (wanted.size === 0) break;
    if (!("value" in row && isRecord(row.value))) continue;
    for (const key in row.value) if (wanted.delete(normalName(key)) || keys.size < MAX_KEYS) keys.add(key);
  }
  return [...keys];
}

export async function checkMappings(file: FileToRead): Promise<void> {
  requireMappedColumns(file.inspection.table?.layout.names ?? (await jsonKeys(file)), file.options);
}

/** A line that cannot be read says nothing of which file this is. */
async function firstRowOf({ open, inspection, options }: FileToRead): Promise<string> {
  let hasRows = false;
  for await (const row of readFileRows(open, inspection, options, createWarningLog())) {
    if (row.content || "value" in row) return contentOf(row);
    hasRows = true;
  }
  if (hasRows) return "";
  throw inspection.table ? noDataRows() : new AppError(400, "no_rows", "The file holds no rows of calls.");
}

/** Throws for a file that these options cannot read, before anything is sent. */
async function describeFile(job: ImportJob): Promise<ImportedFile> {
  const { name, inspection, options } = job;
  const { table, contentHash } = inspection;
  await checkMappings(job);
  if (table && !columnsOf(table.layout, options).some(({ key }) => key)) throw noKnownColumn(table.layout);
  const firstRowHash = hashText(`${options.defaults?.[FILE_LABEL] ?? ""}\n${await firstRowOf(job)}`);
  const encoding = inspection.encoding === DEFAULT_ENCODING ? undefined : inspection.encoding;
  const format = table ? "csv" : "json";
  return {
    file_name: name,
    format,
    content_hash: contentHash,
    first_row_hash: firstRowHash,
    options: { ...options, encoding },
  };
}

/** Sends a file in batches, one at a time and in order, so that the first of two rows with one id wins. */
async function sendFile(job: ImportJob, { format }: ImportedFile, target: BatchTarget): Promise<ImportReport> {
  const { open, inspection, options, batchRows = BATCH_ROWS } = job;
  const log = createWarningLog();
  const identify = createRowIds(options.defaults ?? {});
  const madeIds = { any: false, undated: false };
  const prepare = createRowPreparer(rowOptions(format, options), log.warn, (content, has) => {
    madeIds.any ||= !has.id;
    madeIds.undated ||= !has.id && !has.time;
    return identify(content, has);
  });
  const tally = createTally();
  let firstLine: number | undefined;

  /** Where ids made from content may have left calls out, or could count them twice. */
  function doubts({ accepted, duplicates, reasons }: ImportReport): string[] {
    const isFirstRejected = reasons[0]?.lines[0] === firstLine && accepted + duplicates > 0;
    return [
      ...(madeIds.any && accepted > 0 && duplicates > 0 ? [MATCHED_BY_CONTENT] : []),
      ...(madeIds.undated && isFirstRejected ? [firstRowRejected(firstLine!)] : []),
    ];
  }

  async function send(batch: PreparedRow[]): Promise<void> {
    const rows = batch.filter((row) => "json" in row);
    const texts = rows.map(({ json }) => json);
    const reply = rows.length > 0 ? await sendBatch(target, texts) : NO_ROWS;
    const rejections = [
      ...batch.filter((row) => "message" in row),
      ...reply.rejected.map(({ index, field, message }) => ({ line: rows[index]!.line, field, message })),
    ].sort((a, b) => a.line - b.line);
    tally.add(reply, rejections, reply.warnings);
    job.onBatch?.(tally.report(), rejections);
  }

  let batch: PreparedRow[] = [];
  let length = 0;
  for await (const scanned of readFileRows(open, inspection, options, log)) {
    const row = prepare(scanned);
    if (length >= BATCH_LENGTH || (batch.length >= batchRows && !shareId(batch.at(-1)!, row))) {
      await send(batch);
      [batch, length] = [[], 0];
    }
    firstLine ??= row.line;
    batch.push(row);
    if ("json" in row) length += row.json.length;
  }
  await send(batch);
  tally.add(NO_ROWS, [], [...log.list(), ...doubts(tally.report())]);
  return tally.report();
}

/** A preview remembers nothing from one batch to the next, so the snapshots of one call are kept together. */
const shareId = (a: PreparedRow, b: PreparedRow): boolean =>
  "id" in a && "id" in b && a.id !== undefined && a.id === b.id;

/** Reports what importing the file would do, and stores nothing. */
export async function previewImport(job: ImportJob): Promise<ImportReport> {
  const file = await describeFile(job);
  const bodyOf = (rows: string): string => `{"file":${JSON.stringify(file)},"rows":${rows}}`;
  return sendFile(job, file, { connection: job.connection, path: pathOf("POST /api/v1/imports/preview"), bodyOf });
}

export async function importFile(job: ImportJob): Promise<ImportReport & { id: string }> {
  const { connection } = job;
  const file = await describeFile(job);
  const { id } = await changeImport(connection, pathOf("POST /api/v1/imports"), file);
  const path = pathOf("POST /api/v1/imports/{id}/rows", id);
  const report = await sendFile(job, file, { connection, path, bodyOf: (rows) => `{"rows":${rows}}` });
  await changeImport(connection, pathOf("POST /api/v1/imports/{id}/finish", id));
  return { ...report, id };
}
