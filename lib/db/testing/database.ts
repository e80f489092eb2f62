import { afterAll, beforeAll } from "vitest";
import { writeProblems } from "@/lib/ingest/health/write-problems";
import { ARE_ROWS_IN_CLICKHOUSE, dropTestTable, openTestTable } from "@/lib/rows/clickhouse/testing/table";
import { MERIT } from "@/lib/rows/postgres/rollups/merit";
import { rebuildStep, startRebuild } from "@/lib/rows/postgres/rollups/rebuild";
import { disconnect } from "../client";
import { createMigratedDatabase, type ScratchDatabase } from "./empty-database";

/** Gives the calling test file a migrated database of its own, named in the environment as the launcher would. */
export function useTestDatabase(): void {
  let database: ScratchDatabase | undefined;

  beforeAll(async () => {
    database = await createMigratedDatabase();
    process.env.DATABASE_URL = database.url;
    if (process.env.TEST_DATABASE_URL) delete process.env.TOKENSCOPE_EMBEDDED;
    else process.env.TOKENSCOPE_EMBEDDED = "1";
    // So few rows would merit no rollup, and would leave the rollups untested.
    Object.assign(MERIT, { rowsForOne: 0, rowsForAll: 0 });
    await startRebuild();
    await rebuildStep();
    if (ARE_ROWS_IN_CLICKHOUSE) await openTestTable();
  });

  afterAll(async () => {
    // A write that was put off would otherwise find its database gone.
    await writeProblems();
    if (ARE_ROWS_IN_CLICKHOUSE) await dropTestTable();
    await disconnect();
    await database?.drop();
  });
}
