import path from "node:path";
import { missingUrlResult } from "@/lib/base/destination-secrets";
import { isClickHouseSet } from "@/lib/base/settings";
import { SetupError } from "@/lib/base/setup-error";
import type { Migration } from "@/lib/db/migration/read-migrations";
import {
  type BackupPart,
  checkBackup,
  type DestinationSecrets,
  FORMAT_WITH_SECRETS,
  type Header,
  migrationsOf,
  PASSPHRASE_VARIABLE,
  restoreDatabase,
  restoreEmbedded,
  unseal,
} from "@/lib/features/backup";
import { openLocalFile } from "../files/local-file";
import { createProgress } from "../files/progress";
import type { Settings } from "../settings";
import { describeDatabase } from "./describe-database";

export interface RestoreFlags {
  replace?: boolean;
  check?: boolean;
  withoutSecrets?: boolean;
}

function openSecrets({ sealed_secrets }: Header): DestinationSecrets[] {
  if (!sealed_secrets) return [];
  const passphrase = process.env[PASSPHRASE_VARIABLE];
  if (passphrase) return unseal(sealed_secrets, passphrase);
  throw new SetupError(
    `The backup's secrets are encrypted: set ${PASSPHRASE_VARIABLE}, or add --without-secrets. Nothing was changed.`,
  );
}

export async function runRestore(
  name: string,
  { replace = false, check = false, withoutSecrets = false }: RestoreFlags,
  settings: Settings,
  migrations: Migration[],
): Promise<void> {
  if (name === "-" && process.stdin.isTTY) throw new SetupError("Nothing is piped in: name the backup's file.");
  const file = await openLocalFile(name);
  const progress = createProgress();
  try {
    const { header, parts } = await checkBackup(file.open);
    migrationsOf(header, migrations);
    const secrets = withoutSecrets ? [] : openSecrets(header);
    const made = `made at ${header.created_at} by Tokenscope ${header.release}`;
    if (check) return progress.say(`The backup, ${made}, is whole, and this release can restore it.`);

    const store = isClickHouseSet() ? await import("@/lib/rows") : undefined;
    await store?.checkClickHouse();

    async function* shown(): AsyncGenerator<BackupPart> {
      for await (const part of parts()) {
        progress.show(`Loading: ${Math.floor(file.shareRead() * 100)}%`);
        yield part;
      }
      progress.show("Building indexes...");
    }
    const backup = { header, parts: shown };
    const restore = {
      backup,
      name: name === "-" ? "standard input" : path.basename(name),
      migrations,
      replace,
      secrets,
      clickHouse: store && { store, note: `Unfinished restore into ${describeDatabase(settings)}` },
    };
    const { traces, lacking, left, oldFolder } = settings.databaseUrl
      ? { ...(await restoreDatabase(settings.databaseUrl, restore)), oldFolder: null }
      : await restoreEmbedded(settings.dataDir, restore);

    const count = `${traces.toLocaleString("en-US")} trace ${traces === 1 ? "row" : "rows"}`;
    progress.say(
      `Restored the backup ${made}, with ${count}${restore.clickHouse ? " in ClickHouse" : ""}, into ${describeDatabase(settings)}.`,
    );
    progress.say(
      header.tokenscope_backup === FORMAT_WITH_SECRETS
        ? "This file holds usable sessions and secrets: replace it with a new backup."
        : "Everybody must sign in again. Passwords, keys and invitations work as before.",
    );
    for (const { name, type } of lacking)
      progress.say(`Alert destination ${JSON.stringify(name)}. ${missingUrlResult(type)}`);
    if (left) progress.say(left);
    const lacks = store && !left ? ", without any rows that it had in ClickHouse" : "";
    if (oldFolder)
      progress.say(`The old database is kept in ${oldFolder}${lacks}: delete it when you no longer need it.`);
  } finally {
    progress.end();
    await file.close();
  }
}
