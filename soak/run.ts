import { Command, InvalidArgumentError, Option } from "commander";
import { Ledger } from "@/e2e/support/ledger";
import { withBystander } from "./bystander";
import { runFaults } from "./clickhouse/run-faults";
import { runKillRounds } from "./kill-rounds";
import { runManyTenants } from "./many-tenants";
import { type Database, HEAP_CAP_MB, Site } from "./site";

const DATABASES: Database[] = ["embedded", "postgres"];

function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number.");
}

const { rounds, seed, database, tenants, clickhouse } = new Command("npm run soak --")
  .option("--rounds <count>", "kills that must land, on each database", wholeNumber, 50)
  .option("--seed <number>", "decides the moments of the kills", wholeNumber, 1)
  .addOption(new Option("--database <name>", "run on this one alone").choices(DATABASES))
  .option("--tenants <count>", "afterwards, give this many tenants a row each", wholeNumber, 0)
  .addOption(
    new Option("--clickhouse <faults>", "instead, keep the rows in ClickHouse, through this many faults")
      .argParser(wholeNumber)
      .conflicts(["rounds", "database", "tenants"]),
  )
  .parse()
  .opts<{ rounds: number; seed: number; database?: Database; tenants: number; clickhouse?: number }>();

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

const figure = (count: number): string => count.toLocaleString("en-US");

const tally = (kinds: string[]): string[] =>
  [...new Set(kinds)].sort().map((kind) => `  ${kind}: ${kinds.filter((one) => one === kind).length}`);

async function soakClickHouse(faults: number): Promise<string> {
  const start = Date.now();
  const report = await runFaults({ faults, seed, onFault: console.error });
  return [
    `clickhouse, seed ${seed}: ${report.struck.length} faults struck, in ${Math.round((Date.now() - start) / 1000)} s`,
    ...tally(report.struck),
    `  rows: ${figure(report.acknowledged)} acknowledged, ${figure(report.stored)} stored and compared`,
    `  meanwhile: ${report.resends} resends, ${report.conflicts} conflicting posts, ${report.priceChanges} changes of price`,
    `  queries: ${figure(report.answered)} counted every acknowledged row, and ${figure(report.refused)} gave no figure`,
    "  none lost, doubled, changed or mispriced; totals agree",
  ].join("\n");
}

async function soak(on: Database): Promise<string> {
  const start = Date.now();
  const report = await runKillRounds({ database: on, rounds, seed, onKill: console.error });
  const kills = report.landed.map(({ victim, activity }) => `${victim} during ${activity}`);
  return [
    `${on}, seed ${seed}: ${rounds} kills landed and ${report.missed} came too late, in ${Math.round((Date.now() - start) / 1000)} s`,
    ...tally(kills),
    `  rows: ${figure(report.acknowledged)} acknowledged, ${figure(report.inDoubt)} left in doubt by a kill, ${figure(report.checked)} compared over all checks`,
    "  none lost, doubled, changed or mispriced; rollups agree; no orphan",
  ].join("\n");
}

function crowd(on: Database): Promise<string> {
  return Site.with(on, async (site) => {
    const ledger = new Ledger();
    const { result: refused } = await withBystander(site.url, ledger, () => runManyTenants(site, tenants));
    await ledger.check(site.url);
    const memory = `${site.webServer().megabytes} MB resident at the end, under a heap cap of ${HEAP_CAP_MB} MB`;
    return `${on}, ${figure(tenants)} tenants: totals right; ${memory}; refused with 422: ${refused.join(", ") || "nothing"}`;
  });
}

if (clickhouse !== undefined) console.log(await soakClickHouse(clickhouse));
else {
  for (const on of database ? [database] : DATABASES) {
    if (rounds > 0) console.log(await soak(on));
    if (tenants > 1) console.log(await crowd(on));
  }
}
