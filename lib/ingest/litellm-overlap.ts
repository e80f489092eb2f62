import { groupBy } from "@/lib/base/group-by";
import { DAY } from "@/lib/base/time-range";
import { type RowBatch, rows as store, type RowWith, UNCONFINED, type WriteOutcome } from "@/lib/rows";
import type { StoredRow } from "@/lib/trace/row";
import { SPEND_LOG_SOURCE } from "./sources/exports/litellm";
import { isSpendId } from "./sources/litellm/spend-id";

/** A trace may be a long session, so only so many of its rows are searched for each row of the log. */
const TRACE_ROWS_PER_ROW = 20;
const LEAST_TRACE_ROWS = 5000;
/** The table rounds a time to the millisecond, and a payload's is cut. */
const ROUNDING_MS = 1;
const CACHE_HIT_TIME = /(?<=_cache_hit)[\d.]+$/;
const COLUMNS = ["metadata"] as const;

type Logged = RowWith<(typeof COLUMNS)[number]>;

const isFromSpendLog = ({ metadata }: Logged): boolean => metadata?.source === SPEND_LOG_SOURCE;
const isFromLogger = (row: Logged): boolean => row.metadata?.call_type !== undefined && !isFromSpendLog(row);

/** A success that followed failures is stored under its request's id. The logger and the table each stamp a cache hit's. */
const keysOf = ({ id, metadata }: Logged): string[] =>
  [id, metadata?.litellm_id ?? id].map((each) => String(each).replace(CACHE_HIT_TIME, ""));

function isSameRequest(row: StoredRow, logged: Logged): boolean {
  const apart = Math.abs(row.timestamp - logged.timestamp);
  return CACHE_HIT_TIME.test(row.id) ? apart <= ROUNDING_MS : apart <= DAY || isSpendId(row.id);
}

/**
 * Those rows of a spend log whose calls LiteLLM's logger has sent already. Identities alone would miss them: the logger
 * sends every attempt, with finer times and under its own service, and the table keeps only the last.
 */
export async function alreadyLogged(rows: StoredRow[]): Promise<Set<StoredRow>> {
  const spent = rows.filter(isFromSpendLog);
  if (spent.length === 0) return new Set();
  const earliest = spent.reduce((oldest, { timestamp }) => Math.min(oldest, timestamp), Infinity);
  const ids = spent.flatMap(({ id, metadata }) => [id, String(metadata?.litellm_call_id ?? id)]);
  const traceIds = [...new Set(spent.flatMap(({ trace_id }) => trace_id ?? []))];
  const found = [
    ...(await store.find(UNCONFINED, { ids: [...new Set(ids)], since: earliest - DAY, columns: COLUMNS })),
    ...(traceIds.length === 0
      ? []
      : await store.find(UNCONFINED, {
          traceIds,
          inOrderFrom: { timestamp: earliest - ROUNDING_MS, id: "", retry_count: 0 },
          limit: Math.max(LEAST_TRACE_ROWS, spent.length * TRACE_ROWS_PER_ROW),
          columns: COLUMNS,
        })),
  ];
  const keyed = found.filter(isFromLogger).flatMap((logged) => keysOf(logged).map((key) => ({ key, logged })));
  const byKey = groupBy(keyed, ({ key }) => [key]);
  const loggedAs = (row: StoredRow): typeof keyed => byKey.get(JSON.stringify([keysOf(row)[0]])) ?? [];
  return new Set(spent.filter((row) => loggedAs(row).some(({ logged }) => isSameRequest(row, logged))));
}

type Commit = (batch: RowBatch) => Promise<WriteOutcome[]>;

/** A commit that counts those rows as duplicates. */
export const unlessLogged =
  (commit: Commit): Commit =>
  async (batch) => {
    const logged = await alreadyLogged(batch.rows);
    if (logged.size === 0) return commit(batch);
    const outcomes = await commit({ ...batch, rows: batch.rows.filter((row) => !logged.has(row)) });
    let next = 0;
    return batch.rows.map((row) => (logged.has(row) ? "duplicate" : outcomes[next++]!));
  };
