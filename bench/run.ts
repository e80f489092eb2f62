import { Command, Option } from "commander";
import { atLeast } from "./options";
import { benchOnEmbedded, SHARED_PARTS } from "./on-embedded";
import { benchOnServer, PARTS, scratchServer } from "./on-server";
import { MACHINE, printReport, record } from "./report";
import { END } from "./traffic";

const command = new Command("npm run bench --")
  .option(
    "--rows <counts...>",
    "rows over the thirty days, a run for each (default: 1000000 10000000; embedded, 1000000)",
    (text, earlier: number[] = []) => [...earlier, atLeast(20_000)(text)],
  )
  .option("--tenants <count>", "tenants that share them", atLeast(1), 5000)
  .addOption(new Option("--embedded", "measure the embedded database, with no peers").conflicts("server"))
  .option(
    "--server <url>",
    "a Postgres server on this machine, as a superuser; its databases are kept for the next run",
  )
  .addOption(
    new Option("--only <parts...>", "after the load, run only these parts").choices([...Object.keys(PARTS), "none"]),
  )
  .parse();
const { rows, tenants, embedded, server, only } = command.opts<{
  rows?: number[];
  tenants: number;
  embedded?: true;
  server?: string;
  only?: string[];
}>();

const serverOnly = embedded && only?.find((name) => name !== "none" && !(name in SHARED_PARTS));
if (serverOnly) command.error(`The part ${serverOnly} needs a Postgres server, so it cannot go with --embedded.`);

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

const isWanted = (part: string): boolean => only?.includes(part) ?? true;
const serverUrl = embedded ? null : (server ?? (await scratchServer()));
const sizes = rows ?? (embedded ? [1_000_000] : [1_000_000, 10_000_000]);
let database = "";
for (const size of sizes.toSorted((a, b) => a - b)) {
  record([`**${size.toLocaleString("en-US")} rows**`, ""]);
  const shape = { rows: size, tenants, end: END };
  database = await (serverUrl ? benchOnServer(serverUrl, shape, isWanted) : benchOnEmbedded(shape, isWanted));
}
printReport(`${tenants.toLocaleString("en-US")} tenants on ${database}; ${MACHINE}.`);
process.exit(0);
