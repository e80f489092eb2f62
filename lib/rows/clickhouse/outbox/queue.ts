import { AppError } from "@/lib/base/errors";
import { RETRY_AFTER_SECONDS } from "@/lib/base/outage";
import { processWide } from "@/lib/base/process-wide";
import { settings } from "@/lib/base/settings";
import { BinaryArray } from "@/lib/db/binary-array";
import { database } from "@/lib/db/session";
import { array, arraySql, columnsSql, type Sql, sql } from "@/lib/db/sql";
import { DAY_OF_ROW } from "../../postgres/rollups/days";
import { columnArray } from "../../postgres/row-transfer";
import { ROW_STRUCTURE } from "../table/columns";
import { encodeRow, type SignedRow } from "../table/encode";

/** How long a count of the backlog is trusted, with this process's own rows added to it. */
const COUNTED_MS = 1000;

const backlog = processWide("outbox backlog", () => ({ rows: 0, countedAt: -Infinity }));

/** What `enqueueSql` needs of each row, beside its `timestamp`, `sign` and `version`. */
export function payloadColumns(rows: SignedRow[]): [name: string, values: Sql][] {
  const payloads = new BinaryArray("bytea");
  for (const row of rows) payloads.add(encodeRow(row));
  const toolCosts = rows.map(({ row }) => row.kind === "tool" && row.cost_nanos !== null);
  return [
    ["payload", arraySql(payloads)],
    ["has_tool_cost", array(toolCosts, "bool")],
  ];
}

/** Queues the rows of `source` for ClickHouse. It belongs in the transaction that changes their ledger entries. */
export const enqueueSql = (source: Sql): Sql => sql`
  INSERT INTO outbox (day, rows, net_rows, checksum, has_tool_cost, columns, payload, times)
  SELECT ${DAY_OF_ROW}, count(*), sum(sign), sum(sign * version::int8), bool_or(has_tool_cost), ${ROW_STRUCTURE}, string_agg(payload, ''),
    array_agg("timestamp") FILTER (WHERE EXISTS (SELECT FROM store_move))
  FROM ${source} GROUP BY 1`;

export function enqueueSignedSql(signed: SignedRow[]): Sql {
  const rows = signed.map(({ row }) => row);
  const numbers = (["sign", "version"] as const).map((name): [string, Sql] => {
    const values = signed.map((one) => one[name]);
    return [name, array(values, "int4")];
  });
  const queued = columnsSql([["timestamp", columnArray(rows, "timestamp")], ...numbers, ...payloadColumns(signed)]);
  return enqueueSql(sql`(${queued}) signed`);
}

export function noteQueued(rows: number): void {
  backlog.rows += rows;
}

/** The rows that wait for ClickHouse. A change counts as two. */
export async function countQueued(): Promise<number> {
  const [found] = await database.rows<{ rows: number }>(sql`SELECT coalesce(sum(rows), 0)::float8 AS rows FROM outbox`);
  Object.assign(backlog, { rows: found!.rows, countedAt: performance.now() });
  return found!.rows;
}

/** Refuses a sender while the backlog is full. */
export async function admitIngest(): Promise<void> {
  const most = settings.clickHouseBacklog;
  if (performance.now() - backlog.countedAt > COUNTED_MS) {
    // So that those who come meanwhile do not count too.
    backlog.countedAt = performance.now();
    await countQueued();
  }
  if (backlog.rows < most) return;
  const cause = `${backlog.rows.toLocaleString("en-US")} rows are waiting for ClickHouse, and the limit is ${most.toLocaleString("en-US")}`;
  const fix = "Nothing of this request was stored: send it again shortly.";
  throw new AppError(503, "ingest_behind", `${cause}. ${fix}`, RETRY_AFTER_SECONDS);
}
