import { giveWay } from "@/lib/base/right-of-way";
import { isEmbedded } from "@/lib/db/is-embedded";
import type { Session } from "@/lib/db/session";
import { epochMs, instant, list, type Sql, sql, trusted } from "@/lib/db/sql";
import { conditionTest } from "@/lib/query/condition-test";
import { fieldType, type FilterField, type Filters, toConditions } from "@/lib/query/filters";
import { DISTRIBUTIONS, MEASURE_NAMES, MEASURES, sampleOf } from "@/lib/query/measures";
import { signedBin } from "@/lib/query/sketch";
import {
  type DimensionValue,
  isRollupDimension,
  ROLLUP_DIMENSIONS,
  type RollupDimension,
} from "@/lib/trace/dimensions";
import { fieldSql } from "../sql/dialect";
import { IS_IN_EARLY_TOTALS } from "./early-totals";

/** Pending rows, worked out into what each adds to a rollup row. Flat arrays, since a pass reads each row for every rollup. */
export interface PendingBatch {
  /** For each of ROLLUP_DIMENSIONS, its distinct values, and each row's place among them. */
  values: DimensionValue[][];
  codes: Int32Array[];
  /** For each row, whether the early totals already hold it. */
  isInEarlyTotals: Uint8Array;
  signOf: Int8Array;
  timeOf: Float64Array;
  /** For each row, every measure. */
  sums: Float64Array;
  /** For each row, its signed bin in every distribution, or NO_BIN. */
  bins: Int16Array;
  /** The rows, in order of time. */
  order: Int32Array;
}

export const NO_BIN = 2 ** 15 - 1;

/** Any one stage of a pass gets through so many rows in a few milliseconds. */
export const ROWS_PER_STRETCH = 2000;

/** A read of the embedded database is waiting for the pass's transaction, so there is no making way for it. */
export async function makeWay(): Promise<void> {
  if (!isEmbedded()) await giveWay();
}

const measures = MEASURE_NAMES.map((name) => MEASURES[name]);
const tested = measures.flatMap(({ where = {} }) => Object.keys(where)).filter((field) => !isRollupDimension(field));
/** The fields that travel as numbers, after the time, the sign and whether the early totals hold the row. Flags are 0 or 1, and null is NaN. */
const NUMBERS = [...new Set([...tested, ...measures.flatMap(({ sum }) => sum ?? [])])] as FilterField[];
const STRIDE = 3 + NUMBERS.length;
// array_send: a 28-byte header for two dimensions, then a 4-byte length before each double.
const [HEADER_BYTES, ELEMENT_BYTES] = [28, 12];

const placeOf = (field: string): number => 3 + NUMBERS.indexOf(field as FilterField);

function compile(
  where: Filters = {},
  value?: string,
): { suits(values: DimensionValue[]): boolean; tests: [number, (value: number) => boolean][]; place: number } {
  const conditions = toConditions(where).map((condition) => ({
    field: condition.field,
    test: conditionTest(condition),
  }));
  return {
    suits: (values) =>
      conditions.every(
        ({ field, test }) => !isRollupDimension(field) || test(values[ROLLUP_DIMENSIONS.indexOf(field)] ?? null),
      ),
    tests: conditions
      .filter(({ field }) => !isRollupDimension(field))
      .map(({ field, test }) => {
        const isFlag = fieldType(field) === "boolean";
        return [placeOf(field), (number) => test(Number.isNaN(number) ? null : isFlag ? number === 1 : number)];
      }),
    place: value ? placeOf(value) : -1,
  };
}

/** The measures, then the distributions. */
const OUTPUTS = [
  ...measures.map(({ where, sum }) => compile(where, sum)),
  ...DISTRIBUTIONS.map((field) => compile(sampleOf(field), field)),
];

const TESTED_DIMENSIONS = ROLLUP_DIMENSIONS.filter((name) =>
  [...measures.map(({ where = {} }) => where), ...DISTRIBUTIONS.map(sampleOf)].some((where) => name in where),
);

/** For each row, a number that it shares with the rows that have the same values of these dimensions. */
export function combinationsOf({ values, codes, timeOf }: PendingBatch, dimensions: RollupDimension[]): Int32Array {
  const combinations = new Int32Array(timeOf.length);
  for (const place of dimensions.map((name) => ROLLUP_DIMENSIONS.indexOf(name))) {
    const [count, codeOf, known] = [values[place]!.length, codes[place]!, new Map<number, number>()];
    if (count < 2) continue;
    for (let row = 0; row < combinations.length; row++) {
      const pair = combinations[row]! * count + codeOf[row]!;
      combinations[row] = known.get(pair) ?? known.set(pair, known.size).size - 1;
    }
  }
  return combinations;
}

