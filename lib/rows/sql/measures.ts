import { sumOf } from "@/lib/base/sum-of";
import { empty, type Sql, sql } from "@/lib/db/sql";
import type { Bound } from "@/lib/query/aggregation";
import { toConditions } from "@/lib/query/filters";
import { type Distribution, type Measure, type MeasureName, MEASURES, sampleOf } from "@/lib/query/measures";
import { NANOS_PER_USD } from "@/lib/trace/row";
import type { RowTotals } from "../reads";
import { conditionsIn, figureSql } from "./conditions";
import type { Dialect } from "./dialect";

/** The cost is text, so that parts add up exactly. */
export type PartTotals = Omit<RowTotals, "cost_usd"> & { nanos: string | null };

/** The parts come oldest first. */
export function addUpTotals(all: PartTotals[]): RowTotals {
  const parts = all.filter(({ calls }) => calls > 0);
  const costs = parts.flatMap(({ nanos }) => (nanos === null ? [] : BigInt(nanos)));
  return {
    calls: sumOf(parts, ({ calls }) => calls),
    cost_usd: costs.length > 0 ? Number(costs.reduce((sum, cost) => sum + cost)) / NANOS_PER_USD : null,
    unpriced: sumOf(parts, ({ unpriced }) => unpriced),
    unmetered: sumOf(parts, ({ unmetered }) => unmetered),
    first: parts[0]?.first ?? null,
    last: parts.at(-1)?.last ?? null,
  };
}

export interface MeasureCompiler {
  /** A measure's aggregate over raw rows. Null where nothing was summed. */
  measureSql(name: MeasureName): Sql;
  /** The same over rows with a `sign`, which is -1 for a row that is being taken away. */
  signedMeasureSql(name: MeasureName): Sql;
  sampleSql(field: Distribution): Sql;
  /** Null for a row that is not in the figure's sample. */
  isOverSql(bound: Bound): Sql;
  /** Selects `PartTotals` of raw rows. */
  rowTotalsSql: Sql;
}

export function measuresIn(dialect: Dialect): MeasureCompiler {
  const { testSql } = conditionsIn(dialect);
  const filterSql = ({ where }: Measure): Sql => (where ? sql`FILTER (WHERE ${testSql(toConditions(where))})` : empty);
  const sampleSql = (field: Distribution): Sql => testSql(toConditions(sampleOf(field)));

  function measureSql(name: MeasureName): Sql {
    const { sum } = MEASURES[name];
    return sql`${sum ? sql`sum(${figureSql(sum)})` : sql`count(*)`} ${filterSql(MEASURES[name])}`;
  }

  return {
    measureSql,
    signedMeasureSql(name) {
      const { sum } = MEASURES[name];
      return sql`sum(${sum ? dialect.signed(sum) : sql`sign`}) ${filterSql(MEASURES[name])}`;
    },
    sampleSql,
    isOverSql: ({ figure, most }) =>
      dialect.asBoolean(sql`CASE WHEN ${sampleSql(figure)} THEN ${testSql([{ field: figure, gt: most }])} END`),
    // As on every page, a step's cost repeats those below it, and only a model call needs a price.
    rowTotalsSql: sql`
      count(*) AS calls, (sum(cost_nanos::decimal(38, 0)) FILTER (WHERE kind <> 'step'))::text AS nanos,
      count(*) FILTER (WHERE ${testSql(toConditions({ kind: "llm", unpriced: true }))}) AS unpriced,
      ${measureSql("unmetered_rows")} AS unmetered,
      ${dialect.epochMs(sql`min("timestamp")`)} AS first, ${dialect.epochMs(sql`max("timestamp")`)} AS last`,
  };
}
