import path from "node:path";
import { type Command, Option } from "commander";
import { log } from "@/lib/base/log";
import { isClickHouseSet } from "@/lib/base/settings";
import { SetupError } from "@/lib/base/setup-error";
import { joinEmbedded } from "@/lib/db/embedded/read-embedded";
import { migrate } from "@/lib/db/migrate";
import { withClient } from "@/lib/db/migration/connect";
import { readHistory } from "@/lib/db/migration/history";
import { readMigrations } from "@/lib/db/migration/read-migrations";
import { failure, isInUse } from "@/lib/features/backup";
import type { Home, MoveOutcome, MoveProgress } from "@/lib/rows";
import { createProgress } from "./files/progress";
import { withRowStore } from "./row-store";
import { readSettings, type Settings } from "./settings";
import type { Installation } from "./web-server";

const NAMES: Record<Home, string> = { postgres: "Postgres", clickhouse: "ClickHouse" };

const HELP = `
Run it with the TOKENSCOPE_CLICKHOUSE_URL, and the DATABASE_URL or --data-dir, that Tokenscope
runs with. Tokenscope may be running or stopped. If the command is cut off, run it again to go on,
or move to the store that still has the rows to give the move up.`;

const count = (rows: number): string => rows.toLocaleString("en-US");

function lineOf(progress: MoveProgress, to: string, from: string): string {
  switch (progress.phase) {
    case "preparing":
      return `Preparing ${to}`;
    case "copying":
      return `Copied ${count(progress.rows)} of ${count(progress.of)} rows`;
    case "catching up":
      return "Copying what has changed meanwhile";
    case "checking":
      return `Checked the totals of ${count(progress.rows)} of ${count(progress.of)} rows`;
    case "paused":
      return "Writes wait while the last changes are copied and checked";
    case "dropping":
      return `The rows are in ${to}. Emptying ${from}`;
    case "waiting":
      return `Waiting: ${progress.cause}`;
  }
}

function describe(outcome: MoveOutcome, to: Home, from: string): string[] {
  if (outcome.kind === "already there") return [`The rows are already in ${NAMES[to]}: there is nothing to move.`];
  const setting =
    to === "clickhouse"
      ? "A server that lacks TOKENSCOPE_CLICKHOUSE_URL takes rows but shows none: set it, and restart."
      : "Tokenscope no longer needs TOKENSCOPE_CLICKHOUSE_URL.";
  if (outcome.kind === "cleared") {
    if (!outcome.left)
      return [`The rows are in ${NAMES[to]}, and what an unfinished move left in ${from} is gone.`, setting];
    const cause = isClickHouseSet()
      ? "this ClickHouse does not have"
      : "without TOKENSCOPE_CLICKHOUSE_URL it cannot drop";
    return [
      `The rows are in Postgres, and the move is over. But ${cause} the move's table, ${outcome.left}: drop that if it still exists.`,
    ];
  }
  const { rows, pausedMs, renamed } = outcome;
  return [
    `Moved ${count(rows)} rows to ${NAMES[to]}. Every day's totals agreed, and writes waited for ${(pausedMs / 1000).toFixed(1)} s.`,
    ...(renamed.length > 0
      ? [
          `Rows whose id another call had taken now end in their time, as ${JSON.stringify(renamed[0])} does: ${count(renamed.length)} in all.`,
        ]
      : []),
    setting,
  ];
}

/** An earlier release that is running would go on reading the emptied store. `isRunning` is known only of the embedded database. */
async function migrateIfIdle(url: string, folder: string, isRunning: boolean | undefined): Promise<void> {
  const migrations = readMigrations(folder);
  await withClient(url, async (client) => {
    const { length } = await readHistory(client, migrations);
    if (length === 0)
      throw new SetupError("This database has no Tokenscope tables: give the DATABASE_URL that Tokenscope runs with.");
    if (length < migrations.length && (isRunning ?? (await isInUse(client))))
      throw new SetupError("An earlier release is running on this database: restart it on this one, then move.");
  });
  await migrate(url, folder);
}

async function runMove(to: Home, settings: Settings, root: string): Promise<void> {
  const from = NAMES[to === "postgres" ? "clickhouse" : "postgres"];
  // A failure is told in a sentence.
  log.level = "silent";
  const progress = createProgress();
  let phase: MoveProgress["phase"] | undefined;
  function onProgress(next: MoveProgress): void {
    (next.phase === phase ? progress.show : progress.say)(lineOf(next, NAMES[to], from));
    phase = next.phase;
  }
  async function moveIn(url: string, isRunning?: boolean): Promise<MoveOutcome> {
    await migrateIfIdle(url, path.join(root, "prisma/migrations"), isRunning);
    return withRowStore(url, settings, (store) => store.moveRows(to, { onProgress }))
      .catch(
        failure(
          (cause) => `The move stopped (${cause.replace(/\.$/, "")}): mend that, and run it again. No row was lost.`,
        ),
      )
      .finally(progress.end);
  }
  const outcome = await (settings.databaseUrl ? moveIn(settings.databaseUrl) : joinEmbedded(settings.dataDir, moveIn));
  console.log(describe(outcome, to, from).join("\n"));
}

export function addMoveCommand(program: Command, { root }: Installation): void {
  program
    .command("move")
    .description("move the rows to ClickHouse, or back to Postgres, while they keep arriving")
    .addOption(new Option("--to <store>", "where to keep them").choices(Object.keys(NAMES)).makeOptionMandatory())
    .addHelpText("after", HELP)
    .action(({ to }: { to: Home }) => runMove(to, readSettings(program.opts(), process.env), root));
}
