import { HOUR, type TimeRange } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { array, instant, sql } from "@/lib/db/sql";
import { selectColumns } from "../connection/client";
import { liveSql, sourceOf } from "../read/rows";
import { currentView } from "../read/view";

/** Removes the entries of a range whose rows ClickHouse lacks. They are read first, so their rows have been shipped. */
async function forgetIn(range: TimeRange): Promise<void> {
  const isInRange = sql`"timestamp" >= ${instant(range.from)} AND "timestamp" < ${instant(range.to)}`;
  const name = sql`replace(key::text, '-', '') || ' ' || retry_count || ' ' || version`;
  const entered = await database.select<{ name: string }>(sql`SELECT ${name} AS name FROM ledger WHERE ${isInRange}`);
  if (entered.length === 0) return;
  const [names] = await selectColumns<[string[]]>(sql`
    SELECT concatWithSeparator(' ', lower(hex(substring(SHA256(id), 1, 16))), retry_count, version)
    FROM ${liveSql(sourceOf(await currentView(), range, []))}`);
  const held = new Set(names);
  const lost = entered.flatMap((entry) => (held.has(entry.name) ? [] : entry.name));
  await database.execute(sql`
    WITH forgotten AS (
      DELETE FROM ledger WHERE ${isInRange} AND ${name} IN (SELECT unnest(${array(lost, "text")})) RETURNING key, retry_count
    )
    DELETE FROM recent_spans WHERE ${isInRange}
      AND (encode(substr(sha256(convert_to(id, 'UTF8')), 1, 16), 'hex')::uuid, retry_count) IN (SELECT * FROM forgotten)`);
}

/** Lets the rows that ClickHouse has lost be sent again, which the ledger would otherwise call duplicates. */
export async function forgetLostRows(): Promise<void> {
  for (const { from, to } of (await currentView()).days.filter(({ isAmiss }) => isAmiss))
    for (let hour = from; hour < to; hour += HOUR) await forgetIn({ from: hour, to: hour + HOUR });
}
