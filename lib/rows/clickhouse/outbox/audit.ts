// ClickHouse can lose rows without an error, as when it is restored from an older backup or sets a broken part aside.
// Postgres knows what each day must add up to, so that is found out, and no figure of such a day is given.
import type { Job } from "@/lib/base/job";
import { DAY, HOUR, MINUTE } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { array, columnsSql, empty, epochMs, type Sql, sql } from "@/lib/db/sql";
import { noteDaysSql } from "../../postgres/rollups/day-changes";
import { selectNamed } from "../connection/client";
import { type Table, tableOf } from "../table/names";
import { CHECKSUM_SQL, fromTotalsSql, HOURLY, startSql, WITH_TOTALS } from "../table/totals";

/** For each day that has rows, or each of these, its rows and checksum as text. The hourly totals hold both. */
export async function readDaySums({ all }: Table, days?: number[]): Promise<Map<number, string>> {
  const day = sql`intDiv(${startSql(HOUR)}, ${DAY}) * ${DAY}`;
  const found = await selectNamed<{ at: number; sums: string }>(
    sql`
    SELECT ${day} AS at, concat(toString(sum(sign)), ' ', toString(${CHECKSUM_SQL})) AS sums FROM ${all}
    ${days ? sql`WHERE ${day} IN ${days}` : empty} GROUP BY at ${fromTotalsSql(HOURLY)}`,
    WITH_TOTALS,
  );
  return new Map(found.map(({ at, sums }) => [at, sums]));
}

/** Selects as `held` the days that no batch changed while ClickHouse was read, with what it holds of them. */
async function settledDaysSql(): Promise<Sql> {
  const [before] = await database.select<{ table_id: string; days: [number, string][] | null }>(sql`
    SELECT table_id, (SELECT json_agg(json_build_array(${epochMs(sql`day`)}, stamp)) FROM shipped_days) AS days FROM row_store`);
  const stamps = new Map(before!.days);
  const sums = await readDaySums(tableOf(before!.table_id));
  const days = [...new Set([...stamps.keys(), ...sums.keys()])];
  const column = (value: (day: number) => string | null): Sql => array(days.map(value), "text");
  return sql`held AS (
    SELECT day, split_part(sums, ' ', 1)::int8 AS rows, split_part(sums, ' ', 2)::int8 AS checksum
    FROM (${columnsSql([
      ["day", array(days, "timestamptz")],
      ["stamp", column((day) => stamps.get(day) ?? null)],
      ["sums", column((day) => sums.get(day) ?? "0 0")],
    ])}) found
    WHERE stamp IS NOT DISTINCT FROM (SELECT stamp::text FROM shipped_days WHERE day = found.day)
      AND day NOT IN (SELECT day FROM outbox WHERE batch IS NOT NULL)
      AND day + interval '24 hours' > (SELECT summed_before FROM retention))`;
}

/** Marks the days of which ClickHouse holds more or less than was shipped, and clears those that are mended. */
export async function auditDays(): Promise<void> {
  await database.execute(sql`
    WITH ${await settledDaysSql()}
    INSERT INTO shipped_days (day, rows, checksum, has_tool_cost, stamp, is_amiss)
    SELECT day, 0, 0, true, gen_random_uuid(), differs FROM held LEFT JOIN shipped_days due USING (day),
      LATERAL (SELECT (held.rows, held.checksum) <> (coalesce(due.rows, 0), coalesce(due.checksum, 0)) AS differs) compared
    WHERE differs <> coalesce(is_amiss, false)
    ON CONFLICT (day) DO UPDATE SET is_amiss = excluded.is_amiss, stamp = excluded.stamp`);
}

/** Takes what ClickHouse holds for what it should. A day that is being shipped to is left as it is. */
export async function acceptDays(): Promise<void> {
  await database.execute(sql`
    WITH ${await settledDaysSql()}, noted AS (${noteDaysSql(sql`SELECT day FROM held`)})
    INSERT INTO shipped_days (day, rows, checksum, has_tool_cost, stamp)
    SELECT day, rows, checksum, true, gen_random_uuid() FROM held
    ON CONFLICT (day) DO UPDATE SET rows = excluded.rows, checksum = excluded.checksum, stamp = excluded.stamp, is_amiss = false`);
}

export const auditing = (): Job => ({
  name: "ClickHouse audit",
  restMs: MINUTE / 2,
  step: () => auditDays().then(() => false),
});
