import fs from "node:fs";
import { SetupError } from "@/lib/base/setup-error";
import { partOf } from "@/lib/db/embedded/data-folder";
import { lockDataFolder } from "@/lib/db/embedded/lock-data-folder";
import { openPglite, POSTGRES_MAJOR, readMajor } from "@/lib/db/embedded/open-pglite";
import { finishReplacing, replaceCluster } from "@/lib/db/embedded/replace-cluster";
import { servePrivately } from "@/lib/db/embedded/serve-privately";
import { withClient } from "@/lib/db/migration/connect";
import { readHistory } from "@/lib/db/migration/history";
import { failure } from "./failure";
import { requireNoData } from "./restorable";
import { type Restore, type Restored, restoreDatabase } from "./restore-database";
import { dropReplaced } from "./restore-rows";
import { readRowStore, type RowTable } from "./row-tables";

interface RestoredInFolder extends Restored {
  /** Where the embedded database that was there before is kept. */
  oldFolder: string | null;
}

/** Refuses a database that holds data, unless it is to be replaced. Gives its table in ClickHouse. */
async function inspectCluster(folder: string, { migrations, replace }: Restore): Promise<RowTable | null> {
  const db = await openPglite(folder).catch(() => {
    throw new SetupError(`The database in ${folder} does not open: add --replace to set it aside and restore.`);
  });
  return servePrivately(db, (url) =>
    withClient(url, async (client) => {
      if (!replace) await requireNoData(client, await readHistory(client, migrations));
      return readRowStore(client);
    }),
  ).finally(() => db.close());
}

async function restoreLocked(dataDir: string, restore: Restore): Promise<RestoredInFolder> {
  finishReplacing(dataDir);
  const folder = partOf(dataDir, "database");
  // Another Postgres's folder is of no use to this release, and restoring is the way on from it.
  const isOwnMajor = (readMajor(folder) ?? POSTGRES_MAJOR) === POSTGRES_MAJOR;
  const exists = fs.existsSync(folder);
  const mustBeEmpty = exists && isOwnMajor && !restore.replace;
  let replaced: RowTable | null | "unknown" = null;
  if (mustBeEmpty) replaced = await inspectCluster(folder, restore);
  else if (exists && restore.clickHouse)
    replaced = await inspectCluster(folder, restore).catch(() => "unknown" as const);

  let restored!: Restored;
  const oldFolder = await replaceCluster(dataDir, async (url) => void (restored = await restoreDatabase(url, restore)));
  if (oldFolder && mustBeEmpty) fs.rmSync(oldFolder, { recursive: true });
  const left =
    replaced === "unknown"
      ? "The old database does not open, so any table that it had in ClickHouse is left there: drop that yourself."
      : await dropReplaced(replaced, restore.clickHouse);
  return { ...restored, left, oldFolder: mustBeEmpty ? null : oldFolder };
}

/** Restores into a new database beside the old one, which therefore need not open, and is kept unless known to be empty. */
export async function restoreEmbedded(dataDir: string, restore: Restore): Promise<RestoredInFolder> {
  const lock = await lockDataFolder(dataDir);
  return restoreLocked(dataDir, restore)
    .catch(failure((cause) => `The restore into ${dataDir} failed (${cause}): check that its disk has room.`))
    .finally(lock.release);
}
