import path from "node:path";
import type pg from "pg";
import { isClickHouseSet } from "@/lib/base/settings";
import { readEmbedded } from "@/lib/db/embedded/read-embedded";
import { withClient } from "@/lib/db/migration/connect";
import type { Migration } from "@/lib/db/migration/read-migrations";
import {
  dump,
  encodeBackup,
  failure,
  type Header,
  type LiveRows,
  Overtaken,
  PASSPHRASE_VARIABLE,
  requireLongEnough,
  writeAudit,
} from "@/lib/features/backup";
import { createProgress, megabytes } from "../files/progress";
import { withRowStore } from "../row-store";
import type { Settings } from "../settings";
import { describeDatabase } from "./describe-database";
import { openDestination } from "./save-backup";

const MOST_TRIES = 5;

export async function runBackup(file: string, settings: Settings, migrations: Migration[]): Promise<void> {
  const passphrase = process.env[PASSPHRASE_VARIABLE] || undefined;
  if (passphrase) requireLongEnough(passphrase);
  const destination = openDestination(file);
  const progress = createProgress();
  let bytes = 0;

  async function* counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      if ((bytes += chunk.length) >= 1e6) progress.show(megabytes(bytes));
      yield chunk;
    }
  }

  async function write(client: pg.Client, live?: LiveRows): Promise<void> {
    const parts = dump(client, migrations, passphrase, live);
    // Until the header has come nothing is written, so the backup can begin again.
    const header = (await parts.next()).value as Header;
    async function* whole(): typeof parts {
      yield header;
      yield* parts;
    }
    await destination.save(counted(encodeBackup(whole())));
  }

  async function backUp(readUrl: string, liveUrl: string): Promise<void> {
    const read = (live?: LiveRows): Promise<void> => withClient(readUrl, (client) => write(client, live));
    const reading = isClickHouseSet()
      ? withRowStore(liveUrl, settings, (store) => read({ store, url: liveUrl, isEmbedded: !settings.databaseUrl }))
      : read();
    await reading
      .catch(failure((cause) => `The backup to ${destination.name} failed (${cause}): mend that, and run it again.`))
      .finally(progress.end);
    // A standby, or a role that only reads, still gives a good backup.
    await withClient(liveUrl, (client) =>
      writeAudit(client, { action: "backup.created", subject: path.basename(destination.name), details: { bytes } }),
    ).catch((error: Error) => progress.say(`The audit log has no entry for this backup: ${error.message}`));
  }

  const { databaseUrl, dataDir } = settings;
  for (let tries = 1; ; tries++) {
    try {
      await (databaseUrl ? backUp(databaseUrl, databaseUrl) : readEmbedded(dataDir, backUp));
      break;
    } catch (error) {
      if (!(error instanceof Overtaken) || tries === MOST_TRIES) throw error;
    }
  }
  progress.say(`Backed up ${describeDatabase(settings)} to ${destination.name} (${megabytes(bytes)}).`);
  progress.say(
    passphrase
      ? `Alert destinations' URLs and signing secrets are in it, encrypted with ${PASSPHRASE_VARIABLE}.`
      : `Alert destinations' URLs and signing secrets are left out: set ${PASSPHRASE_VARIABLE} to carry them, encrypted.`,
  );
}
