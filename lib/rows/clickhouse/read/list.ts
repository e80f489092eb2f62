import { inBatchesOf } from "@/lib/base/in-batches";
import { sql } from "@/lib/db/sql";
import type { Position } from "@/lib/query/cursor";
import { identityKey } from "@/lib/trace/identity";
import type { Page, PageRequest, RowColumn, RowWith } from "../../reads";
import { selectColumns } from "../connection/client";
import { followsSql, orderSql, sortedSql } from "../table/dialect";
import { isAttemptSql } from "./find";
import { liveSql, selectRows, type Source, sourceOf } from "./rows";
import type { View } from "./view";

/** No index has the order of a number, so each pass reads the whole range. This many pages' places are taken from one. */
const PAGES_PER_PASS = 100;

type Placed = Position & { timestamp: number };

function unread(view: View, { range, conditions, sort, after }: PageRequest): Source {
  const at = sort.field === "timestamp" ? (after?.value ?? null) : null;
  const { from, to } = range;
  const left =
    at === null ? range : sort.descending ? { from, to: Math.min(to, at + 1) } : { from: Math.max(from, at), to };
  return sourceOf(view, left, conditions, after && followsSql(sort, after));
}

/** Only the sorted column and the identity are read of the rows that are passed over. */
async function firstPlaces(view: View, request: PageRequest, limit: number): Promise<Placed[]> {
  const { sort } = request;
  const [values, ids, retries, times] = await selectColumns<[(number | null)[], string[], number[], number[]]>(sql`
    SELECT ${sortedSql(sort)} + 0, id, retry_count, "timestamp" FROM ${liveSql(unread(view, request))}
    ORDER BY ${orderSql(sort)} LIMIT ${limit}`);
  return ids.map((id, at) => ({ value: values[at]!, id, retryCount: retries[at]!, timestamp: times[at]! }));
}

/** A row that has been removed, or has ceased to match, since its place was read is left out. */
async function rowsAt<Column extends RowColumn>(
  view: View,
  { range, conditions, columns }: PageRequest<Column>,
  places: Placed[],
): Promise<RowWith<Column>[]> {
  if (places.length === 0) return [];
  const attempts = places.map(({ id, retryCount, timestamp }) => ({ id, retry_count: retryCount, timestamp }));
  const test = sql`"timestamp" IN ${places.map(({ timestamp }) => timestamp)} AND ${isAttemptSql(attempts)}`;
  const keyOf = (row: (typeof attempts)[number]): string => `${row.timestamp} ${identityKey(row)}`;
  const found = await selectRows(sourceOf(view, range, conditions, test), columns);
  const rows = new Map(found.map((row) => [keyOf(row), row]));
  return attempts.flatMap((attempt) => rows.get(keyOf(attempt)) ?? []);
}

export async function findPage<Column extends RowColumn>(
  view: View,
  request: PageRequest<Column>,
): Promise<Page<Column>> {
  const { limit } = request;
  // One more than the page holds tells whether another page follows.
  const places = await firstPlaces(view, request, limit + 1);
  const rows = await rowsAt(view, request, places.slice(0, limit));
  if (places.length <= limit) return { rows, next: null };
  const { value, id, retryCount } = places[limit - 1]!;
  return { rows, next: { value, id, retryCount } };
}

export async function* everyPage<Column extends RowColumn>(
  view: View,
  request: PageRequest<Column>,
): AsyncGenerator<RowWith<Column>[]> {
  const limit = request.limit * (request.sort.field === "timestamp" ? 1 : PAGES_PER_PASS);
  let { after } = request;
  do {
    const places = await firstPlaces(view, { ...request, after }, limit);
    for (const page of inBatchesOf(request.limit, places)) yield await rowsAt(view, request, page);
    after = places[limit - 1];
  } while (after);
}
