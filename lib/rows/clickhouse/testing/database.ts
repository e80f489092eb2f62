import { afterAll, beforeAll } from "vitest";
import { useTestDatabase } from "@/lib/db/testing/database";
import { resetData } from "../../postgres/retention/testing/steps";
import { closeClickHouse } from "../connection/client";
import { startTestClickHouse, type TestClickHouse } from "./server";
import { dropTestTable, emptyTestTable, openTestTable } from "./table";

/**
 * Gives the calling test file a database of its own whose rows are in ClickHouse: that of TEST_CLICKHOUSE_URL, or else one that
 * is started for it. With `isOwn` it is always the latter, which the returned function gives, to be killed or stalled.
 */
export function useTestClickHouse({ isOwn = false } = {}): () => TestClickHouse {
  let own: TestClickHouse | undefined;
  useTestDatabase();

  beforeAll(async () => {
    if (isOwn || !process.env.TEST_CLICKHOUSE_URL) own = await startTestClickHouse();
    await openTestTable(own?.url);
  });

  afterAll(async () => {
    await (own ? closeClickHouse() : dropTestTable());
    await own?.stop();
  });
  return () => own!;
}

/** Removes the rows and the horizon. */
export async function emptyClickHouse(): Promise<void> {
  await emptyTestTable();
  await resetData();
}
