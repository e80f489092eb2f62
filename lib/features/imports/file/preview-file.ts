import { createDataScanner } from "@/lib/ingest/sources/csv/data-rows";
import { HEAD_LENGTH } from "@/lib/ingest/sources/csv/layout";
import type { ScannedRow } from "@/lib/ingest/sources/csv/read-csv";
import { columnsOf } from "@/lib/ingest/sources/csv/row-reader";
import { knownTarget } from "@/lib/trace/key-resolver";
import { createNormaliser } from "@/lib/trace/normalise";
import type { TraceRow } from "@/lib/trace/row";
import { isBlank, isRecord } from "@/lib/trace/values";
import { createWarningLog } from "@/lib/trace/warnings";
import type { ImportOptions } from "../schemas";
import { createRowScanner, type InspectedFile, type Inspection, readFileRows } from "./inspect-file";
import { createRowPreparer, rowOptions, sentFormat } from "./prepare-row";
import { suggestField } from "./suggest-field";

export interface FileColumn {
  name: string;
  examples: string[];
  /** Where the column goes by its name alone. */
  target: string | null;
  suggestion?: string;
}

export type PreviewRow = { line: number } & ({ row: TraceRow } | { message: string });

const SAMPLED_ROWS = 200;
const EXAMPLES = 3;
const MAX_COLUMNS = 200;

function sample<Row>(scan: (text: string, isLast: boolean) => Iterable<Row>, head: string): Row[] {
  const rows: Row[] = [];
  for (const row of scan(head, head.length < HEAD_LENGTH)) if (rows.push(row) === SAMPLED_ROWS) break;
  return rows;
}

function examplesOf(values: unknown[]): string[] {
  const shown = (value: unknown): string => (typeof value === "object" ? "{…}" : String(value).slice(0, 80));
  return [...new Set(values.filter((value) => !isBlank(value)).map(shown))].slice(0, EXAMPLES);
}

function ownColumns(inspection: Inspection): FileColumn[] {
  const { table, format, head } = inspection;
  if (format) return [];
  if (table) {
    const records = sample(createDataScanner(table.layout), head).filter((record) => "cells" in record);
    return columnsOf(table.layout, {}).map(({ name, key, needsUnit }, at) => {
      const examples = examplesOf(records.map(({ cells }) => cells[at]));
      return { name, examples, target: needsUnit && examples.every((cell) => /^[\d., ]+$/.test(cell)) ? null : key };
    });
  }
  const rows = sample(createRowScanner(inspection, {}, createWarningLog()), head).flatMap((row) =>
    "value" in row && isRecord(row.value) ? [row.value] : [],
  );
  return [...new Set(rows.flatMap(Object.keys))].slice(0, MAX_COLUMNS).map((name) => {
    const known = knownTarget(name);
    const target = known && ("field" in known ? known.field.name : name);
    return { name, examples: examplesOf(rows.map((row) => row[name])), target };
  });
}

/**
 * A file's named columns, or the keys of its first rows, each once. A field that a column gives is not suggested.
 * An export that was recognised has none to map.
 */
export function fileColumns(inspection: Inspection): FileColumn[] {
  const columns = ownColumns(inspection).filter(
    ({ name }, at, all) => name !== "" && all.findIndex((other) => other.name === name) === at,
  );
  const taken = new Set(columns.map(({ target }) => target));
  const names = columns.map(({ name }) => name);
  return columns.map((column) => {
    const suggestion = column.target ? undefined : suggestField(column.name, column.examples, names);
    if (!suggestion || taken.has(suggestion)) return column;
    // A CSV's date and time of day can be two columns, and so can an error's code and message.
    const isPart = suggestion === "error" || (inspection.table && /^(?:date|time)$/i.test(column.name));
    if (!isPart) taken.add(suggestion);
    return { ...column, suggestion };
  });
}

/** An export's first calls, which may lie far beyond its head, or in a later file. */
async function firstCalls(files: InspectedFile[]): Promise<ScannedRow[]> {
  const rows: ScannedRow[] = [];
  for (const file of files) {
    for await (const row of readFileRows(file, {}, createWarningLog())) if (rows.push(row) === SAMPLED_ROWS) break;
    if (rows.length > 0) break;
  }
  return rows;
}

/** Gives the first rows as options would have them stored, by the server's own rules. That throws a 400 for a bad one. */
export async function createPreview(
  first: Inspection,
  files: InspectedFile[],
): Promise<(options: ImportOptions, now: number) => PreviewRow[]> {
  // The options can change how a table's cells are read.
  const calls = first.format && !first.table ? await firstCalls(files) : null;
  return (options, now) => {
    const log = createWarningLog();
    const remaining = rowOptions(sentFormat(first), options);
    const prepare = createRowPreparer(remaining, log.warn, () => ({ key: "preview" }));
    const { normalise } = createNormaliser({ ...remaining, now, keepErrorBodies: true });
    return (calls ?? sample(createRowScanner(first, options, log), first.head))
      .map(prepare)
      .map((row) => ("json" in row ? { line: row.line, ...normalise(JSON.parse(row.json).row) } : row));
  };
}
