// Imports a file of the benchmark's traffic with the command, and posts the same rows, each to an empty database.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { Command } from "commander";
import { startPostgresServer } from "@/lib/db/testing/postgres-server";
import { type Instance, startInstance } from "./instance";
import { INGEST_CLIENTS, ingestRate, LEFT_TO_GATHER, rolledUp } from "./load";
import { atLeast } from "./options";
import { compare, MACHINE, milliseconds, printReport, progress } from "./report";
import { scratchFolder } from "./site";
import { elapsedMs } from "./timing";
import { END, trafficBodies } from "./traffic";

const { rows } = new Command()
  .option("--rows <count>", "lines in the file", atLeast(1000), 1_000_000)
  .parse()
  .opts<{ rows: number }>();

/** The clock stops when the rollups have caught up. */
async function timeOnEmptyDatabase(load: (instance: Instance) => Promise<unknown>): Promise<number> {
  const postgres = await startPostgresServer();
  const instance = await startInstance({ DATABASE_URL: postgres.url });
  try {
    return await elapsedMs(() => load(instance).then(() => rolledUp(instance, LEFT_TO_GATHER)));
  } finally {
    await instance.stop();
    postgres.stop();
  }
}

const file = path.join(scratchFolder(), "calls.ndjson");

async function importFile({ url }: Instance): Promise<void> {
  const { stdout } = await promisify(execFile)(process.execPath, ["scripts/start.js", "import", file, "--url", url]);
  if (!stdout.startsWith(`${rows.toLocaleString("en-US")} accepted`)) throw new Error(`The import gave: ${stdout}`);
}

const bodies = [...trafficBodies({ rows, tenants: 5000, end: END }, 0, rows)];
for (const body of bodies) {
  const lines = (JSON.parse(body.toString()) as object[]).map((row) => `${JSON.stringify(row)}\n`);
  fs.appendFileSync(file, lines.join(""));
}
const megabytes = Math.round(fs.statSync(file).size / 1e6);
progress("Posting");
const posted = milliseconds(await timeOnEmptyDatabase((instance) => ingestRate(instance, bodies)));
progress("Importing");
const imported = milliseconds(await timeOnEmptyDatabase(importFile));
const work = `Importing ${rows.toLocaleString("en-US")} lines (${megabytes} MB), rolled up`;
compare(work, imported, `posting them from ${INGEST_CLIENTS} clients`, posted, { atMost: 1.5 });
printReport(MACHINE);
