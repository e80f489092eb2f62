// ClickHouse takes twice as long over rows in RowBinary as over their columns in Native, since it adds each row's value to a
// dictionary by itself. The outbox needs rows, as Postgres picks those that are new. So they are turned just before they are sent.
import { giveWay } from "@/lib/base/right-of-way";
import { sumOf } from "@/lib/base/sum-of";
import { sql, trusted } from "@/lib/db/sql";
import { insertOnce } from "../connection/client";
import type { Table } from "./names";

export interface EncodedRows {
  /** As `ROW_STRUCTURE` was when they were encoded. */
  structure: string;
  payloads: { rows: number; bytes: Buffer }[];
}

const WIDTHS: Record<string, number> = { Bool: 1, Int8: 1, Int32: 4, Int64: 8, Float64: 8 };
const ROWS_PER_TURN = 4096;

function readVarint(bytes: Buffer, at: number): number {
  const byte = bytes[at]!;
  return byte >= 128 ? byte - 128 + 128 * readVarint(bytes, at + 1) : byte;
}

const varintSize = (value: number): number => (value >= 128 ? 1 + varintSize(value >>> 7) : 1);
const varint = (value: number): number[] => (value >= 128 ? [(value & 127) | 128, ...varint(value >>> 7)] : [value]);
const text = (ascii: string): Buffer => Buffer.from([...varint(ascii.length), ...Buffer.from(ascii)]);

/** Values of one width, or with none, texts. */
class Values {
  private bytes = Buffer.alloc(0);
  private end = 0;

  constructor(private readonly width: number) {}

  /** A null has zeros in its place. */
  skip(): void {
    this.end += this.width || 1;
  }

  /** Gives where the value ends. */
  copy(from: Buffer, at: number): number {
    const length = this.width || readVarint(from, at);
    const stop = at + length + (this.width ? 0 : varintSize(length));
    let { bytes, end } = this;
    if (end + stop - at > bytes.length) bytes = this.bytes = Buffer.concat([bytes], 2 * (end + stop - at));
    while (at < stop) bytes[end++] = from[at++]!;
    this.end = end;
    return stop;
  }

  toBytes(): Buffer {
    return this.end <= this.bytes.length ? this.bytes.subarray(0, this.end) : Buffer.concat([this.bytes], this.end);
  }
}

class Column {
  private readonly isMap: boolean;
  private readonly isNullable: boolean;
  /** For each row, whether it is null, or how many pairs the map has had by its end. */
  private readonly marks: Buffer;
  private readonly keys = new Values(0);
  private readonly values: Values;
  private pairs = 0;

  constructor(
    readonly name: string,
    private readonly type: string,
    rows: number,
  ) {
    this.isMap = type.startsWith("Map");
    this.isNullable = type.startsWith("Nullable");
    this.marks = Buffer.alloc(this.isMap ? 8 * rows : this.isNullable ? rows : 0);
    this.values = new Values(WIDTHS[type.replace(/^Nullable\((.*)\)$/, "$1")] ?? 0);
  }

  private takeMap(row: number, from: Buffer, at: number): number {
    const pairs = readVarint(from, at);
    this.marks.writeUInt32LE((this.pairs += pairs), 8 * row);
    at += varintSize(pairs);
    for (let left = pairs; left > 0; left--) at = this.values.copy(from, this.keys.copy(from, at));
    return at;
  }

  /** Gives where the next column's value starts. */
  take(row: number, from: Buffer, at: number): number {
    if (this.isMap) return this.takeMap(row, from, at);
    if (!this.isNullable || from[at++] === 0) return this.values.copy(from, at);
    this.marks[row] = 1;
    this.values.skip();
    return at;
  }

  toBytes(): Buffer[] {
    return [text(this.name), text(this.type), this.marks, this.keys.toBytes(), this.values.toBytes()];
  }
}

/** The rows as one block. */
async function toNative(columns: Column[], payloads: EncodedRows["payloads"]): Promise<Buffer> {
  let row = 0;
  function takeSome(bytes: Buffer, at: number): number {
    for (const last = row + ROWS_PER_TURN; row < last && at < bytes.length; row++)
      for (let place = 0; place < columns.length; place++) at = columns[place]!.take(row, bytes, at);
    return at;
  }
  for (const { bytes } of payloads) for (let at = 0; (at = takeSome(bytes, at)) < bytes.length;) await giveWay();
  const heading = Buffer.from([...varint(columns.length), ...varint(row)]);
  return Buffer.concat([heading, ...columns.flatMap((column) => column.toBytes())]);
}

/** ClickHouse ignores the days that it has already taken under the same token. */
export async function insertEncoded(
  { all }: Table,
  token: string,
  { structure, payloads }: EncodedRows,
): Promise<void> {
  const count = sumOf(payloads, ({ rows }) => rows);
  const columns = structure.split(";").map((column) => new Column(...(column.split(" ") as [string, string]), count));
  const names = trusted(columns.map(({ name }) => `"${name}"`).join());
  await insertOnce(sql`${all} (${names})`, token, await toNative(columns, payloads));
}
