import { setTimeout as sleep } from "node:timers/promises";
import { type ClickHouseClient, ClickHouseLogLevel, type ClickHouseSettings, createClient } from "@clickhouse/client";
import { MINUTE } from "@/lib/base/time-range";
import { migrate } from "@/lib/db/migrate";
import type { PeerRow } from "../same-answer";
import { connect, ServerSite } from "../site";
import type { TrafficShape } from "../traffic";

/** ClickHouse as a person asks it, with its own settings. */
export class ClickHouse {
  private readonly client: ClickHouseClient;

  constructor(readonly url: string) {
    this.client = createClient({ url, request_timeout: 10 * MINUTE, log: { level: ClickHouseLogLevel.OFF } });
  }

  async ask<Row = PeerRow>(query: string, settings?: ClickHouseSettings): Promise<Row[]> {
    const clickhouse_settings = { output_format_json_quote_64bit_integers: 0, ...settings } as const;
    return (await this.client.query({ query, format: "JSONEachRow", clickhouse_settings })).json<Row>();
  }

  async run(query: string, clickhouse_settings?: ClickHouseSettings): Promise<void> {
    await this.client.command({ query, clickhouse_settings });
  }

  async untilMerged(): Promise<void> {
    while ((await this.ask("SELECT 1 FROM system.merges")).length > 0) await sleep(100);
  }
}

export const tableOf = (name: string): string => `traces_${name}`;

/** Starts a Tokenscope on a new Postgres database. With `clickhouse` its rows are in `tableOf(name)`, which may have some. */
export async function openSite(
  serverUrl: string,
  name: string,
  shape: TrafficShape,
  clickhouse?: ClickHouse,
): Promise<ServerSite> {
  const database = `tokenscope_bench_${name}`;
  const admin = await connect(serverUrl);
  await admin.query(`DROP DATABASE IF EXISTS ${database}`);
  await admin.query(`CREATE DATABASE ${database}`);
  await admin.end();

  const databaseUrl = Object.assign(new URL(serverUrl), { pathname: database }).href;
  await migrate(databaseUrl, "prisma/migrations");
  const settings = clickhouse && { TOKENSCOPE_CLICKHOUSE_URL: clickhouse.url };
  const site = new ServerSite(shape, databaseUrl, await connect(databaseUrl), settings);
  // Left to move its rows' home itself, it would draw a new table's name.
  if (clickhouse)
    await site.postgres.query("UPDATE row_store SET home = 'clickhouse', switches = 1, table_id = $1", [name]);
  await site.start();
  return site;
}

export async function closeSite({ instance, postgres }: ServerSite): Promise<void> {
  await Promise.all([instance.stop(), postgres.end()]);
}

/** With its projections and indexes. */
export async function bytesPerRow(
  clickhouse: ClickHouse,
  table: string,
): Promise<Record<"all" | "indexes" | "totals", number>> {
  const [found] = await clickhouse.ask<Record<"all" | "indexes" | "totals", number>>(`
    SELECT sum(bytes_on_disk) / sum(rows) AS "all", sum(secondary_indices_compressed_bytes) / sum(rows) AS indexes,
      (SELECT sum(bytes_on_disk) FROM system.projection_parts WHERE active AND table = '${table}') / sum(rows) AS totals
    FROM system.parts WHERE active AND table = '${table}'`);
  return found!;
}