export function valuesOf(batch: PendingBatch, row: number, dimensions: RollupDimension[]): DimensionValue[] {
  return dimensions.map((name) => {
    const place = ROLLUP_DIMENSIONS.indexOf(name);
    return batch.values[place]![batch.codes[place]![row]!] ?? null;
  });
}

function fillRow(batch: PendingBatch, row: number, numbers: Float64Array, suited: number[]): void {
  const sign = numbers[1]!;
  batch.timeOf[row] = numbers[0]!;
  batch.signOf[row] = sign;
  batch.isInEarlyTotals[row] = numbers[2]!;
  outputs: for (const output of suited) {
    const { tests, place } = OUTPUTS[output]!;
    for (const test of tests) if (!test[1](numbers[test[0]]!)) continue outputs;
    const value = place < 0 ? 1 : numbers[place]! || 0;
    if (output < measures.length) batch.sums[row * measures.length + output] = sign * value;
    else batch.bins[row * DISTRIBUTIONS.length + output - measures.length] = signedBin(value, sign);
  }
}

function codeColumn(json: string): { values: DimensionValue[]; codes: Int32Array } {
  const column = JSON.parse(json) as DimensionValue[];
  const [seen, codes] = [new Map<DimensionValue, number>(), new Int32Array(column.length)];
  column.forEach((value, row) => (codes[row] = seen.get(value) ?? seen.set(value, seen.size).size - 1));
  return { values: [...seen.keys()], codes };
}

async function readBatch(jsonColumns: string[], hex: string): Promise<PendingBatch> {
  const columns = [];
  for (const json of jsonColumns) {
    await makeWay();
    columns.push(codeColumn(json));
  }
  const size = columns[0]!.codes.length;
  const batch: PendingBatch = {
    values: columns.map(({ values }) => values),
    codes: columns.map(({ codes }) => codes),
    isInEarlyTotals: new Uint8Array(size),
    signOf: new Int8Array(size),
    timeOf: new Float64Array(size),
    sums: new Float64Array(size * measures.length),
    bins: new Int16Array(size * DISTRIBUTIONS.length).fill(NO_BIN),
    order: Int32Array.from({ length: size }, (_, row) => row),
  };
  const numbers = new Float64Array(STRIDE);
  const suitedTo = (values: DimensionValue[]): number[] =>
    [...OUTPUTS.keys()].filter((output) => OUTPUTS[output]!.suits(values));
  const suited: number[][] = [];
  const combinations = combinationsOf(batch, TESTED_DIMENSIONS);
  const digitOf = (row: number): number => 2 * (HEADER_BYTES + row * STRIDE * ELEMENT_BYTES);
  for (let first = 0; first < size; first += ROWS_PER_STRETCH) {
    await makeWay();
    const end = Math.min(size, first + ROWS_PER_STRETCH);
    const bytes = Buffer.from(hex.slice(digitOf(first), digitOf(end)), "hex");
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    for (let row = first, at = 0; row < end; row++) {
      for (let place = 0; place < STRIDE; place++, at += ELEMENT_BYTES) numbers[place] = view.getFloat64(at + 4);
      fillRow(batch, row, numbers, (suited[combinations[row]!] ??= suitedTo(valuesOf(batch, row, ROLLUP_DIMENSIONS))));
    }
  }
  batch.order.sort((a, b) => batch.timeOf[a]! - batch.timeOf[b]!);
  return batch;
}

/** Reads the pending rows that `taking` names `taken`. Those before `builtFrom` are left out: a rebuild will read them from the table. */
export async function takePending(session: Session, taking: Sql, builtFrom: number): Promise<PendingBatch> {
  const dimensions = trusted(ROLLUP_DIMENSIONS.map((name) => `json_agg("${name}")::text AS "${name}"`).join());
  const numbers = NUMBERS.map(
    (field) =>
      sql`coalesce(${fieldSql(field)}${trusted(fieldType(field) === "boolean" ? "::int" : "")}::float8, 'NaN')`,
  );
  const leading = sql`${epochMs(sql`"timestamp"`)}, sign::float8, ${IS_IN_EARLY_TOTALS}::int::float8`;
  await makeWay();
  const [result] = await session.rows<Record<RollupDimension | "bytes", string | null>>(sql`
    WITH ${taking}
    SELECT ${dimensions}, encode(array_send(array_agg(ARRAY[${leading}, ${list(numbers)}])), 'hex') AS bytes
    FROM taken WHERE "timestamp" >= ${instant(builtFrom)}`);
  const columns = ROLLUP_DIMENSIONS.map((name) => result![name] ?? "[]");
  return readBatch(columns, result!.bytes ?? "");
}
