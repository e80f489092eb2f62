import { randomUUID } from "node:crypto";
import { inBatchesOf } from "@/lib/base/in-batches";
import { HOUR, LATEST_INSTANT, type TimeRange } from "@/lib/base/time-range";
import { inReadTurn } from "@/lib/db/read-turns";
import { database, inSnapshot, type Session } from "@/lib/db/session";
import { array, epochMs, instant, type Sql, sql, trusted } from "@/lib/db/sql";
import type { Condition } from "@/lib/query/filters";
import type { LongRead } from "../../long-read";
import type { Part, Periods, RunQuestion, RunSource, Scanned, Trace } from "../../runs/source";
import { tracesOf } from "../../sql/runs";
import { readDays, readPendingHours } from "../rollups/days";
import { rangeSql, testSql, tracesSql } from "../sql/dialect";
import { knownInSql, OUTCOME_TIME } from "../sql/outcome-time";
import type { Moment, Moments } from "./moments";
import { countScanned, indexedOf, sliceRows, slicesOf } from "./slices";

/** Rows that an index of ids leads to lie far apart, so each is about this much more work than one of a scan. */
const SCATTERED_WORK = 4;
const USUAL_TRACE_ROWS = 20;

const OUTCOME_MS = epochMs(sql`date_trunc('milliseconds', ${OUTCOME_TIME})`);
/** Leaves the planner indexes and hashes. It takes a slice to have as many traces as rows, and would sort them. */
const PLAN = sql`SELECT set_config('enable_seqscan', 'off', true), set_config('enable_sort', 'off', true)`;

async function readPeriods({ session, builtFrom }: Moment, horizon: number): Promise<Periods | null> {
  if (builtFrom > horizon) return null;
  const kept = { from: horizon, to: LATEST_INSTANT };
  const periods: Periods = new Map();
  for (const [day, { rows, stamps }] of await readDays(session, kept))
    stamps.forEach((stamp, hour) => periods.set(day + hour * HOUR, { rows: rows[hour]!, stamp: String(stamp) }));
  for (const [start, pending] of await readPendingHours(session, kept)) {
    // Until its day is rolled up, an hour has no stamp that could not come again after a restore.
    const { rows, stamp } = periods.get(start) ?? { rows: 0, stamp: randomUUID() };
    periods.set(start, { rows: rows + pending.rows, stamp: `${stamp} ${pending.stamp}` });
  }
  return periods;
}

async function selectColumns(session: Session, columns: string[], query: Sql): Promise<unknown[][]> {
  await session.execute(PLAN);
  const lists = columns.map((name) => `json_agg(${name})::text AS ${name}`);
  const [found] = await session.rows<Record<string, string | null>>(
    sql`SELECT ${trusted(lists.join())} FROM (${query}) found`,
  );
  return columns.map((name) => JSON.parse(found![name] ?? "[]") as unknown[]);
}

