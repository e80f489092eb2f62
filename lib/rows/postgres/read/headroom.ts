import { groupBy } from "@/lib/base/group-by";
import type { TimeRange } from "@/lib/base/time-range";
import { inReadTurn } from "@/lib/db/read-turns";
import { database } from "@/lib/db/session";
import { array, epochMs, list, type Sql, sql } from "@/lib/db/sql";
import { refuseTooManyTotals, type Selection } from "@/lib/query/aggregation";
import { HEADER_COUNT, LIMIT_SPELLINGS } from "../../limit-spellings";
import type { HeaderReadings, HeadroomReading } from "../../reads";
import { selectionSql } from "../sql/dialect";
import { inSlices, sliceRows } from "./slices";

/** Reading a row's headers takes about this many times as long as adding it up. */
const WORK_PER_ROW = 10;

function countIn(text: Sql): Sql {
  const first = sql`split_part(split_part(${text}, ',', 1), ';', 1)`;
  return sql`CASE WHEN ${first} ~ ${HEADER_COUNT}::text THEN ${first}::float8 END`;
}

/** Arrays compare from the left, so their least or greatest is a whole reading. A share of 2 stands for none. */
type Packed = [share: number, remaining: number, limit: number | null, time: number, request: number, retry: number];

interface Slice extends Omit<HeaderReadings, "slices" | "lowest" | "latest"> {
  slice: number;
  readings: number;
  lowest: Packed;
  latest: [time: number, ...Packed];
}

/** What the rows of `part` say of each of the range's slices. */
function readPart({ range, conditions }: Selection, slices: number, part: TimeRange): Promise<Slice[]> {
  const limits = LIMIT_SPELLINGS.map(
    ([from, to]) => sql`headers ->> nullif(replace(header, ${from}::text, ${to}::text), header)`,
  );
  const reading = sql`CASE WHEN bound IS NULL THEN 2 ELSE least(1, remaining / bound) END, remaining, bound, instant, request, retry_count`;
  return database.select<Slice>(
    sql`SELECT provider, provider_account, model, header, count(*) AS readings,
        floor((instant - ${String(range.from)}::float8) * ${slices}::int / ${String(range.to - range.from)}::float8) AS slice,
        min(ARRAY[${reading}]) AS lowest, max(ARRAY[instant, ${reading}]) AS latest
      FROM (
        SELECT provider, provider_account, model, header, retry_count, hashtext(id) AS request,
          ${epochMs(sql`"timestamp"`)}::float8 AS instant,
          ${countIn(sql`(headers ->> header)`)} AS remaining, ${countIn(sql`coalesce(${list(limits)})`)} AS bound
        FROM traces, jsonb_object_keys(headers) header
        WHERE ${selectionSql({ range: part, conditions })} AND headers IS NOT NULL AND header LIKE '%remaining%' OFFSET 0
      ) said
      WHERE remaining IS NOT NULL AND bound IS DISTINCT FROM 0
      GROUP BY provider, provider_account, model, header, slice`,
  );
}

/** As Postgres compares arrays. A limit is null only beside a share of 2, so null is never set against a number. */
function compare(a: (number | null)[], b: (number | null)[]): number {
  const at = a.findIndex((value, place) => value !== b[place]);
  return at < 0 ? 0 : a[at]! - b[at]!;
}

async function readSlices(selection: Selection, slices: number): Promise<Slice[]> {
  const merged = new Map<string, Slice>();
  const parts = inSlices(selection, (part) => readPart(selection, slices, part), Math.ceil(sliceRows() / WORK_PER_ROW));
  for await (const found of parts) {
    for (const each of found) {
      const key = JSON.stringify([each.provider, each.provider_account, each.model, each.header, each.slice]);
      const held = merged.get(key);
      if (!held) merged.set(key, each);
      else {
        held.readings += each.readings;
        if (compare(each.lowest, held.lowest) < 0) held.lowest = each.lowest;
        if (compare(each.latest, held.latest) > 0) held.latest = each.latest;
      }
    }
    refuseTooManyTotals(merged.size, {});
  }
  return [...merged.values()];
}

/** Finds each reading's id again from its hash. Undefined if the row has been removed since. */
async function unpack(packed: Packed[], selection: Selection): Promise<(HeadroomReading | undefined)[]> {
  const field = (at: 3 | 4 | 5): number[] => packed.map((reading) => reading[at]);
  const found = await database.select<{ place: number; id: string }>(
    sql`SELECT place, id
      FROM unnest(${array(field(3), "timestamptz")}, ${array(field(4), "int4")}, ${array(field(5), "int4")})
        WITH ORDINALITY wanted(instant, request, attempt, place),
      LATERAL (
        SELECT id FROM traces WHERE "timestamp" = wanted.instant AND hashtext(id) = wanted.request
          AND retry_count = wanted.attempt AND ${selectionSql(selection)} LIMIT 1
      ) call`,
  );
  const ids = new Map(found.map(({ place, id }) => [place - 1, id]));
  return packed.map(([share, remaining, limit, time, , retry_count], at) => {
    const id = ids.get(at);
    return id === undefined
      ? undefined
      : { id, retry_count, time, remaining, limit, share: limit === null ? null : share };
  });
}

/** Listing the rows and reading their headers here takes 1.7 times as long as this. */
export async function readHeadroom(selection: Selection, slices: number): Promise<HeaderReadings[]> {
  const inOrder = (await readSlices(selection, slices)).sort((a, b) => a.slice - b.slice);
  const headers = [
    ...groupBy(inOrder, (each) => [each.provider, each.provider_account, each.model, each.header]).values(),
  ];
  const ends = headers.flatMap((parts) => [
    parts.map(({ lowest }) => lowest).sort((a, b) => a[0] - b[0] || a[1] - b[1])[0]!,
    parts.at(-1)!.latest.slice(1) as Packed,
  ]);
  const readings = ends.length > 0 ? await inReadTurn(() => unpack(ends, selection)) : [];
  return headers.flatMap((parts, at) => {
    const { provider, provider_account, model, header } = parts[0];
    const [lowest, latest] = readings.slice(2 * at, 2 * at + 2);
    const bySlice = parts.map(({ slice, readings, lowest: [share, , limit] }) => ({
      slice,
      readings,
      share: limit === null ? null : share,
    }));
    return lowest && latest ? { provider, provider_account, model, header, slices: bySlice, lowest, latest } : [];
  });
}
