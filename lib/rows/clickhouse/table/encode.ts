// RowBinary, unlike a format of text, carries every double exactly, and is half the size in the outbox.
import { randomInt } from "node:crypto";
import type { Metadata, StoredRow } from "@/lib/trace/row";
import { type BaseType, FIELD_COLUMNS } from "./columns";

/** A row as ClickHouse holds it. */
export interface VersionedRow {
  row: StoredRow;
  version: number;
}

export interface SignedRow extends VersionedRow {
  sign: 1 | -1;
}

/** Never 0, which stands for none. */
export const drawVersion = (): number => randomInt(1, 2 ** 31);

/** Up to here, a loop copies ASCII faster than a call into the runtime does. */
const SHORT_TEXT = 64;

let bytes = Buffer.allocUnsafeSlow(2 ** 16);
let view = new DataView(bytes.buffer);
let end = 0;

function reserve(size: number): void {
  if (end + size <= bytes.length) return;
  const larger = Buffer.allocUnsafeSlow(2 * (end + size));
  bytes.copy(larger, 0, 0, end);
  [bytes, view] = [larger, new DataView(larger.buffer)];
}

function writeVarint(value: number): void {
  for (; value >= 128; value >>>= 7) bytes[end++] = (value & 127) | 128;
  bytes[end++] = value;
}

/** It leaves room for the numbers and flags that may follow before the next text. */
function writeText(text: string): void {
  reserve(3 * text.length + 1024);
  if (text.length <= SHORT_TEXT) {
    let at = 0;
    for (let code; at < text.length && (code = text.charCodeAt(at)) < 128;) bytes[end + ++at] = code;
    if (at === text.length) {
      bytes[end] = at;
      end += at + 1;
      return;
    }
  }
  writeVarint(Buffer.byteLength(text));
  end += bytes.write(text, end);
}

function writeValue(base: BaseType, value: unknown): void {
  if (base === "String") return writeText(value as string);
  if (base === "JSON") return writeText(JSON.stringify(value));
  const number = Number(value);
  if (base === "Bool") bytes[end++] = number;
  else if (base === "Int32") end = bytes.writeInt32LE(number, end);
  else {
    if (base === "Float64") view.setFloat64(end, number, true);
    else {
      view.setUint32(end, number >>> 0, true);
      view.setInt32(end + 4, Math.floor(number / 2 ** 32), true);
    }
    end += 8;
  }
}

/** As Postgres writes it, which is never with an exponent. */
function metadataText(value: Metadata[string]): string {
  const text = String(value);
  if (typeof value !== "number" || !text.includes("e")) return text;
  return value.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 21 });
}

function writeMetadata(metadata: Metadata | null): void {
  const keys = metadata ? Object.keys(metadata) : [];
  let types = "";
  writeVarint(keys.length);
  for (const key of keys) {
    writeText(key);
    writeText(metadataText(metadata![key]!));
    types += (typeof metadata![key])[0];
  }
  bytes[end++] = Number(metadata === null);
  if (metadata) writeText(types);
}

/** A row in the order of `ROW_STRUCTURE`. The next call overwrites it. */
export function encodeRow({ row, sign, version }: SignedRow): Uint8Array {
  end = 0;
  for (const { name, base, isNullable } of FIELD_COLUMNS) {
    const value = row[name];
    if (isNullable) bytes[end++] = Number(value === null);
    if (value !== null || !isNullable) writeValue(base, value);
  }
  writeMetadata(row.metadata);
  view.setInt8(end, sign);
  view.setInt32(end + 1, version, true);
  return bytes.subarray(0, end + 5);
}
