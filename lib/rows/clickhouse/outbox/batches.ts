// Only one batch is open at a time, and its entries are fixed before it is first sent. So any replica may send it, any number
// of times, and ClickHouse takes the entries in the order of their commits.
import { randomUUID } from "node:crypto";
import { database } from "@/lib/db/session";
import { array, epochMs, sql } from "@/lib/db/sql";
import { noteDaysSql } from "../../postgres/rollups/day-changes";
import type { EncodedRows } from "../table/native";

const MOST = {
  entries: 5000,
  bytes: 12 * 2 ** 20,
  /** ClickHouse writes a part for each. */
  days: 32,
};
/** It only spares ClickHouse a second copy, so it can be short: a batch's sender may have died. */
const LEASE = sql`interval '3 seconds'`;

export interface Batch {
  token: string;
  tableId: string;
  /** An earlier try may have reached ClickHouse. */
  isResend: boolean;
}

/** The oldest entries that go together. The first always does. */
const NEXT_ENTRIES = sql`
  SELECT seq FROM (
    SELECT seq, sum(size) OVER earlier - size AS bytes, count(*) FILTER (WHERE is_new_day) OVER earlier AS days,
      bool_and(is_alike) OVER earlier AS is_alike
    FROM (
      SELECT seq, size, columns = first_value(columns) OVER (ORDER BY seq) AS is_alike,
        row_number() OVER (PARTITION BY day ORDER BY seq) = 1 AS is_new_day
      FROM (SELECT seq, day, columns, octet_length(payload) AS size FROM outbox ORDER BY seq LIMIT ${MOST.entries}) oldest
    ) marked WINDOW earlier AS (ORDER BY seq)
  ) summed WHERE is_alike AND bytes < ${MOST.bytes} AND days <= ${MOST.days}`;

/** Takes up the open batch, or opens one. Null if nothing waits, or another shipper is at work. */
export async function takeBatch(): Promise<Batch | null> {
  const fresh = randomUUID();
  const [batch] = await database.rows<Batch>(sql`
    WITH taken AS (
      UPDATE row_store SET batch = coalesce(batch, ${fresh}::uuid), batch_tries = batch_tries + 1, sending_until = now() + ${LEASE}
      WHERE sending_until <= now() AND EXISTS (SELECT FROM outbox)
      RETURNING batch, table_id, batch_tries
    ), filled AS (
      UPDATE outbox SET batch = ${fresh}::uuid
      WHERE (SELECT batch FROM taken) = ${fresh}::uuid AND seq = ANY (ARRAY(${NEXT_ENTRIES}))
    )
    SELECT batch::text AS token, table_id AS "tableId", batch_tries > 1 AS "isResend" FROM taken`);
  return batch ?? null;
}

/** The batch's rows, but for those of some days. Null if there are none, as when another shipper has closed it meanwhile. */
export async function readBatch({ token }: Batch, but: number[] = []): Promise<EncodedRows | null> {
  const days = await database.rows<{ columns: string; rows: number; hex: string }>(sql`
    SELECT min(columns) AS columns, sum(rows)::int AS rows, encode(string_agg(payload, '' ORDER BY seq), 'hex') AS hex
    FROM outbox WHERE batch = ${token}::uuid AND day <> ALL (${array(but, "timestamptz")}) GROUP BY day ORDER BY day`);
  const payloads = days.map(({ rows, hex }) => ({ rows, bytes: Buffer.from(hex, "hex") }));
  return days[0] ? { structure: days[0].columns, payloads } : null;
}

/** One of a batch's days, with its rows and checksum as text: without the batch, and with it. */
export interface BatchDay {
  day: number;
  before: string;
  after: string;
}

export function readBatchDays({ token }: Batch): Promise<BatchDay[]> {
  return database.select<BatchDay>(sql`
    SELECT ${epochMs(sql`day`)} AS day, coalesce(rows || ' ' || checksum, '0 0') AS before,
      coalesce(rows, 0) + added_rows || ' ' || coalesce(checksum, 0) + added_checksum AS after
    FROM (SELECT day, sum(net_rows) AS added_rows, sum(checksum) AS added_checksum FROM outbox WHERE batch = ${token}::uuid GROUP BY day) added
    LEFT JOIN shipped_days USING (day)`);
}

export async function releaseBatch({ token }: Batch): Promise<void> {
  await database.execute(sql`UPDATE row_store SET sending_until = now() WHERE batch = ${token}::uuid`);
}

/**
 * Records that ClickHouse has the batch, but for `lostDays`, whose entries go in the next. Gives the rows that left the outbox.
 * A first try closes nothing once there has been another, whose outcome it has not checked.
 */
export async function closeBatch({ token, isResend }: Batch, lostDays: number[]): Promise<number> {
  const isOwn = sql`batch = ${token}::uuid AND EXISTS (SELECT FROM closed)`;
  const isLost = sql`day = ANY (${array(lostDays, "timestamptz")})`;
  const [found] = await database.rows<{ rows: number }>(sql`
    WITH closed AS (
      UPDATE row_store SET batch = NULL, batch_tries = 0, sending_until = now()
      WHERE batch = ${token}::uuid AND (${isResend}::bool OR batch_tries = 1) RETURNING 1
    ), requeued AS (UPDATE outbox SET batch = NULL WHERE ${isOwn} AND ${isLost}),
    shipped AS (DELETE FROM outbox WHERE ${isOwn} AND NOT ${isLost} RETURNING day, rows, net_rows, checksum, has_tool_cost),
    noted AS (${noteDaysSql(sql`SELECT DISTINCT day FROM shipped`)}),
    counted AS (
      INSERT INTO shipped_days (day, rows, checksum, has_tool_cost, stamp)
      SELECT day, sum(net_rows), sum(checksum), bool_or(has_tool_cost), ${token}::uuid FROM shipped GROUP BY day
      ON CONFLICT (day) DO UPDATE SET rows = shipped_days.rows + excluded.rows, checksum = shipped_days.checksum + excluded.checksum,
        has_tool_cost = shipped_days.has_tool_cost OR excluded.has_tool_cost, stamp = excluded.stamp
    )
    SELECT coalesce(sum(rows), 0)::int AS rows FROM shipped`);
  return found!.rows;
}
