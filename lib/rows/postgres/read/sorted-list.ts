import { inBatchesOf } from "@/lib/base/in-batches";
import { inReadTurn } from "@/lib/db/read-turns";
import { database } from "@/lib/db/session";
import { empty, sql } from "@/lib/db/sql";
import type { Position } from "@/lib/query/cursor";
import type { Page, PageRequest, RowColumn, RowWith } from "../../reads";
import { followsSql, orderSql, selectionSql, sortedSql } from "../sql/dialect";
import { findRows } from "./find";
import { inSlices } from "./slices";

/** No index has the order, so each pass reads the whole range. This many pages' keys are taken from one. */
const PAGES_PER_PASS = 100;

/** By code point, as the column's collation has it. `<` goes by code unit, which puts emoji too early. */
function compareIds(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

function orderOf(descending: boolean): (a: Position, b: Position) => number {
  const sign = descending ? -1 : 1;
  return (a, b) =>
    Number(a.value === null) - Number(b.value === null) ||
    sign * ((a.value ?? 0) - (b.value ?? 0) || compareIds(a.id, b.id) || a.retryCount - b.retryCount);
}

/** The first `limit` positions past the cursor. Once it holds that many, a slice gives only those that beat the last. */
async function firstPositions({ range, conditions, sort, after, limit }: PageRequest): Promise<Position[]> {
  let best: Position[] = [];
  const slices = inSlices({ range, conditions }, (slice) => {
    const worst = best[limit - 1];
    return database.select<Position>(sql`
      SELECT ${sortedSql(sort)} AS value, id, retry_count AS "retryCount" FROM traces
      WHERE ${selectionSql({ range: slice, conditions })}
        ${worst ? sql`AND NOT ${followsSql(sort, worst)}` : empty}
        ${after ? sql`AND ${followsSql(sort, after)}` : empty}
      ORDER BY ${orderSql(sort)} LIMIT ${limit}`);
  });
  // Sorting two runs that are each in order only merges them.
  for await (const found of slices)
    if (found.length > 0) best = best.concat(found).sort(orderOf(sort.descending)).slice(0, limit);
  return best;
}

/** A row that has been removed, or has ceased to match, since its position was read is left out. */
async function rowsAt<Column extends RowColumn>(
  positions: Position[],
  { conditions, columns }: PageRequest<Column>,
): Promise<RowWith<Column>[]> {
  if (positions.length === 0) return [];
  const attempts = positions.map(({ id, retryCount }) => ({ id, retry_count: retryCount }));
  const found = await inReadTurn(() => findRows({ attempts, columns }, conditions));
  const places = new Map(positions.map(({ id, retryCount }, at) => [`${retryCount} ${id}`, at]));
  return found
    .map((row) => ({ row, at: places.get(`${row.retry_count} ${row.id}`)! }))
    .sort((a, b) => a.at - b.at)
    .map(({ row }) => row);
}

/** A page in order of a number. */
export async function findSortedPage<Column extends RowColumn>(request: PageRequest<Column>): Promise<Page<Column>> {
  const { limit } = request;
  const positions = await firstPositions({ ...request, limit: limit + 1 });
  const rows = await rowsAt(positions.slice(0, limit), request);
  return { rows, next: positions.length > limit ? positions[limit - 1]! : null };
}

/** All the pages in order of a number. */
export async function* everySortedPage<Column extends RowColumn>(
  request: PageRequest<Column>,
): AsyncGenerator<RowWith<Column>[]> {
  const limit = request.limit * PAGES_PER_PASS;
  let { after } = request;
  do {
    const positions = await firstPositions({ ...request, after, limit });
    for (const page of inBatchesOf(request.limit, positions)) yield await rowsAt(page, request);
    after = positions[limit - 1];
  } while (after);
}
