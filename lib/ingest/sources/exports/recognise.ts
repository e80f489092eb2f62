import { AppError } from "@/lib/base/errors";
import { Rejection } from "@/lib/trace/rejection";
import { isRecord } from "@/lib/trace/values";
import type { Warn } from "@/lib/trace/warnings";
import type { SourceRow } from "../source-row";
import { SOURCE_FORMATS } from "./all";
import type { CallFormat } from "./format";

/** How many of a file's records decide its format. */
export const FIRST_RECORDS = 20;

/** The format of a file that starts with these rows, if it is another program's. Throws a 400 if that holds no calls. */
export function recogniseFormat(rows: SourceRow[]): CallFormat | null {
  const records = rows
    .slice(0, FIRST_RECORDS)
    .flatMap((row) => ("value" in row && isRecord(row.value) ? [row.value] : []));
  const format = SOURCE_FORMATS.find(({ recognises }) => records.some(recognises));
  if (format && "refusal" in format) throw new AppError(400, "not_calls", `This is ${format.name}. ${format.refusal}`);
  return format ?? null;
}

/** Turns one file's records into rows, or null for those that are no call. */
export function createFormatReader(format: CallFormat, warn: Warn): (record: SourceRow) => SourceRow | null {
  const read = format.createReader(warn);
  return (record) => {
    if (!("value" in record && isRecord(record.value))) return record;
    try {
      const value = read(record.value);
      return value && { value };
    } catch (error) {
      if (error instanceof Rejection) return { problem: error.message, field: error.field ?? undefined };
      throw error;
    }
  };
}
