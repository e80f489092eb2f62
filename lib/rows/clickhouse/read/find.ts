import { onwardFrom, type TimeRange } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { allOf, anyOf, empty, type Sql, sql } from "@/lib/db/sql";
import type { Condition } from "@/lib/query/filters";
import { identityKey, RESEND_MS } from "@/lib/trace/identity";
import type { Lookup, RowColumn, RowWith } from "../../reads";
import type { RowIdentity, RowPlace } from "../../writes";
import { isAfterPlaceSql, isTargetRowSql } from "../table/dialect";
import { isBefore, readEntries, readLedgerFrom } from "../write/ledger";
import { inRangesSql, isInSql, selectRows, type Source, sourceOf } from "./rows";
import type { View } from "./view";

const texts = (values: string[]): Sql[] => [...new Set(values)].map((value) => sql`${value}`);

/** The first test is the one that the index can use. */
export const isAttemptSql = (attempts: RowIdentity[]): Sql =>
  allOf([
    isInSql(sql`id`, texts(attempts.map(({ id }) => id))),
    isInSql(
      sql`(id, retry_count)`,
      attempts.map(({ id, retry_count }) => sql`(${id}, ${retry_count})`),
    ),
  ]);

export const hasLineSql = (lines: string[]): Sql => isInSql(sql`import_line`, texts(lines));

/**
 * Reads the rows of some identities. Ids are in no order, so the search for many reads much of the table, unless they come
 * with the times of their rows. Those that are not at their times are looked for everywhere.
 */
export async function byIdentity<Found>(
  attempts: (RowIdentity | RowPlace)[],
  read: (test: Sql) => Promise<Found[]>,
  identityOf: (found: Found) => RowIdentity,
): Promise<Found[]> {
  const placed = attempts.filter((attempt) => "timestamp" in attempt);
  const times = [...new Set(placed.map(({ timestamp }) => timestamp))];
  const atTimes = placed.length > 0 ? await read(sql`"timestamp" IN ${times} AND ${isAttemptSql(placed)}`) : [];
  const found = new Set(atTimes.map((each) => identityKey(identityOf(each))));
  const missing = attempts.filter((attempt) => !found.has(identityKey(attempt)));
  return missing.length > 0 ? [...atTimes, ...(await read(isAttemptSql(missing)))] : atTimes;
}

/** The times at which the rows could have been stored, if they are resends. */
export function rangesAround(rows: RowPlace[]): TimeRange[] {
  const ranges: TimeRange[] = [];
  for (const time of rows.map(({ timestamp }) => timestamp).sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && last.to >= time - RESEND_MS) last.to = time + RESEND_MS + 1;
    else ranges.push({ from: time - RESEND_MS, to: time + RESEND_MS + 1 });
  }
  return ranges;
}

/** The stored rows that these would meet if they were appended: those in the ledger, and older ones near their times. */
async function isRivalSql(rows: RowPlace[]): Promise<Sql> {
  const entered = [...(await readEntries(database, rows)).values()].flatMap(({ call }) => call ?? []);
  const older = rows.filter(isBefore(await readLedgerFrom(database)));
  const times = entered.map(({ timestamp }) => sql`${timestamp}`);
  const isNear = anyOf([isInSql(sql`"timestamp"`, times), inRangesSql(rangesAround(older))]);
  return allOf([isNear, isAttemptSql([...entered, ...older])]);
}

function matchingSql(lookup: Exclude<Lookup, { attempts: unknown } | { rivalsOf: unknown }>): Sql {
  if ("ids" in lookup) return isInSql(sql`id`, texts(lookup.ids));
  if ("traceIds" in lookup) return isInSql(sql`trace_id`, texts(lookup.traceIds));
  if ("within" in lookup) return inRangesSql([lookup.within]);
  if ("targets" in lookup) return allOf([inRangesSql(lookup.ranges), isTargetRowSql(lookup.targets)]);
  return anyOf([sql`id`, sql`provider_request_id`, sql`trace_id`].map((column) => sql`${column} = ${lookup.anyId}`));
}

/** As ClickHouse orders them: ids by their bytes. */
export const inOrderOfPlace = (a: RowPlace, b: RowPlace): number =>
  a.timestamp - b.timestamp || Buffer.from(a.id).compare(Buffer.from(b.id)) || a.retry_count - b.retry_count;

export async function findRows<Column extends RowColumn>(
  view: View,
  lookup: Lookup<Column>,
  conditions: Condition[],
): Promise<RowWith<Column>[]> {
  const { inOrderFrom, limit, withExpired, columns } = lookup;
  const after = typeof inOrderFrom === "object" ? inOrderFrom : null;
  const since = "ids" in lookup ? lookup.since : undefined;
  const from = Math.max(withExpired ? view.summedBefore : view.horizon, after?.timestamp ?? 0, since ?? 0);
  const source = (test: Sql): Source =>
    sourceOf(view, onwardFrom(from), conditions, after ? allOf([test, isAfterPlaceSql(after)]) : test);
  const order = inOrderFrom ? sql`ORDER BY "timestamp", id, retry_count` : empty;
  const read = (test: Sql): Promise<RowWith<Column>[]> =>
    selectRows(source(test), columns, sql`${order} ${limit === undefined ? empty : sql`LIMIT ${limit}`}`);
  if (!("attempts" in lookup) && !("rivalsOf" in lookup)) return read(matchingSql(lookup));

  const rows =
    "attempts" in lookup
      ? await byIdentity(lookup.attempts, read, (row) => row)
      : [...(await read(await isRivalSql(lookup.rivalsOf))), ...(await read(hasLineSql(lookup.lines)))];
  return (inOrderFrom ? rows.sort(inOrderOfPlace) : rows).slice(0, limit);
}
