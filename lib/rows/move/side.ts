import type { TimeRange } from "@/lib/base/time-range";
import type { Session } from "@/lib/db/session";
import { allOf, type Sql, sql, trusted } from "@/lib/db/sql";
import type { StoredRow } from "@/lib/trace/row";
import type { RowPlace } from "../writes";

/** Some rows, in order of time and identity: those in a range, after a place in it, and with `times` only those at these. */
export interface Stretch extends TimeRange {
  after?: RowPlace;
  times?: number[];
}

export interface Held {
  row: StoredRow;
  /** In ClickHouse. */
  version?: number;
}

/** Runs `work` in a transaction that may write to either store, unless another command has taken the move over. */
export type Commit = <Result>(work: (session: Session) => Promise<Result>) => Promise<Result>;

/** A store as a move sees it: with the rows that have expired and are yet to become sums, and with no fences. */
export interface Side {
  name: string;
  /** The table whose changes are logged, with the kinds of statement and the rows of each. */
  logged: { table: string; events: [statement: string, rows: "OLD" | "NEW"][] };
  /** Roughly. */
  count(): Promise<number>;
  read(stretch: Stretch, limit: number): Promise<Held[]>;
  replace(session: Session, removed: Held[], added: StoredRow[]): Promise<void>;
  /** Works off its queue, as the jobs of a server do for the rows' home. With `isLast`, all of it. */
  keepUp(isLast: boolean): Promise<void>;
  /** By the start of each slot that has rows. */
  totals(ranges: TimeRange[]): Promise<Map<number, string>>;
  empty(commit: Commit): Promise<void>;
  /** Comes after `empty`, before any row. */
  prepare(): Promise<void>;
}

export function stretchSql(
  stretch: Stretch,
  dialect: { rangeSql(range: TimeRange): Sql; isAfterPlaceSql(place: RowPlace): Sql; isAtSql(times: number[]): Sql },
): Sql {
  const { from, to, after, times } = stretch;
  return allOf([
    dialect.rangeSql({ from: after?.timestamp ?? from, to }),
    after ? dialect.isAfterPlaceSql(after) : sql`true`,
    times ? dialect.isAtSql(times) : sql`true`,
  ]);
}

export const IN_ORDER: Sql = trusted(`ORDER BY "timestamp", id, retry_count`);
