import { groupBy } from "@/lib/base/group-by";
import { list, type Sql, sql } from "@/lib/db/sql";
import { MAX_GROUP_TOTALS, type Selection } from "@/lib/query/aggregation";
import { HEADER_COUNT, LIMIT_SPELLINGS } from "../../limit-spellings";
import type { HeaderReadings, HeadroomReading } from "../../reads";
import { selectColumns } from "../connection/client";
import { liveSql, sourceOf } from "./rows";
import type { View } from "./view";

/** Tuples compare from the left, so their least or greatest is a whole reading. A limit of 0 stands for none. */
type Packed = [share: number, remaining: number, limit: number, time: number, id: string, retry: number];
type Names = [provider: string | null, account: string | null, model: string | null, header: string];
type Slice = [names: Names, slice: number, readings: number, lowest: Packed, latest: Packed];

function countIn(text: Sql): Sql {
  const first = sql`substringIndex(substringIndex(${text}, ',', 1), ';', 1)`;
  return sql`if(match(${first}, ${HEADER_COUNT}), toFloat64OrNull(${first}), NULL)`;
}

function unpack([share, remaining, limit, time, id, retry_count]: Packed): HeadroomReading {
  return { id, retry_count, time, remaining, limit: limit || null, share: limit ? share : null };
}

export async function readHeadroom(
  view: View,
  { range, conditions }: Selection,
  slices: number,
): Promise<HeaderReadings[]> {
  const limits = LIMIT_SPELLINGS.map(
    ([from, to]) =>
      sql`JSONExtract(headers_text, if(position(header, ${from}) > 0, replaceAll(header, ${from}, ${to}), ''), 'Nullable(String)')`,
  );
  const live = liveSql(sourceOf(view, range, conditions, sql`headers LIKE '%remaining%'`));
  const [found] = await selectColumns<[Slice[]]>(
    sql`SELECT (names, slice, count(), min(reading), argMax(reading, ("timestamp", reading))) FROM (
      SELECT (provider, provider_account, model, header) AS names, "timestamp", assumeNotNull(headers) AS headers_text,
        arrayJoin(arrayFilter(name -> name LIKE '%remaining%', JSONExtractKeys(headers_text))) AS header,
        floor(("timestamp" - ${range.from}) * ${slices} / ${range.to - range.from}) AS slice,
        ${countIn(sql`JSONExtractString(headers_text, header)`)} AS remaining, ${countIn(sql`coalesce(${list(limits)})`)} AS bound,
        (assumeNotNull(if(bound IS NULL, 2, least(1, remaining / bound))), assumeNotNull(remaining), ifNull(bound, 0), "timestamp", id, retry_count) AS reading
      FROM ${live}
    ) WHERE remaining IS NOT NULL AND ifNull(bound, 1) != 0 GROUP BY names, slice ORDER BY slice`,
    { max_rows_to_group_by: String(MAX_GROUP_TOTALS), enable_named_columns_in_function_tuple: 0 },
  );
  return Array.from(groupBy(found, ([names]) => names).values(), (parts) => {
    const [provider, provider_account, model, header] = parts[0][0];
    const lowest = parts.map((part) => part[3]).sort((a, b) => a[0] - b[0] || a[1] - b[1])[0]!;
    return {
      ...{ provider, provider_account, model, header },
      slices: parts.map(([, slice, readings, least]) => ({ slice, readings, share: unpack(least).share })),
      lowest: unpack(lowest),
      latest: unpack(parts.at(-1)![4]),
    };
  });
}
