// The ledger tells a new row from a resend without asking ClickHouse, and its entries are the locks on rows.
import { hash } from "node:crypto";
import { DAY, HOUR } from "@/lib/base/time-range";
import type { Session } from "@/lib/db/session";
import { array, columnsSql, epochMs, type Sql, sql, trusted } from "@/lib/db/sql";
import { CALL_FIELDS, identityKey, RESEND_MS } from "@/lib/trace/identity";
import type { StoredRow } from "@/lib/trace/row";
import { columnArray, columnList } from "../../postgres/row-transfer";
import type { RowIdentity } from "../../writes";

/** How long an entry is kept after its row's time and arrival. */
export const LEDGER_MS = 3 * DAY;
/** An entry that was made only to change an older row, or to meet its resend, is not needed for long. */
export const BRIEFLY_MS = 2 * HOUR;

/** Those that tell a resend from another call, and what numbers LiteLLM's attempts. */
export const LEDGER_FIELDS = [...CALL_FIELDS, "status"] as const;
export const LEDGER_COLUMNS: Sql = columnList([...LEDGER_FIELDS]);

type LedgerField = (typeof LEDGER_FIELDS)[number];
export type Call = RowIdentity & Pick<StoredRow, LedgerField>;

export interface Entry {
  /** Another after every write. */
  version: number;
  /** Null if the row has been removed. */
  call: Call | null;
}

/** By `identityKey`. */
export type Entries = Map<string, Entry>;

const keysSql = (ids: string[]): Sql =>
  array(
    ids.map((id) => hash("sha256", id, "buffer").subarray(0, 16)),
    "uuid",
  );

export const identityColumns = (rows: RowIdentity[]): [string, Sql][] => [
  ["key", keysSql(rows.map(({ id }) => id))],
  ["retry_count", columnArray(rows, "retry_count")],
];

/** It is a whole hour, so that its index stays small. It needs a `timestamp`. */
export const expirySql = (lifetimeMs: number, timestamp: Sql = sql`"timestamp"`): Sql => sql`
  date_bin('1 hour', greatest(now() + ${lifetimeMs + HOUR}::int * interval '1 ms', ${timestamp} + ${LEDGER_MS + HOUR}::int * interval '1 ms'),
    timestamptz 'epoch')`;

const ENTRY_COLUMNS: Sql = trusted(
  ["retry_count", "version", ...LEDGER_FIELDS.filter((name) => name !== "timestamp")]
    .map((name) => `entry.${name}`)
    .join(),
);

type Found = Omit<Call, "id" | "timestamp"> & { place: number; version: number; timestamp: number | null };

/** What to select of `entry` and `wanted`, for `entriesOf`. */
const FOUND_SQL: Sql = sql`wanted.place::int, ${ENTRY_COLUMNS}, ${epochMs(sql`entry."timestamp"`)} AS "timestamp"`;

function entriesOf(ids: string[], found: Found[]): Entries {
  return new Map(
    found.map(({ place, version, timestamp, ...fields }) => {
      const identity = { id: ids[place - 1]!, retry_count: fields.retry_count };
      return [
        identityKey(identity),
        { version, call: timestamp === null ? null : { ...fields, ...identity, timestamp } },
      ];
    }),
  );
}

const wantedSql = (rows: RowIdentity[]): Sql =>
  sql`unnest(${keysSql(rows.map(({ id }) => id))}, ${columnArray(rows, "retry_count")}) WITH ORDINALITY wanted(key, retry_count, place)`;

export async function readEntries(session: Session, rows: RowIdentity[]): Promise<Entries> {
  const found = await session.select<Found>(sql`
    SELECT ${FOUND_SQL} FROM ${wantedSql(rows)},
      LATERAL (SELECT * FROM ledger WHERE key = wanted.key AND retry_count = wanted.retry_count OFFSET 0) entry`);
  return entriesOf(
    rows.map(({ id }) => id),
    found,
  );
}

/** Every attempt of these requests that the ledger has. */
export async function readAttempts(session: Session, ids: string[]): Promise<Call[]> {
  const found = await session.select<Found>(sql`
    SELECT ${FOUND_SQL} FROM unnest(${keysSql(ids)}) WITH ORDINALITY wanted(key, place),
      LATERAL (SELECT * FROM ledger WHERE key = wanted.key OFFSET 0) entry`);
  return [...entriesOf(ids, found).values()].flatMap(({ call }) => call ?? []);
}

/**
 * Locks the entries of distinct identities, in the order that all writers do. One that is missing is made, with version 0,
 * and must be filled in before the transaction ends.
 */
export async function lockEntries(session: Session, rows: RowIdentity[]): Promise<Entries> {
  const [locked] = await session.rows<{ json: string }>(sql`
    WITH wanted AS MATERIALIZED (SELECT * FROM ${wantedSql(rows)}), entry AS (
      INSERT INTO ledger (key, retry_count, version, expires_at) SELECT key, retry_count, 0, now() FROM wanted ORDER BY key, retry_count
      ON CONFLICT (key, retry_count) DO UPDATE SET version = ledger.version RETURNING *
    )
    SELECT json_agg(found)::text AS json FROM (SELECT ${FOUND_SQL} FROM wanted JOIN entry USING (key, retry_count)) found`);
  return entriesOf(
    rows.map(({ id }) => id),
    JSON.parse(locked!.json) as Found[],
  );
}

/** Fills in locked entries. One that never expires keeps that, while its row lasts. */
export function updateEntriesSql(entries: [RowIdentity, Call | null][], version: number): Sql {
  const calls = entries.map(([, call]) => call ?? {});
  const next = columnsSql([
    ...identityColumns(entries.map(([identity]) => identity)),
    ...LEDGER_FIELDS.map((name): [string, Sql] => [name, columnArray(calls, name)]),
  ]);
  return sql`
    UPDATE ledger SET (${LEDGER_COLUMNS}) = ROW(${trusted(LEDGER_FIELDS.map((name) => `next."${name}"`).join())}), version = ${version}::int,
      expires_at = CASE WHEN expires_at IS NOT NULL OR next."timestamp" IS NULL
        THEN greatest(expires_at, ${expirySql(BRIEFLY_MS, sql`next."timestamp"`)}) END
    FROM (${next}) next WHERE ledger.key = next.key AND ledger.retry_count = next.retry_count`;
}

export async function readLedgerFrom(session: Session): Promise<number> {
  const [found] = await session.rows<{ at: number }>(sql`SELECT ${epochMs(sql`ledger_from`)} AS at FROM row_store`);
  return found!.at;
}

/** Whether a row may repeat one from before the ledger's start. While that is 0, the ledger has every row. */
export const isBefore =
  (ledgerFrom: number) =>
  ({ timestamp }: Pick<StoredRow, "timestamp">): boolean =>
    ledgerFrom > 0 && timestamp - RESEND_MS < ledgerFrom;