function sourceOf(periods: Periods | null, horizon: number, visible: Condition[]): RunSource {
  const isSeen = sql`trace_id IS NOT NULL AND "timestamp" >= ${instant(horizon)} AND ${testSql(visible)}`;
  const scatteredRows = Math.ceil(sliceRows() / SCATTERED_WORK);

  /** The index alone tells whether a trace has more rows than the slice gave. */
  async function scanSlice(slice: TimeRange, question: RunQuestion): Promise<Scanned> {
    const from = question.byOutcome
      ? sql`(${knownInSql(slice)}) traces WHERE`
      : sql`traces WHERE ${rangeSql(slice)} AND`;
    const { query, columns } = tracesSql(sql`${from} ${isSeen}`, question, OUTCOME_MS);
    const probed = sql`SELECT *, (EXISTS (SELECT FROM traces WHERE trace_id = c0 OFFSET c1))::int AS has_more
      FROM (${query} OFFSET 0) piece`;
    const [hasMore, ...found] = await inSnapshot((session) => selectColumns(session, ["has_more", ...columns], probed));
    const pieces = tracesOf(found, question);
    return {
      slice,
      whole: pieces.filter((_, at) => !hasMore![at]),
      unsure: pieces.filter((_, at) => hasMore![at]).map(({ id }) => id),
    };
  }

  /** Traces with too many rows for one statement are read half at a time. */
  async function lookUpSome(long: LongRead, ids: string[], question: RunQuestion): Promise<Trace[]> {
    const rowsSql = (columns: Sql): Sql => sql`unnest(${array(ids, "text")}) wanted,
      LATERAL (SELECT ${columns} FROM traces WHERE trace_id = wanted OFFSET 0) traces`;
    const { query, columns } = tracesSql(sql`${rowsSql(sql`*`)} WHERE ${isSeen}`, question, OUTCOME_MS);
    const found = await long.slice(0, () =>
      inSnapshot(async (session) => {
        await session.execute(PLAN);
        const surplus = await session.rows(sql`SELECT 1 FROM ${rowsSql(sql`1`)} OFFSET ${scatteredRows} LIMIT 1`);
        return surplus.length > 0 && ids.length > 1 ? null : selectColumns(session, columns, query);
      }),
    );
    return found ? tracesOf(found, question) : lookUp(long, ids, question, Math.ceil(ids.length / 2));
  }

  async function lookUp(long: LongRead, ids: string[], question: RunQuestion, atOnce: number): Promise<Trace[]> {
    const found: Trace[][] = [];
    for (const some of inBatchesOf(atOnce, ids)) found.push(await lookUpSome(long, some, question));
    return found.flat();
  }

  async function idsWhere(test: Sql): Promise<string[]> {
    const query = sql`SELECT DISTINCT trace_id FROM (SELECT trace_id FROM traces WHERE ${test} AND ${isSeen} OFFSET 0) seen`;
    const [ids] = await inSnapshot((session) => selectColumns(session, ["trace_id"], query));
    return ids as string[];
  }

  async function* inSlices<Result>(
    long: LongRead,
    { rows, ...part }: Part,
    read: (slice: TimeRange) => Promise<Result>,
  ): AsyncGenerator<Result> {
    if (rows <= sliceRows()) yield await long.slice(rows, () => read(part));
    else yield* slicesOf(long, rows, { range: part, conditions: visible }, sliceRows(), read);
  }

  return {
    name: JSON.stringify(["Postgres", horizon, visible]),
    periodMs: HOUR,
    periods,
    sliceRows: sliceRows(),
    scan: (long, part, question) => inSlices(long, part, (slice) => scanSlice(slice, question)),
    lookUp: (long, ids, question) => lookUp(long, ids, question, scatteredRows / USUAL_TRACE_ROWS),
    async idsIn(long, part) {
      const found: string[][] = [];
      for await (const ids of inSlices(long, part, (slice) => idsWhere(rangeSql(slice)))) found.push(ids);
      return found.flat();
    },
    async fewMatching(from, conditions) {
      const [range, indexed] = [{ from, to: LATEST_INSTANT }, indexedOf([...visible, ...conditions])];
      if (indexed.length === 0) return null;
      const rows = await inReadTurn(() => countScanned(database, [range], indexed, scatteredRows + 1));
      return rows > scatteredRows ? null : idsWhere(sql`${rangeSql(range)} AND ${testSql(indexed)}`);
    },
  };
}

/** Lends `work` the runs. They are read outside the moment, each slice in a transaction of its own. */
export async function readRuns<Result>(
  moments: Moments,
  visible: Condition[],
  work: (source: RunSource) => Promise<Result>,
): Promise<Result> {
  const horizon = await moments.horizon();
  return moments.use(async (moment) => {
    const periods = await readPeriods(moment, horizon);
    await moments.leave();
    return work(sourceOf(periods, horizon, visible));
  });
}
