import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import { parse } from "@/lib/base/parse";
import { database, inSnapshot, type Session } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { answerQuery } from "@/lib/query/answer";
import { METRICS } from "@/lib/query/metrics";
import type { Query, QueryResult } from "@/lib/query/query";
import { querySchema } from "@/lib/query/query-schema";
import { type ResolvedQuery, resolveQuery } from "@/lib/query/resolve";
import { withToolCost } from "@/lib/query/tool-cost";
import { rows, UNCONFINED } from "@/lib/rows";
import { ARE_ROWS_IN_CLICKHOUSE } from "@/lib/rows/clickhouse/testing/table";
import { aggregateAtOnce } from "@/lib/rows/postgres/read/aggregate";
import { aggregateRaw } from "@/lib/rows/postgres/read/aggregate-raw";
import { rowsSql } from "@/lib/rows/postgres/row-transfer";
import { TRACE_COLUMN_NAMES } from "@/lib/rows/postgres/trace-columns";
import { storedRows } from "@/lib/rows/testing/stored-rows";
import { readDays } from "../days";
import { readBuiltFrom } from "../state";

type Answers = [raw: QueryResult, rolled: QueryResult];

const answerRaw = (query: ResolvedQuery, session: Session): Promise<QueryResult> =>
  answerQuery(
    query,
    withToolCost((aggregation) => aggregateRaw(session, aggregation)),
  );

function askPostgres(query: ResolvedQuery): Promise<Answers> {
  return inSnapshot(async (session) => {
    const builtFrom = (await readBuiltFrom(session)) ?? Infinity;
    const coverage = { builtFrom, days: await readDays(session, query.aggregation.range) };
    return [
      await answerRaw(query, session),
      await answerQuery(
        query,
        withToolCost((aggregation) => aggregateAtOnce(session, aggregation, coverage)),
      ),
    ];
  });
}

/** Postgres adds up a copy of the rows. ClickHouse has no snapshots, so it is asked again if they changed meanwhile. */
async function askClickHouse(query: ResolvedQuery): Promise<Answers> {
  const stored = await storedRows();
  const rolled = await rows.snapshot(UNCONFINED, ({ aggregate }) => answerQuery(query, aggregate));
  if (!isDeepStrictEqual(stored, await storedRows())) return askClickHouse(query);
  const copy = sql`WITH traces AS (${rowsSql(stored, TRACE_COLUMN_NAMES)})`;
  return [await answerRaw(query, { ...database, select: (asked) => database.select(sql`${copy} ${asked}`) }), rolled];
}

/** Asks the stored totals and the raw rows of one moment. Gives the number of requests counted. */
export async function expectAgreement(asked: Query): Promise<number> {
  const query = resolveQuery(parse(querySchema, asked), Date.now());
  const [raw, rolled] = await (ARE_ROWS_IN_CLICKHOUSE ? askClickHouse(query) : askPostgres(query));
  return expectSameFigures(asked, rolled, raw);
}

/** Sums must be equal, and percentiles within 1%. Gives the number of requests counted. */
export function expectSameFigures(asked: Query, rolled: QueryResult, raw: QueryResult): number {
  const withinTolerance = rolled.rows.map((row, at) => {
    const settled = { ...row };
    for (const name of asked.metrics) {
      const { formula, unit } = METRICS[name];
      const [exact, found] = [raw.rows[at]?.[name], row[name]];
      if (typeof exact !== "number" || typeof found !== "number") continue;
      // Means of fractional milliseconds depend, in their last digits, on the order of addition.
      const tolerance = formula.distribution ? exact / 100 : unit === "ms" ? 1e-6 : 0;
      if (Math.abs(found - exact) <= tolerance) settled[name] = exact;
    }
    return settled;
  });
  expect(withinTolerance, JSON.stringify(asked)).toEqual(raw.rows);
  return raw.rows.reduce((sum, { requests }) => sum + (requests ?? 0), 0);
}
