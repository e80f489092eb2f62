import type { TimeRange } from "@/lib/base/time-range";
import { inReadTurn } from "@/lib/db/read-turns";
import { database } from "@/lib/db/session";
import { empty, sql } from "@/lib/db/sql";
import type { Selection } from "@/lib/query/aggregation";
import { busyRanges, conditionsWithTotals } from "../../busy-ranges";
import { UNCONFINED } from "../../confinement";
import { LongRead } from "../../long-read";
import type { Page, PageRequest, RowColumn, RowWith } from "../../reads";
import { joinRanges } from "../rollups/plan";
import { followsSql, orderSql, selectionSql, testSql } from "../sql/dialect";
import { selectChosen } from "./chosen-columns";
import { extentOf } from "./extent";
import { countScanned, inOrderOfTime, sliceAtEnd, sliceRows } from "./slices";
import { readSnapshot } from "./snapshot";
import { isCommon, isInIndexOrder } from "./steps";

/** Most pages are filled from the first few rows, so the first slice is this much of the others. */
const FIRST_SLICE_SHARE = 0.1;
const MOST_RANGES = 200;

const lengthOf = ({ from, to }: TimeRange): number => Math.max(0, to - from);
const common = (a: TimeRange, b: TimeRange): TimeRange => ({
  from: Math.max(a.from, b.from),
  to: Math.min(a.to, b.to),
});

/** The range must end at the cursor's time. */
function listRows<Column extends RowColumn>(request: PageRequest<Column>): Promise<RowWith<Column>[]> {
  const { sort, after, limit, columns } = request;
  return selectChosen(
    sql`SELECT * FROM traces WHERE ${selectionSql(request)} ${after ? sql`AND ${followsSql(sort, after)}` : empty}
      ORDER BY ${orderSql(sort)} LIMIT ${limit}`,
    columns,
  );
}

/** Runs of time that can hold a match, in order, as far as the stored totals can tell. */
function rangesWithMatches({ range, conditions }: Selection): Promise<TimeRange[]> {
  return readSnapshot(UNCONFINED, async (snapshot) => {
    // With many tenants no totals are kept of each, and counting a tenant's rows takes as long as searching them.
    const others = conditions.filter(({ field }) => field !== "tenant");
    const totalled = conditionsWithTotals(snapshot, others);
    if (totalled.every(isCommon)) return [range];
    return joinRanges(await busyRanges(snapshot, { range, conditions: totalled }, MOST_RANGES));
  });
}

/** Goes through the range slice by slice, until it has `limit` rows or the range ends. */
async function search<Column extends RowColumn>(request: PageRequest<Column>): Promise<RowWith<Column>[]> {
  const { conditions, sort, limit } = request;
  const indexed = inOrderOfTime(conditions);
  const rows: RowWith<Column>[] = [];
  const { first, last } = await extentOf(indexed.filter(({ field }) => field === "tenant"));
  let left = common(request.range, { from: first ?? Infinity, to: (last ?? 0) + 1 });
  let runs: TimeRange[] | undefined;
  let long: LongRead | undefined;
  const inTurn = <Result>(size: number, read: () => Promise<Result>): Promise<Result> =>
    long ? long.slice(size, () => inReadTurn(read)) : inReadTurn(read);

  for (;;) {
    const ahead = (runs ?? [left]).map((run) => common(run, left)).filter((run) => lengthOf(run) > 0);
    const run = ahead.at(sort.descending ? -1 : 0);
    if (!run) return rows;
    const size = Math.ceil(sliceRows() * (long ? 1 : FIRST_SLICE_SHARE));
    const slice = await inTurn(0, () => sliceAtEnd(database, run, testSql(indexed), size, sort.descending));
    const rest = sort.descending ? { from: left.from, to: slice.from } : { from: slice.to, to: left.to };
    const found = await inTurn(lengthOf(left) - lengthOf(rest), () =>
      listRows({ ...request, range: slice, limit: limit - rows.length }),
    );
    rows.push(...found);
    left = rest;
    if (rows.length === limit || lengthOf(left) === 0) return rows;
    if (found.length === 0) runs ??= await rangesWithMatches({ range: left, conditions });
    long ??= new LongRead(lengthOf(left));
  }
}

/** A page in order of time. */
export async function findPageByTime<Column extends RowColumn>(request: PageRequest<Column>): Promise<Page<Column>> {
  const { conditions, sort, limit, after } = request;
  const at = after?.value ?? null;
  const unread = at === null ? request.range : sort.descending ? { from: 0, to: at + 1 } : { from: at, to: Infinity };
  // One more row than the page holds tells whether another page follows.
  const asked = { ...request, range: common(request.range, unread), limit: limit + 1 };
  const fewRows = Math.ceil(sliceRows() * FIRST_SLICE_SHARE);
  const atOnce = await inReadTurn(async () =>
    isInIndexOrder(conditions) || (await countScanned(database, [asked.range], conditions, fewRows + 1)) <= fewRows
      ? listRows(asked)
      : null,
  );
  const rows = atOnce ?? (await search(asked));
  if (rows.length <= limit) return { rows, next: null };
  const last = rows[limit - 1]!;
  return { rows: rows.slice(0, limit), next: { value: last.timestamp, id: last.id, retryCount: last.retry_count } };
}
