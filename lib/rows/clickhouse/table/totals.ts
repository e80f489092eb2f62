// Totals are projections, which ClickHouse writes, merges and drops with each part of the rows. So unlike a table fed by a
// materialised view, they can never differ from the rows, whatever is resent, killed or erased.
import { HOUR, MINUTE } from "@/lib/base/time-range";
import { list, type Sql, sql, trusted } from "@/lib/db/sql";
import { type Distribution, DISTRIBUTIONS, MEASURE_NAMES } from "@/lib/query/measures";
import { BINNING } from "@/lib/query/sketch";
import { MARKS, type RollupDimension } from "@/lib/trace/dimensions";
import { figureSql } from "../../sql/conditions";
import { render } from "../connection/render";
import { nameFor } from "./columns";
import { sampleSql, signedMeasureSql } from "./dialect";

export interface Totals {
  dimensions: RollupDimension[];
  grain: number;
}

const OUTCOME: RollupDimension[] = ["kind", "status", "limit_class", "limit_name", ...MARKS];
const MODEL: RollupDimension[] = ["provider", "provider_account", "model", "model_version"];

export const HOURLY: Totals = { dimensions: OUTCOME, grain: HOUR };

/** Longest grain first, then smallest. Only sets that compress on any traffic: ClickHouse scans quickly for the rest. */
export const TOTALS: Totals[] = [
  HOURLY,
  { dimensions: [...OUTCOME, ...MODEL], grain: HOUR },
  { dimensions: OUTCOME, grain: 5 * MINUTE },
];

/** ClickHouse reads a projection only for a query that repeats its expressions, and tests and groups the time by this one. */
export const startSql = (grain: number): Sql => sql`(intDiv("timestamp", ${grain}) * ${grain})`;

const valueSql = (field: Distribution): Sql => sql`toFloat64(ifNull(${figureSql(field)}, 0))`;

/** The values that rows have, and the number of rows with each. */
export const countsByValueSql = (field: Distribution): Sql =>
  sql`sumMapIf([${valueSql(field)}], [toInt64(sign)], ${sampleSql(field)})`;

/** A map is added up twice as fast as two arrays. ClickHouse's natural logarithm is an approximation, and its binary one is not. */
function binMapSql(field: Distribution): Sql {
  const { growth, binOfOne, bins } = BINNING;
  const bin = sql`ceil(log2(${valueSql(field)}) / ${Math.log2(growth)}) + ${binOfOne}`;
  const key = sql`toUInt16(if(${valueSql(field)} <= 0, 0, least(${bins - 1}, greatest(1, ${bin}))))`;
  return sql`sumMapIf(map(${key}, sign), ${sampleSql(field)})`;
}

/** As `countsByValueSql`, in the sketch's bins. */
export function countsByBinSql(field: Distribution): Sql {
  const name = trusted(`${field}_bins`);
  return sql`(mapKeys(${binMapSql(field)} AS ${name}), mapValues(${name}))`;
}

export const CHECKSUM_SQL: Sql = sql`sum(sign * version)`;

function definitionOf({ dimensions, grain }: Totals): string {
  const keys = list([startSql(grain), ...dimensions.map((name) => trusted(`"${name}"`))]);
  const sums = [...MEASURE_NAMES.map(signedMeasureSql), ...DISTRIBUTIONS.map(binMapSql), CHECKSUM_SQL];
  return `SELECT ${render(keys)}, ${[...new Set(sums.map(render))].join()} GROUP BY ${render(keys)}`;
}

const names = new Map(TOTALS.map((totals) => [totals, nameFor("totals", definitionOf(totals))]));

/** Their definitions, by name. */
export const projections = (): Map<string, string> =>
  new Map(Array.from(names, ([totals, name]) => [name, definitionOf(totals)]));

/** Ends a SELECT, so that ClickHouse considers only these totals for it. Each takes it some 12 ms. */
export const fromTotalsSql = (totals: Totals): Sql =>
  sql`SETTINGS preferred_optimize_projection_name = ${names.get(totals)}`;

/** For a statement that reads totals. Left to itself, ClickHouse rewrites tests for null so that no projection has them. */
export const WITH_TOTALS = { optimize_use_projections: 1, optimize_functions_to_subcolumns: 0 } as const;
