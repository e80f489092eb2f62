import { database } from "@/lib/db/session";
import { type Sql, sql, trusted } from "@/lib/db/sql";
import { isCallTime } from "@/lib/query/filters";
import { MEASURES } from "@/lib/query/measures";
import { ROLLUP_DIMENSIONS } from "@/lib/trace/dimensions";
import { columnList } from "../row-transfer";
import type { TraceColumn } from "../trace-columns";

const SUMMED = Object.values(MEASURES).flatMap(({ sum }) => (!sum || isCallTime(sum) ? [] : sum));
const ONLY_TESTED: TraceColumn[] = [
  "retry_count",
  "reported_cost_usd",
  "unpriced_items",
  "superseded",
  "was_throttled",
];

/** What the rollups need of a row. */
export const PENDING_COLUMNS: Sql = columnList([
  ...new Set<TraceColumn>(["timestamp", ...ROLLUP_DIMENSIONS, ...SUMMED, ...ONLY_TESTED]),
]);

/** Queues rows of `source` to be added to the rollups, or taken from them. It belongs in the transaction that changes them. */
export function enqueueSql(source: Sql, sign: 1 | -1): Sql {
  return sql`INSERT INTO pending (sign, ${PENDING_COLUMNS}) SELECT ${trusted(String(sign))}, ${PENDING_COLUMNS} FROM ${source}`;
}

/** About how many rows wait to be rolled up. Gaps in the sequence make it an upper bound, and it needs no scan. */
export const BACKLOG_SQL: Sql = sql`(SELECT coalesce(max(seq) - min(seq) + 1, 0)::float8 FROM pending)`;

export async function countPending(): Promise<number> {
  const [found] = await database.rows<{ count: number }>(sql`SELECT ${BACKLOG_SQL} AS count`);
  return found?.count ?? 0;
}

/** The place in the queue of its oldest row, which stays the same for as long as nobody rolls up. */
export async function oldestPending(): Promise<number | null> {
  const [found] = await database.rows<{ seq: number | null }>(sql`SELECT min(seq)::float8 AS seq FROM pending`);
  return found?.seq ?? null;
}
