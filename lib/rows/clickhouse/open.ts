import { createHash } from "node:crypto";
import { isAppError } from "@/lib/base/errors";
import type { Job } from "@/lib/base/job";
import { log } from "@/lib/base/log";
import { SetupError } from "@/lib/base/setup-error";
import { MINUTE } from "@/lib/base/time-range";
import { database, inTurn } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { forgetHome, type Home, readHome } from "../home";
import { readAddress } from "./connection/address";
import { checkServer } from "./connection/check-server";
import { explainFailure, MayPass, SETTING } from "./connection/explain-failure";
import { createTable, hasTable } from "./table/create";
import { tableOf } from "./table/names";

interface Known {
  table_id: string;
  /** A hash of the address that last worked. */
  clickhouse_address: string | null;
  has_shipped: boolean;
}

async function readKnown(): Promise<Known> {
  const [known] = await database.rows<Known>(sql`
    SELECT table_id, clickhouse_address, home = 'clickhouse' AND EXISTS (SELECT FROM shipped_days WHERE rows > 0) AS has_shipped
    FROM row_store`);
  return known!;
}

function addressHash(): string {
  const { origin, username, database, cluster } = readAddress();
  return createHash("sha256")
    .update(JSON.stringify([origin, username, database, cluster]))
    .digest("hex");
}

async function readyTable({ table_id, has_shipped }: Known): Promise<void> {
  await checkServer();
  const table = tableOf(table_id);
  try {
    if (has_shipped && !(await hasTable(table))) {
      throw new SetupError(
        `The rows are in the table ${table.database}.${table.name}, which ClickHouse at ${readAddress().host} lacks: set ${SETTING} to the server and database that have it, or restore it there.`,
      );
    }
    await createTable(table);
  } catch (error) {
    throw isAppError(error) ? explainFailure(error) : error;
  }
}

async function adopt(): Promise<void> {
  // Every write shares this lock, so none is under way.
  await inTurn("home", (session) =>
    session.execute(
      sql`UPDATE row_store SET home = 'clickhouse', switches = switches + 1
        WHERE home = 'postgres' AND NOT EXISTS (SELECT FROM traces) AND NOT EXISTS (SELECT FROM store_move)`,
    ),
  );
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

/** The same, but it leaves the rows where they are. */
export const prepareClickHouse = async (): Promise<Home> => open(await readKnown(), false);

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
