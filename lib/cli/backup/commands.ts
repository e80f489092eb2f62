import os from "node:os";
import path from "node:path";
import type { Command } from "commander";
import { log } from "@/lib/base/log";
import { type Migration, readMigrations } from "@/lib/db/migration/read-migrations";
import { readSettings, type Settings } from "../settings";
import type { Installation } from "../web-server";
import { runBackup } from "./backup-command";
import { type RestoreFlags, runRestore } from "./restore-command";

const DATABASE_HELP = `
The database is the one that the same settings would start Tokenscope on: DATABASE_URL, or else
the embedded one in --data-dir (TOKENSCOPE_DATA_DIR, default ~/.tokenscope). With
TOKENSCOPE_CLICKHOUSE_URL set, a backup reads the rows that are there, and a restore puts them there.

A backup holds no session. With TOKENSCOPE_BACKUP_PASSPHRASE set for both commands, it carries
alert destinations' URLs and signing secrets, encrypted. Otherwise it leaves them out.`;

export function addBackupCommands(program: Command, { root }: Installation): void {
  function prepare(): [Settings, Migration[]] {
    // Exiting, unlike dying of the signal, lets drafts and copies be removed.
    for (const signal of ["SIGINT", "SIGTERM"] as const) {
      process.once(signal, () => process.exit(128 + os.constants.signals[signal]));
    }
    // The log goes to standard output, as a backup may, and a failure is told in a sentence.
    log.level = "silent";
    return [readSettings(program.opts(), process.env), readMigrations(path.join(root, "prisma/migrations"))];
  }

  program
    .command("backup")
    .description("write everything to one file, whether Tokenscope is running or not")
    .argument("[file]", "where to write; - for standard output", "-")
    .addHelpText("after", DATABASE_HELP)
    .action((file: string) => runBackup(file, ...prepare()));

  program
    .command("restore")
    .description("load a backup, all or nothing, while Tokenscope is stopped")
    .argument("<file>", "a backup of this release or an earlier one; - for standard input")
    .option("--replace", "restore even if the database holds data, which is then gone from it")
    .option("--without-secrets", "restore a backup whose passphrase is lost")
    .option("--check", "only check that the backup is whole and can be restored")
    .addHelpText("after", DATABASE_HELP)
    .action((file: string, flags: RestoreFlags) => runRestore(file, flags, ...prepare()));
}
