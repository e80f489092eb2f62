// The values of another program's record, which in a CSV file are all text, and may have been through a spreadsheet.
import { CONTEXT_FIELDS } from "@/lib/trace/fields";
import { normalName } from "@/lib/trace/normal-name";
import { Rejection } from "@/lib/trace/rejection";
import { isLongerThan, MAX_TEXT_LENGTH } from "@/lib/trace/text";
import { readTimestamp } from "@/lib/trace/timestamp";
import { asId, idIn, isMoreThanId, isPersonalField, PERSONAL_FIELDS } from "@/lib/trace/user-and-session";
import { isBlank, isRecord, NO_VALUE, parseIfJson, readBoolean, toNumber } from "@/lib/trace/values";
import type { Warn } from "@/lib/trace/warnings";
import { fromSerial, orderShown, parseYearLast, yearFirst } from "../csv/dates";
import { markShown, parseNumber } from "../csv/numbers";
import { localBoolean } from "../csv/read-cell";
import type { FileFormat } from "../file-options";
import type { ExportRecord } from "./format";

export type Row = Record<string, unknown>;
/** The first of these keys that has a value, in any case style. */
export type Lookup = (...names: string[]) => unknown;

const ADDRESS = /[^\s@]@[^\s@]+\.\p{L}{2}|^(?:\d{1,3}\.){3}\d{1,3}(?::\d+)?$|^(?=.*::|(?:.*:){7})[\da-f:.]+$/iu;
const TIME_COLUMN = /(?:time|timestamp|created.?at)$/i;
const FIGURE_COLUMN = /cost|spend|usage|token|latency|(?:time|delay).?ms$/i;
const LABEL_FIELDS = CONTEXT_FIELDS.filter((field) => !isPersonalField(field));

const isMissing = (value: unknown): boolean => isBlank(value) || (typeof value === "string" && NO_VALUE.test(value));

/** The record with its dates and figures as the sender says that they are written. An id or a version may look like either. */
export function respelled(record: ExportRecord, { decimal, date_order }: FileFormat): ExportRecord {
  if (!decimal && !date_order) return record;
  function respell(name: string, cell: string): unknown {
    const date = date_order && TIME_COLUMN.test(name) && parseYearLast(cell.trim());
    if (date) return yearFirst(date, orderShown(date) ?? date_order);
    const number = decimal && FIGURE_COLUMN.test(name) && parseNumber(cell.trim());
    return number && ["", "$"].includes(number.unit) ? number[markShown(number) ?? decimal] : cell;
  }
  return Object.fromEntries(
    Object.entries(record).map(([name, cell]) => [name, typeof cell === "string" ? respell(name, cell) : cell]),
  );
}

export function objectIn(value: unknown): ExportRecord {
  const parsed = parseIfJson(value);
  return isRecord(parsed) ? parsed : {};
}

export function lookupIn(record: ExportRecord): Lookup {
  const values = new Map<string, unknown>();
  for (const key in record) if (!isMissing(record[key])) values.set(normalName(key), record[key]);
  return (...names) => names.map((name) => values.get(normalName(name))).find((value) => value !== undefined);
}

/** Every format is asked about the same records, in every post. */
const asked = new WeakMap<ExportRecord, Lookup>();

/** Whether the record has a value for each name, or for one of those in each list. */
export function hasValues(record: ExportRecord, ...names: (string | string[])[]): boolean {
  const get = asked.get(record) ?? lookupIn(record);
  asked.set(record, get);
  return names.every((name) => get(...[name].flat()) !== undefined);
}

export const textOf = (value: unknown): string | undefined =>
  (typeof value === "string" || typeof value === "number") && !isMissing(value) ? String(value) : undefined;

function figureOf(value: unknown, field: string, pick: (point: number, comma: number) => number): number | undefined {
  if (isMissing(value)) return undefined;
  const written = typeof value === "string" ? parseNumber(value.trim()) : null;
  if (written && ["", "$"].includes(written.unit)) {
    const mark = markShown(written);
    return mark ? written[mark] : pick(written.point!, written.comma!);
  }
  if (typeof value === "number") return Number.isNaN(value) ? undefined : value;
  // The cell is not quoted: in a line whose columns have slipped, it may be a prompt.
  throw new Rejection(field, `The record's value for ${field} is not a number. Export it again.`);
}

/** A count, or whole milliseconds, so `1.234` and `1,234` are over a thousand. */
export const wholeOf = (value: unknown, field: string): number | undefined =>
  figureOf(value, field, (point, comma) => {
    if (Number.isInteger(point) && point < comma)
      throw new Rejection(
        field,
        `The record's value for ${field} may be ${point} or ${comma}. Import the original export.`,
      );
    return [point, comma].find(Number.isInteger) ?? point;
  });

/** One call's dollars or seconds, so `1.234` and `1,234` are under two. */
export const fractionOf = (value: unknown, field: string): number | undefined => figureOf(value, field, Math.min);

export function flagOf(value: unknown, field: string): boolean | undefined {
  if (isMissing(value)) return undefined;
  return readBoolean(typeof value === "string" ? localBoolean(value) : value, field);
}

/** Epoch milliseconds. Each of these programs writes UTC, often without saying so, so the import's zone does not apply. */
export function timeOf(value: unknown): number | undefined {
  if (isMissing(value)) return undefined;
  const dayNumber = toNumber(String(value).replace(",", "."));
  const time = (dayNumber > 0 && fromSerial(dayNumber)) || value;
  return readTimestamp(time, "timestamp", Date.now(), (wallTime) => wallTime);
}

/** When a call began. A record without it would be dated to the import. */
export function startOf(value: unknown, name: string): number {
  const start = timeOf(value);
  if (start === undefined) throw new Rejection("timestamp", `The record has no ${name}. Export it again.`);
  return start;
}

/** The dimensions that a caller's own keys name. The other keys are not read, since they may hold a prompt. */
export function labelsIn(properties: ExportRecord): Row {
  const get = lookupIn(properties);
  const labels: Row = {};
  for (const field of LABEL_FIELDS) {
    const text = textOf(get(field, `${field}_id`));
    if (text !== undefined && !isLongerThan(text, MAX_TEXT_LENGTH)) labels[field] = text;
  }
  for (const field of PERSONAL_FIELDS) labels[field] = idIn(properties, field) ?? undefined;
  return labels;
}

/** The parts as one row, a later one's values winning, without what is unknown, and without email and IP addresses. */
export function joinRow(warn: Warn, ...parts: Row[]): Row {
  const row: Row = {};
  for (const part of parts) for (const key in part) if (part[key] != null) row[key] = part[key];
  for (const field of PERSONAL_FIELDS) {
    if (row[field] === undefined) continue;
    const id = asId(row[field]);
    if (id !== null && !isMoreThanId(id) && !ADDRESS.test(id)) continue;
    delete row[field];
    if (id !== null)
      warn(`A ${field} was not stored, because it looks like a name, an email address or an IP address.`);
  }
  const isAddress = (value: unknown): boolean => typeof value === "string" && ADDRESS.test(value.slice(0, 1000));
  // A version such as 1.2.0.4 is no address.
  for (const field of [...LABEL_FIELDS, "name", "trace_id"])
    if (isAddress(row[field]) && /@/.test(String(row[field]))) delete row[field];
  const metadata = Object.entries(objectIn(row.metadata)).filter(([, value]) => value != null && !isAddress(value));
  if (metadata.length > 0) row.metadata = Object.fromEntries(metadata);
  else delete row.metadata;
  return row;
}
