// Totals are projections, which ClickHouse writes, merges and drops with each part of the rows. So unlike a table fed by a
// materialised view, they can never differ from the rows, whatever is resent, killed or erased.
import { createHash } from "node:crypto";
import { HOUR, MINUTE } from "@/lib/base/time-range";
import { list, type Sql, sql, trusted } from "@/lib/db/sql";
import { type Distribution, DISTRIBUTIONS, MEASURE_NAMES } from "@/lib/query/measures";
import { BINNING } from "@/lib/query/sketch";
import { MARKS, type RollupDimension } from "@/lib/trace/dimensions";
import { render } from "../connection/render";
import { sampleSql, signedMeasureSql } from "./dialect";

export interface Totals {
  dimensions: RollupDimension[];
  grain: number;
}

const OUTCOME: RollupDimension[] = ["kind", "status", "limit_class", "limit_name", ...MARKS];
const MODEL: RollupDimension[] = ["provider", "provider_account", "model", "model_version"];

/** Longest grain first, then smallest. Only sets that compress on any traffic: ClickHouse scans quickly for the rest. */
export const TOTALS: Totals[] = [
  { dimensions: OUTCOME, grain: HOUR },
  { dimensions: [...OUTCOME, ...MODEL], grain: HOUR },
  { dimensions: OUTCOME, grain: 5 * MINUTE },
];

/** ClickHouse reads a projection only for a query that repeats its expressions, and tests and groups the time by this one. */
export const startSql = (grain: number): Sql => sql`(intDiv("timestamp", ${grain}) * ${grain})`;

/** For each key that rows have, their number. */
const countsSql = (key: Sql, field: Distribution): Sql => sql`sumMapIf([${key}], [toInt64(sign)], ${sampleSql(field)})`;

const valueSql = (field: Distribution): Sql => trusted(`toFloat64(ifNull(${field}, 0))`);

export const countsByValueSql = (field: Distribution): Sql => countsSql(valueSql(field), field);

/** In the sketch's bins. ClickHouse's natural logarithm is an approximation, and its binary one is not. */
export function countsByBinSql(field: Distribution): Sql {
  const { growth, binOfOne, bins } = BINNING;
  const bin = sql`ceil(log2(${valueSql(field)}) / ${Math.log2(growth)}) + ${binOfOne}`;
  return countsSql(sql`toUInt16(if(${valueSql(field)} <= 0, 0, least(${bins - 1}, greatest(1, ${bin}))))`, field);
}

export const CHECKSUM_SQL: Sql = sql`sum(sign * version)`;

function definitionOf({ dimensions, grain }: Totals): string {
  const keys = list([startSql(grain), ...dimensions.map((name) => trusted(`"${name}"`))]);
  const sums = [...MEASURE_NAMES.map(signedMeasureSql), ...DISTRIBUTIONS.map(countsByBinSql), CHECKSUM_SQL];
  return `SELECT ${render(keys)}, ${[...new Set(sums.map(render))].join()} GROUP BY ${render(keys)}`;
}

/** By name. A name follows from its definition, so a change to a measure makes new ones. */
export function projections(): Map<string, string> {
  const nameOf = (definition: string): string =>
    `totals_${createHash("sha256").update(definition).digest("hex").slice(0, 12)}`;
  return new Map(TOTALS.map(definitionOf).map((definition) => [nameOf(definition), definition]));
}
