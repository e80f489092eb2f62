import fs from "node:fs";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { describe, expect, onTestFinished, test } from "vitest";
import { makeEmptyDataFolder, runSql } from "../testing/empty-database";
import { partOf } from "./data-folder";
import { LOG_FILE } from "./log-bound";
import { startEmbedded } from "./start-embedded";

/** Commits a row in each of so many files of the log, without having to fill them. */
const fillFiles = (count: number): string => "INSERT INTO notes VALUES (1); SELECT pg_switch_wal();".repeat(count);

function logMegabytes(dataDir: string): number {
  const folder = path.join(partOf(dataDir, "database"), "pg_wal");
  const files = fs.readdirSync(folder).filter((name) => LOG_FILE.test(name));
  return files.reduce((sum, name) => sum + fs.statSync(path.join(folder, name)).size, 0) / 2 ** 20;
}

describe.skipIf(process.env.TEST_DATABASE_URL)("the embedded database's log", () => {
  test("is cut back at start, as it is written and after a large transaction, and loses no commit", async () => {
    const [dataDir, crashed] = [await makeEmptyDataFolder(), await makeEmptyDataFolder()];
    onTestFinished(() => [dataDir, crashed].forEach((folder) => fs.rmSync(folder, { recursive: true })));
    const startParams = [...PGlite.defaultStartParams, "-c", "min_wal_size=1GB"];
    const unbounded = await PGlite.create(partOf(dataDir, "database"), { startParams });
    await unbounded.exec(`CREATE TABLE notes (n int); ${fillFiles(8)}`);
    await unbounded.close();
    expect(logMegabytes(dataDir)).toBeGreaterThan(128);

    const { url, stop } = await startEmbedded(dataDir);
    expect(logMegabytes(dataDir)).toBe(80);
    for (const files of [1, 1, 1, 1, 1, 1, 1, 8, 1]) {
      await runSql(url, fillFiles(files));
      // The checkpoint follows this transaction or one soon after.
      const afterAnother = () => runSql(url, "SELECT 1").then(() => logMegabytes(dataDir));
      await expect.poll(afterAnother, { timeout: 20_000 }).toBeLessThanOrEqual(80);
    }
    fs.cpSync(partOf(dataDir, "database"), partOf(crashed, "database"), { recursive: true });
    await stop();

    const recovered = await startEmbedded(crashed);
    expect(await runSql(recovered.url, "SELECT count(*)::int FROM notes")).toEqual([{ count: 24 }]);
    await recovered.stop();
  });
});
