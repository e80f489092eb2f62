import { conditionTest } from "@/lib/query/condition-test";
import { toConditions } from "@/lib/query/filters";
import { type RowDistribution, sampleOf } from "@/lib/query/measures";
import type { DimensionValue } from "@/lib/trace/dimensions";
import type { ApiRow } from "@/lib/trace/present";

export interface Rank {
  value: number;
  /** The peers' values, in ascending order. */
  values: number[];
  /** How many of them are strictly lower. */
  lower: number;
  median: number | null;
}

/** The rows that the field's percentiles count, so that a rank and a chart agree. */
export function sampledValues(rows: ApiRow[], field: RowDistribution): number[] {
  const tests = toConditions(sampleOf(field)).map((condition) => {
    const test = conditionTest(condition);
    return (row: ApiRow): boolean => test(row[condition.field as keyof ApiRow] as DimensionValue);
  });
  return rows.filter((row) => tests.every((test) => test(row))).flatMap((row) => row[field] ?? []);
}

/** Null if the row itself would not be counted: a fast refusal is not a fast call. */
export function rankAmong(row: ApiRow, peers: ApiRow[], field: RowDistribution): Rank | null {
  const [value] = sampledValues([row], field);
  if (value === undefined) return null;
  const values = sampledValues(
    peers.filter(({ id }) => id !== row.id),
    field,
  ).sort((a, b) => a - b);
  const median = values[Math.ceil(values.length / 2) - 1] ?? null;
  return { value, values, median, lower: values.filter((other) => other < value).length };
}
