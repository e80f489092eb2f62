import { afterAll, beforeAll } from "vitest";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { useTestDatabase } from "@/lib/db/testing/database";
import { resetData } from "../../postgres/retention/testing/steps";
import { closeClickHouse, execute } from "../connection/client";
import { openClickHouse } from "../open";
import { shippedView } from "../read/view";
import { dropTable } from "../table/create";
import { startTestClickHouse, type TestClickHouse } from "./server";

/**
 * Gives the calling test file a database of its own whose rows are in ClickHouse: that of TEST_CLICKHOUSE_URL, or else one that
 * is started for it. With `isOwn` it is always the latter, which the returned function gives, to be killed or stalled.
 */
export function useTestClickHouse({ isOwn = false } = {}): () => TestClickHouse {
  let own: TestClickHouse | undefined;
  useTestDatabase();

  beforeAll(async () => {
    if (isOwn || !process.env.TEST_CLICKHOUSE_URL) own = await startTestClickHouse();
    process.env.TOKENSCOPE_CLICKHOUSE_URL = own?.url ?? process.env.TEST_CLICKHOUSE_URL;
    await openClickHouse();
  });

  afterAll(async () => {
    if (!own) await dropTable((await shippedView()).table);
    await closeClickHouse();
    await own?.stop();
  });
  return () => own!;
}

/** Removes the rows and the horizon. */
export async function emptyClickHouse(): Promise<void> {
  const { local, onCluster } = (await shippedView()).table;
  await execute(sql`TRUNCATE TABLE ${local} ${onCluster}`);
  await database.execute(sql`TRUNCATE ledger, outbox, shipped_days, recent_spans`);
  await database.execute(sql`
    UPDATE row_store SET batch = NULL, batch_tries = 0, sending_until = DEFAULT, ledger_from = DEFAULT, pruned_at = DEFAULT`);
  await resetData();
}
