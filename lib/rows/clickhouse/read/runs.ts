import { inBatchesOf } from "@/lib/base/in-batches";
import { DAY, onwardFrom, type TimeRange } from "@/lib/base/time-range";
import { type Sql, sql } from "@/lib/db/sql";
import type { Condition } from "@/lib/query/filters";
import type { LongRead } from "../../long-read";
import type { Part, RunQuestion, RunSource, Scanned, Trace } from "../../runs/source";
import { tracesOf } from "../../sql/runs";
import { selectColumns } from "../connection/client";
import { rangeSql, testSql, tracesSql } from "../table/dialect";
import { isKnownInSql, OUTCOME_TIME } from "./outcome-time";
import { liveSql, sourceOf } from "./rows";
import { SCAN_ROWS } from "./runs-of-days";
import { requireWhole, type View } from "./view";

/** Grouping by trace is this much more work for a row than a plain scan. */
const TRACED_WORK = 16;
const IDS_AT_ONCE = 20_000;
/** Testing the bloom filters for more ids than this costs more than reading the column. */
const SETTINGS = { use_index_for_in_with_subqueries_max_values: "1000" };

export function runSource(view: View, visible: Condition[]): RunSource {
  const kept = onwardFrom(view.horizon);
  // A run's rows may lie in any day.
  requireWhole(view, kept);
  const seen = sourceOf(view, kept, visible, sql`trace_id IS NOT NULL`);
  const sliceRows = Math.ceil(SCAN_ROWS.most / TRACED_WORK);

  /** Rows that were taken away may add ids, which then lead to nothing. */
  const idsSql = (test: Sql): Sql =>
    sql`SELECT DISTINCT trace_id FROM ${view.table.all} WHERE ${seen.where} AND ${test}`;

  async function readWhole(isWanted: Sql, question: RunQuestion): Promise<Trace[]> {
    const { query } = tracesSql(sql`${liveSql(seen)} AND ${isWanted}`, question, OUTCOME_TIME);
    return tracesOf(await selectColumns(query, SETTINGS), question);
  }

  /** Halves a range until each slice has few enough rows. */
  async function* scan(
    long: LongRead,
    { from, to, rows }: Part,
    question: RunQuestion,
    size = rows,
  ): AsyncGenerator<Scanned> {
    const slice: TimeRange = { from, to };
    const isIn = question.byOutcome ? isKnownInSql(slice) : rangeSql(slice);
    if (rows > sliceRows && to - from > 1) {
      const [[count], [first], [last]] = await selectColumns<[number[], number[], number[]]>(
        sql`SELECT count(), min("timestamp"), max("timestamp") FROM ${view.table.all} WHERE ${seen.where} AND ${rangeSql(slice)}`,
      );
      if (count! > sliceRows && first! < last!) {
        const middle = Math.ceil((first! + last!) / 2);
        yield* scan(long, { from: middle, to, rows: count! }, question, size / 2);
        return yield* scan(long, { from, to: middle, rows: count! }, question, size / 2);
      }
    }
    const whole = await long.slice(size, () => readWhole(sql`trace_id GLOBAL IN (${idsSql(isIn)})`, question));
    yield { slice, whole, unsure: [] };
  }

  return {
    name: JSON.stringify(["ClickHouse", view.horizon, visible]),
    periodMs: DAY,
    periods: new Map(view.days.map(({ from, rows, stamp }) => [from, { rows, stamp }])),
    sliceRows,
    scan,
    async lookUp(long, ids, question) {
      const found: Trace[][] = [];
      for (const some of inBatchesOf(IDS_AT_ONCE, ids))
        found.push(await long.slice(0, () => readWhole(sql`trace_id IN ${some}`, question)));
      return found.flat();
    },
    idsIn: async (long, part) => (await long.slice(0, () => selectColumns<[string[]]>(idsSql(rangeSql(part)))))[0],
    async fewMatching(from, conditions) {
      if (conditions.length === 0) return null;
      const most = Math.min(IDS_AT_ONCE, Math.floor(sliceRows / TRACED_WORK));
      const matching = idsSql(sql`"timestamp" >= ${from} AND ${testSql(conditions)}`);
      const [ids] = await selectColumns<[string[]]>(sql`${matching} LIMIT ${most + 1}`);
      return ids.length > most ? null : ids;
    },
  };
}
