import { Command, Option } from "commander";
import { startTestClickHouse } from "@/lib/rows/clickhouse/testing/server";
import { scratchServer } from "../on-server";
import { atLeast } from "../options";
import { MACHINE, printReport, record, rounded } from "../report";
import { scratchFolder } from "../site";
import { BATCH_ROWS, END } from "../traffic";
import { ingestBesidePostgres, POSTED } from "./ingest";
import { adoptRows, loadDays } from "./multiply";
import { besideHandWritten, otherReads, overview } from "./questions";
import { bytesPerRow, ClickHouse, closeSite, openSite, tableOf } from "./site";

const TENANTS = 5000;
/** Postgres holds few rows here, and ClickHouse needs the rest. */
const POSTGRES_SHARE_OF_MEMORY = 0.05;
const PARTS = ["ingest", "overview", "questions", "others"];

const command = new Command("npm run bench:clickhouse --")
  .option(
    "--rows <counts...>",
    "rows over the thirty days, a table for each (default: 10000000 100000000)",
    (text, earlier: number[] = []) => [...earlier, atLeast(1_000_000)(text)],
  )
  .option("--posted <count>", "rows that are timed on their way into each store", atLeast(BATCH_ROWS), 300_000)
  .option("--data-dir <folder>", "keep ClickHouse's tables there, so that a later run need not load them")
  .option("--server <url>", "a Postgres server on this machine, as a superuser")
  .addOption(new Option("--only <parts...>", "run only these parts").choices(PARTS))
  .parse();
const options = command.opts<{ rows?: number[]; posted: number; dataDir?: string; server?: string; only?: string[] }>();
const { rows = [10_000_000, 100_000_000], posted, dataDir = scratchFolder(), server, only = PARTS } = options;

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

const serverUrl = server ?? (await scratchServer(POSTGRES_SHARE_OF_MEMORY));
const engine = await startTestClickHouse(["--data-dir", dataDir]);
const clickhouse = new ClickHouse(engine.url);
const shapes = rows.toSorted((a, b) => a - b).map((size) => ({ rows: size, tenants: TENANTS, end: END }));

const hasPosted = (await clickhouse.ask(`SELECT 1 FROM system.tables WHERE name = '${tableOf(POSTED)}'`)).length > 0;
if (only.includes("ingest") || !hasPosted)
  await ingestBesidePostgres(serverUrl, clickhouse, shapes.at(-1)!, Math.ceil(posted / BATCH_ROWS));

for (const shape of only.some((part) => part !== "ingest") ? shapes : []) {
  const [table, isLargest] = [tableOf(String(shape.rows)), shape === shapes.at(-1)];
  const site = await openSite(serverUrl, String(shape.rows), shape, clickhouse);
  await loadDays(clickhouse, tableOf(POSTED), table, shape);
  await adoptRows(site);
  await clickhouse.untilMerged();
  record([`**${shape.rows.toLocaleString("en-US")} rows**`, ""]);
  record(["Bytes a loaded row", rounded((await bytesPerRow(clickhouse, table)).all)]);
  const loaded = { site, clickhouse, table };
  if (only.includes("overview")) await overview(loaded, isLargest);
  if (only.includes("questions") && isLargest) await besideHandWritten(loaded);
  if (only.includes("others") && isLargest) await otherReads(loaded);
  await closeSite(site);
}
const [engineRow] = await clickhouse.ask("SELECT version() AS version");
await engine.stop();
printReport(`${TENANTS.toLocaleString("en-US")} tenants on ClickHouse ${engineRow!.version} (chdb); ${MACHINE}.`);
process.exit(0);
