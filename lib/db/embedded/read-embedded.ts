import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { PGlite } from "@electric-sql/pglite";
import { tryLockFolder } from "@/lib/base/folder-lock";
import { SetupError } from "@/lib/base/setup-error";
import { partOf } from "./data-folder";
import { COPY_IS_READY, removeCopy } from "./offer-copies";
import { cannotOpen } from "./open-pglite";
import { servePrivately } from "./serve-privately";
import { reachSockets, type SocketPlace } from "./socket-place";
import { startEmbedded } from "./start-embedded";

/** `readUrl` may be held for as long as it takes. `liveUrl` is the database itself, for a short write. */
type Reader<Result> = (readUrl: string, liveUrl: string) => Promise<Result>;

/** Gives false if no Tokenscope is running there. */
async function askForCopy(dataDir: string, { copies }: SocketPlace): Promise<boolean> {
  const answer = await text(net.connect(copies)).catch(({ code, message }: NodeJS.ErrnoException) =>
    code === "ENOENT" || code === "ECONNREFUSED" ? null : message,
  );
  if (answer === null || answer === COPY_IS_READY) return answer !== null;
  throw new SetupError(
    `The running Tokenscope could not copy the database in ${dataDir} (${answer || "it stopped"}): a backup needs no copy while Tokenscope is stopped.`,
  );
}

async function readCopy<Result>(dataDir: string, read: (url: string) => Promise<Result>): Promise<Result> {
  const db = await PGlite.create(partOf(dataDir, "copy")).catch((error: unknown) => {
    throw cannotOpen(partOf(dataDir, "copy"), error);
  });
  const result = await servePrivately(db, read);
  // The copy is about to be removed, so a failure to close it is no failure of the reading.
  await db.close().catch(() => {});
  return result;
}

async function readStopped<Result>(dataDir: string, read: Reader<Result>): Promise<Result> {
  const { url, stop } = await startEmbedded(dataDir);
  return read(url, url).finally(stop);
}

/** Opening a mistyped folder would make an empty Tokenscope there. */
function requireDatabase(dataDir: string): void {
  if (![partOf(dataDir, "database"), partOf(dataDir, "restored")].some(fs.existsSync)) {
    throw new SetupError(
      `There is no database in ${dataDir} that this user can read: give the --data-dir or DATABASE_URL that Tokenscope runs with.`,
    );
  }
}

/** Lets `read` take its time over the database in `dataDir`, whether or not a Tokenscope is running on it. */
export async function readEmbedded<Result>(dataDir: string, read: Reader<Result>): Promise<Result> {
  requireDatabase(dataDir);
  const lock = await tryLockFolder(partOf(dataDir, "backupLock")).catch((error: unknown) => {
    throw cannotOpen(dataDir, error);
  });
  if (!lock) throw new SetupError(`Another backup of ${dataDir} is running: wait for it to end.`);

  fs.mkdirSync(partOf(dataDir, "sockets"), { recursive: true, mode: 0o700 });
  const sockets = reachSockets(partOf(dataDir, "sockets"));
  const clearUp = (): void => (removeCopy(dataDir), sockets.leave(), lock.release());
  process.once("exit", clearUp);
  try {
    const isRunning = await askForCopy(dataDir, sockets);
    return await (isRunning ? readCopy(dataDir, (url) => read(url, sockets.url)) : readStopped(dataDir, read));
  } finally {
    process.off("exit", clearUp);
    clearUp();
  }
}

/** Lends `work` the database itself, whether or not a Tokenscope is running on it. That one waits for each transaction. */
export async function joinEmbedded<Result>(
  dataDir: string,
  work: (url: string, isRunning: boolean) => Promise<Result>,
): Promise<Result> {
  requireDatabase(dataDir);
  const lock = await tryLockFolder(path.join(dataDir, "lock")).catch((error: unknown) => {
    throw cannotOpen(dataDir, error);
  });
  lock?.release();
  if (lock) return readStopped(dataDir, (url) => work(url, false));
  const sockets = reachSockets(partOf(dataDir, "sockets"));
  return work(sockets.url, true).finally(sockets.leave);
}
