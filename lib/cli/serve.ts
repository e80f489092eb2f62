import path from "node:path";
import { log } from "@/lib/base/log";
import { outliveFailedWrites, printAsRecords } from "@/lib/base/logging/console";
import { checkSettings, logFormat } from "@/lib/base/observe-settings";
import { SetupError } from "@/lib/base/setup-error";
import { type EmbeddedDatabase, startEmbedded } from "@/lib/db/embedded/start-embedded";
import { migrate } from "@/lib/db/migrate";
import { KEY_MARK } from "@/lib/features/access/secrets";
import { requireFreeAddress } from "./address";
import { announce } from "./announce";
import { openRowStore } from "./open-row-store";
import type { Settings } from "./settings";
import { type Installation, startWebServer } from "./web-server";

// How the web server ends when a signal to the whole process group reaches it first.
const ASKED_TO_STOP: unknown[] = [130, 143, "SIGINT", "SIGTERM"];
const NEVER = new Promise<never>(() => {});

function stopRequested(): Promise<"stop"> {
  return new Promise((resolve) => {
    // The listeners stay, since Ctrl+C can arrive twice: from the terminal and from npm.
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve("stop"));
  });
}

function openDatabase({ databaseUrl, dataDir }: Settings): Promise<EmbeddedDatabase> | EmbeddedDatabase {
  return databaseUrl ? { url: databaseUrl, crashed: NEVER, stop: async () => {} } : startEmbedded(dataDir);
}

function failUnlessAsked(status: number | string): void {
  if (ASKED_TO_STOP.includes(status)) return;
  throw new SetupError(`The web server stopped unexpectedly (${status}): start Tokenscope again.`);
}

function failOnCrash(error: unknown): never {
  throw new SetupError(`The embedded database failed (${String(error)}): check for a full disk, and start again.`);
}

/** Senders read the same variable, so a shared file of settings would make an ingest key an admin's. */
function refuseIssuedKey({ apiKey }: Settings): void {
  if (!apiKey?.startsWith(KEY_MARK)) return;
  throw new SetupError(
    "TOKENSCOPE_API_KEY holds a key made in Settings, which would become an admin key here: unset it for the server, or choose another value.",
  );
}

/** Runs the database and the web server until asked to stop, or until either fails. */
export async function serve(settings: Settings, installation: Installation): Promise<void> {
  checkSettings();
  refuseIssuedKey(settings);
  outliveFailedWrites();
  if (logFormat() === "json") printAsRecords();
  const stopping = stopRequested();
  await requireFreeAddress(settings);
  const database = await openDatabase(settings);
  try {
    const migrations = path.join(installation.root, "prisma/migrations");
    if ((await Promise.race([stopping, migrate(database.url, migrations)])) === "stop") return;
    const home = await Promise.race([stopping, openRowStore(database.url, settings)]);
    if (home === "stop") return;

    // Opening the database can take seconds, in which the port may have been taken.
    await requireFreeAddress(settings);
    const server = startWebServer(settings, database.url, installation);
    await Promise.race([
      stopping,
      server.exited.then(failUnlessAsked),
      database.crashed.then(failOnCrash),
      announce(settings, home).then(() => NEVER),
    ]).finally(server.stop);
  } finally {
    await database.stop().catch((err: unknown) => log.error({ err }, "The database did not close"));
  }
}
