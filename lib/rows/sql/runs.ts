import { empty, list, type Sql, sql, trusted } from "@/lib/db/sql";
import type { RunFigure } from "@/lib/query/formula";
import { elapsedMs } from "@/lib/query/runs";
import type { DimensionValue } from "@/lib/trace/dimensions";
import type { RunQuestion, Trace } from "../runs/source";
import { conditionsIn } from "./conditions";
import type { Dialect } from "./dialect";

export interface RunCompiler {
  /**
   * Adds up by trace the rows that `from` gives, into columns named `c0`, `c1` and so on. The first two are the trace id and
   * the number of rows. `outcomeMs` is when a row's outcome was known.
   */
  tracesSql(from: Sql, question: RunQuestion, outcomeMs: Sql): { query: Sql; columns: string[] };
}

const asksOfFirstCall = ({ conditions, groupBy }: RunQuestion): boolean => conditions.length + groupBy.length > 0;

/** Reads the columns of `tracesSql`. */
export function tracesOf(columns: unknown[][], question: RunQuestion): Trace[] {
  const [ids, rows, firsts, lasts, calls, ...rest] = columns as [
    string[],
    number[],
    number[],
    number[],
    unknown[],
    ...(number | null)[][],
  ];
  const { figures, byOutcome } = question;
  const times = byOutcome ? rest[figures.length]! : firsts;
  const groupOf = asksOfFirstCall(question)
    ? (call: unknown) => (Array.isArray(call) && call[0] ? (call.slice(1) as DimensionValue[]) : null)
    : (attempts: unknown) => (attempts ? [] : null);
  return ids.map((id, row) => ({
    id,
    rows: rows[row]!,
    first: firsts[row]!,
    last: lasts[row]!,
    at: times[row]!,
    figures: figures.map((figure, at) => {
      const value = rest[at]![row] ?? null;
      return figure === "run_duration_ms" && value !== null ? elapsedMs(firsts[row]!, value) : value;
    }),
    group: groupOf(calls[row]),
  }));
}

export function runsIn(dialect: Dialect): RunCompiler {
  const { fieldSql, testSql } = conditionsIn(dialect);
  const figuresSql: Record<RunFigure, Sql> = {
    // A step's cost repeats those below it.
    run_cost_usd: sql`sum(cost_nanos) FILTER (WHERE kind <> 'step')`,
    run_turns: sql`count(DISTINCT id) FILTER (WHERE kind = 'llm')`,
    // Its end, from which `tracesOf` takes its start.
    run_duration_ms: sql`CASE WHEN count(duration_ms) > 0 THEN max(${dialect.epochMs(sql`"timestamp"`)} + coalesce(duration_ms, 0)) END`,
  };

  function tracesSql(from: Sql, question: RunQuestion, outcomeMs: Sql): { query: Sql; columns: string[] } {
    const { conditions, groupBy, figures, byOutcome } = question;
    const facts = [testSql(conditions), ...groupBy.map(fieldSql)];
    const names = facts.map((_, at) => trusted(`fact${at}`));
    // Finding the first call takes a sort, so it is left out where any model call will do.
    const [ofRow, call] = asksOfFirstCall(question)
      ? [
          sql`, ${list(facts.map((fact, at) => sql`${fact} AS ${names[at]!}`))},
            first_value(id) OVER (PARTITION BY trace_id ORDER BY kind <> 'llm', "timestamp", id) AS first_id`,
          dialect.valuesAtMost(names, sql`retry_count`, sql`kind = 'llm' AND id = first_id`),
        ]
      : [empty, sql`count(*) FILTER (WHERE kind = 'llm')`];
    const selected = [
      sql`trace_id`,
      sql`count(*)`,
      dialect.epochMs(sql`min("timestamp")`),
      dialect.epochMs(sql`max("timestamp")`),
      call,
      ...figures.map((figure) => figuresSql[figure]),
      ...(byOutcome ? [sql`max(outcome_ms)`] : []),
    ];
    const columns = selected.map((_, at) => `c${at}`);
    const query = sql`
      SELECT ${list(selected.map((column, at) => sql`${column} AS ${trusted(columns[at]!)}`))} FROM (
        SELECT trace_id, id, retry_count, kind, "timestamp", duration_ms, cost_nanos ${ofRow}
          ${byOutcome ? sql`, ${outcomeMs} AS outcome_ms` : empty}
        FROM ${from} OFFSET 0
      ) AS traced GROUP BY trace_id`;
    return { query, columns };
  }

  return { tracesSql };
}
