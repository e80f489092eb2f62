import { createHash } from "node:crypto";
import { Ledger } from "@/e2e/support/ledger";
import { ACTIVITIES, type ActivityName } from "./activities";
import { Prices } from "./prices";
import { type Database, Site, type Victim } from "./site";
import { until } from "./until";

const NAMES = Object.keys(ACTIVITIES) as ActivityName[];
const VICTIMS: Record<Database, Victim[]> = {
  embedded: ["launcher", "server"],
  postgres: ["postgres", "server", "launcher"],
};
/** Every round reads every row, so a database is replaced once it has met each pair of victim and activity. */
const ROUNDS_PER_DATABASE = 9;
const MOST_MISSES = 10;

export interface KillOptions {
  database: Database;
  rounds: number;
  seed: number;
  onKill?(line: string): void;
}

export interface KillReport {
  /** The rounds, each of which ends with a kill that is known to have cut its activity short. */
  landed: { activity: ActivityName; victim: Victim }[];
  /** Kills that came too late. They are checked all the same, and their round is tried again. */
  missed: number;
  acknowledged: number;
  /** Rows of posts that a kill left without an answer. */
  inDoubt: number;
  /** Stored rows compared with the ledger, over all the checks. */
  checked: number;
}

export const fractionOf = (...parts: unknown[]): number =>
  createHash("sha256").update(parts.join()).digest().readUInt32BE() / 2 ** 32;

async function runOn(site: Site, { database, rounds, seed, onKill }: KillOptions, report: KillReport): Promise<void> {
  const [ledger, prices] = [new Ledger(), new Prices(site)];
  await prices.start();
  const check = async (rolledUp = false): Promise<void> => {
    await until("repricing is done", prices.areSettled);
    report.checked += (await ledger.check(site.url, { costOf: prices.costOf, rolledUp })).stored;
  };

  const last = Math.min(rounds, report.landed.length + ROUNDS_PER_DATABASE);
  for (let misses = 0; report.landed.length < last;) {
    const round = report.landed.length;
    const turn = round % NAMES.length;
    const activity = NAMES[turn]!;
    const victim = VICTIMS[database][(turn + Math.floor(round / NAMES.length)) % VICTIMS[database].length]!;
    const doubtedBefore = ledger.inDoubt;
    const hasLanded = await ACTIVITIES[activity]({
      site,
      ledger,
      prices,
      moment: fractionOf(seed, database, round, misses) / 2 ** misses,
      kill: site.aimAt(victim),
      recover: () => site.recover({ mayStart: victim !== "postgres" }),
    });
    const doubted = ledger.inDoubt - doubtedBefore;
    report.inDoubt += doubted;
    // Checked before anything is sent again, and what is sent again is checked with the next round.
    await check();
    await ledger.resend(site.url);

    const outcome = `${hasLanded ? "during" : "too late for"} ${activity}`;
    onKill?.(
      `${database} ${round + 1}: killed ${victim} ${outcome}; ${ledger.acknowledged} rows acknowledged, ${doubted} in doubt`,
    );
    if (hasLanded) report.landed.push({ activity, victim });
    else report.missed++;
    misses = hasLanded ? 0 : misses + 1;
    if (misses > MOST_MISSES) throw new Error(`No kill of the ${victim} could be made to land during ${activity}.`);
  }
  await check(true);
  report.acknowledged += ledger.acknowledged;
}

/** Kills with SIGKILL, round after round, and throws at the first row or total that is wrong. */
export async function runKillRounds(options: KillOptions): Promise<KillReport> {
  const report: KillReport = { landed: [], missed: 0, acknowledged: 0, inDoubt: 0, checked: 0 };
  while (report.landed.length < options.rounds) {
    await Site.with(options.database, (site) => runOn(site, options, report));
  }
  return report;
}
