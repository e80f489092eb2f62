import { DAY } from "@/lib/base/time-range";
import { type Sql, sql } from "@/lib/db/sql";
import { withCallNotes } from "@/lib/trace/call-notes";
import { type CallField, differenceFrom, identityKey } from "@/lib/trace/identity";
import type { StoredRow } from "@/lib/trace/row";
import type { Expired, RowIdentity, WriteOutcome } from "../../writes";
import { horizonAfterSql } from "../retention/horizon";
import { holdsVersionSql, stalePrices } from "./fences";

export type Call = RowIdentity & Pick<StoredRow, CallField>;

/** The one row of `book`. */
export interface Fenced {
  is_current: boolean;
  horizon: number | null;
}

/** The horizon is at least a day old, so younger rows need no look at it. Half of that is left for clocks that differ. */
const SURELY_KEPT_MS = DAY / 2;

/** The horizon if any of the rows lies before it, else null. */
function passedHorizonSql(rows: StoredRow[]): Sql {
  const oldest = rows.reduce((least, { timestamp }) => Math.min(least, timestamp), Infinity);
  return oldest > Date.now() - SURELY_KEPT_MS ? sql`NULL::float8` : horizonAfterSql(oldest);
}

/** Selects as `book` whether the fences let these rows in, for the statement that inserts them. */
export const bookSql = (rows: StoredRow[], priceVersion: number): Sql =>
  sql`book AS MATERIALIZED (SELECT ${holdsVersionSql(priceVersion)} AS is_current, ${passedHorizonSql(rows)} AS horizon)`;

export const IS_LET_IN_SQL: Sql = sql`(SELECT is_current AND horizon IS NULL FROM book)`;

/** Throws if the prices have changed, and gives the horizon if that kept the rows out. */
export function refusalBy(book: Fenced | undefined): Expired | null {
  if (!book?.is_current) throw stalePrices();
  return book.horizon === null ? null : { horizon: book.horizon };
}

/**
 * Commits the rows that are new. The first write of an identity wins, and within the list the lowest index.
 * `insertNew` takes rows of distinct identities, and returns those whose identity was taken. If any has expired, it inserts none.
 */
export async function insertFirsts(
  rows: StoredRow[],
  insertNew: (firsts: StoredRow[]) => Promise<StoredRow[] | Expired>,
  storedCalls: (taken: StoredRow[]) => Promise<Call[]>,
): Promise<WriteOutcome[]> {
  if (rows.length === 0) return [];
  const firsts = new Map<string, StoredRow>();
  for (const row of rows) if (!firsts.has(identityKey(row))) firsts.set(identityKey(row), row);

  const taken = await insertNew(withCallNotes([...firsts.values()]));
  if ("horizon" in taken) {
    const isKept = ({ timestamp }: StoredRow): boolean => timestamp >= taken.horizon;
    const outcomes = await insertFirsts(rows.filter(isKept), insertNew, storedCalls);
    let next = 0;
    return rows.map((row) => (isKept(row) ? outcomes[next++]! : taken));
  }
  const winners = new Map<string, Call>(firsts);
  // A copy stands in for a row that was removed between the two statements: it was stored, so this is a resend.
  for (const row of taken) winners.set(identityKey(row), { ...row });
  if (taken.length > 0) for (const call of await storedCalls(taken)) winners.set(identityKey(call), call);

  return rows.map((row) => {
    const winner = winners.get(identityKey(row))!;
    if (winner === row) return "inserted";
    const differsIn = differenceFrom(winner, row);
    return differsIn ? { differsIn } : "duplicate";
  });
}
