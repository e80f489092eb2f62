import { createHash, randomBytes } from "node:crypto";
import { isAppError } from "@/lib/base/errors";
import type { Job } from "@/lib/base/job";
import { log } from "@/lib/base/log";
import { MINUTE } from "@/lib/base/time-range";
import { database, inTurn } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { forgetHome, type Home, readHome } from "../home";
import { readAddress } from "./connection/address";
import { checkServer } from "./connection/check-server";
import { explainFailure, MayPass, SETTING } from "./connection/explain-failure";
import { createTable, dropTable, hasTable } from "./table/create";
import { tableOf } from "./table/names";

interface Known {
  table_id: string;
  /** A hash of the address that last worked. */
  clickhouse_address: string | null;
  /** The rows are there, or on their way there or back. */
  is_in_use: boolean;
  has_shipped: boolean;
}

async function readKnown(): Promise<Known> {
  const [known] = await database.rows<Known>(sql`
    SELECT table_id, clickhouse_address, home = 'clickhouse' OR EXISTS (SELECT FROM store_move) AS is_in_use,
      home = 'clickhouse' AND EXISTS (SELECT FROM shipped_days WHERE rows > 0) AS has_shipped
    FROM row_store`);
  return known!;
}

function addressHash(): string {
  const { origin, username, database, cluster } = readAddress();
  return createHash("sha256")
    .update(JSON.stringify([origin, username, database, cluster]))
    .digest("hex");
}

function explained(error: unknown): never {
  throw isAppError(error) ? explainFailure(error) : error;
}

async function readyTable({ table_id, is_in_use, has_shipped }: Known): Promise<void> {
  await checkServer();
  if (!is_in_use) return;
  const table = tableOf(table_id);
  // An empty one is not made unasked: its disk may only be missing for now, and would come back without the new rows.
  if (has_shipped && !(await hasTable(table).catch(explained))) {
    const fix = `set ${SETTING} to the server and database that have it, restore it there, or accept its loss with POST /api/v1/rollups/rebuild`;
    throw new MayPass(
      `The rows are in the table ${table.database}.${table.name}, which ClickHouse at ${readAddress().host} lacks: ${fix}.`,
    );
  }
  await createTable(table).catch(explained);
}

const IS_UNUSED_SQL = sql`home = 'postgres' AND NOT EXISTS (SELECT FROM store_move)`;

/** A table's name is drawn when it is made, since copies of a database that had none would otherwise share it. */
async function adopt(): Promise<void> {
  const isEmpty = sql`${IS_UNUSED_SQL} AND NOT EXISTS (SELECT FROM traces)`;
  if ((await database.rows(sql`SELECT 1 FROM row_store WHERE ${isEmpty}`)).length === 0) return;
  const tableId = randomBytes(6).toString("hex");
  await createTable(tableOf(tableId)).catch(explained);
  // Every write shares this lock, so none is under way.
  const adopted = await inTurn("home", (session) =>
    session.execute(
      sql`UPDATE row_store SET home = 'clickhouse', switches = switches + 1, table_id = ${tableId} WHERE ${isEmpty}`,
    ),
  );
  if (adopted === 0) await dropTable(tableOf(tableId));
}

async function open(known: Known, mayAdopt: boolean): Promise<Home> {
  await readyTable(known);
  if (mayAdopt) await adopt();
  await database.execute(sql`UPDATE row_store SET clickhouse_address = ${addressHash()}`);
  forgetHome();
  return readHome();
}

/**
 * Checks the server and makes this installation's table ready, or fails with the cause. If Postgres has no rows to move,
 * ClickHouse becomes their home. Gives their home.
 */
export async function openClickHouse(): Promise<Home> {
  return open(await readKnown(), true);
}

/** The same before a move, which makes the table itself. */
export async function prepareClickHouse(): Promise<void> {
  await open(await readKnown(), false);
  await database.execute(sql`UPDATE row_store SET table_id = DEFAULT WHERE ${IS_UNUSED_SQL}`);
}

/**
 * As a server starts. Only the first start with the setting changes the rows' home, so that moving back lasts. Ingest must go on
 * during an outage, so an address that has worked before may fail: the table is then not ready, and `readying` sees to it.
 */
export async function startOnClickHouse(): Promise<{ home: Home; isReady: boolean }> {
  const known = await readKnown();
  try {
    return { home: await open(known, known.clickhouse_address === null), isReady: true };
  } catch (error) {
    if (!(error instanceof MayPass) || known.clickhouse_address !== addressHash()) throw error;
    log.warn(`Starting without ClickHouse, since this address has worked before. ${error.message}`);
    return { home: await readHome(), isReady: false };
  }
}

/** The launcher says if it had to start without ClickHouse. */
export function readying(): Job[] {
  let isDue = process.env.TOKENSCOPE_CLICKHOUSE_UNREADY === "1";
  async function step(): Promise<boolean> {
    if (isDue) await readyTable(await readKnown());
    return (isDue = false);
  }
  return isDue ? [{ name: "ClickHouse table", restMs: MINUTE, step }] : [];
}
