import { setTimeout as sleep } from "node:timers/promises";
import { Ledger } from "@/e2e/support/ledger";
import { startPostgresServer } from "@/lib/db/testing/postgres-server";
import { startTestClickHouse, type TestClickHouse } from "@/lib/rows/clickhouse/testing/server";
import { fractionOf } from "../kill-rounds";
import { Prices } from "../prices";
import { Site } from "../site";
import { until } from "../until";
import { FAULT_KINDS, type FaultName } from "./faults";
import { type Send, tap } from "./tap";
import { runTraffic, type TrafficCounts } from "./traffic";

/** The other inserts go through, so that queries are answered too. */
const SHARE_OF_INSERTS = 0.7;
const PATIENCE_MS = 120_000;

export interface FaultOptions {
  faults: number;
  seed: number;
  onFault?(line: string): void;
}

export interface FaultReport extends TrafficCounts {
  struck: FaultName[];
  acknowledged: number;
  stored: number;
}

function seeded(...seed: unknown[]): () => number {
  let draws = 0;
  return () => fractionOf(...seed, draws++);
}

function shuffledFaults(count: number, random: () => number): FaultName[] {
  const deck = Object.entries(FAULT_KINDS).flatMap(([name, { share }]) =>
    Array<FaultName>(share).fill(name as FaultName),
  );
  return Array.from({ length: count }, (_, at) => ({ name: deck[at % deck.length]!, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ name }) => name);
}

/** Aims faults at the inserts that it is shown, until all have struck. One that misses is tried again. */
class Saboteur {
  readonly struck: FaultName[] = [];
  private readonly waiting: FaultName[] = [];
  private readonly busyTargets = new Set<string>();
  private readonly sends: { token: string; sender: Site }[] = [];
  private readonly random: () => number;
  private usualMs = 200;
  private struckAt = 0;
  private failure?: unknown;

  constructor(
    private readonly clickHouse: TestClickHouse,
    private readonly options: FaultOptions,
  ) {
    this.random = seeded(options.seed, "faults");
  }

  begin(): void {
    this.waiting.push(...shuffledFaults(this.options.faults, this.random));
    this.struckAt = Date.now();
  }

  readonly isOver = (): boolean => {
    if (this.failure) throw this.failure;
    if (Date.now() - this.struckAt > PATIENCE_MS) throw new Error("No fault has struck for two minutes.");
    return this.struck.length === this.options.faults;
  };

  meet(sender: Site, token: string, send: Send): void {
    this.sends.push({ token, sender });
    const next = this.waiting.findIndex((name) => !this.busyTargets.has(FAULT_KINDS[name].target));
    const isSpared = next < 0 || this.random() > SHARE_OF_INSERTS;
    (isSpared ? this.time(send) : this.strike(this.waiting.splice(next, 1)[0]!, sender, token, send)).catch(
      (error: unknown) => (this.failure = error),
    );
  }

  private async time(send: Send): Promise<void> {
    const start = performance.now();
    if ((await send()) && !this.busyTargets.has("clickhouse")) this.usualMs = performance.now() - start;
  }

  private async strike(name: FaultName, sender: Site, token: string, send: Send): Promise<void> {
    const { clickHouse, usualMs, random, sends } = this;
    const { target, strike } = FAULT_KINDS[name];
    const before = sends.length;
    const isSentByOther = (): boolean =>
      sends.slice(before).some((one) => one.token === token && one.sender !== sender);
    this.busyTargets.add(target);
    const hasStruck = await strike({ clickHouse, sender, send, usualMs, random, isSentByOther });
    this.busyTargets.delete(target);
    if (!hasStruck) return void this.waiting.unshift(name);
    this.struckAt = Date.now();
    this.options.onFault?.(`clickhouse ${this.struck.push(name)}: ${name}`);
  }
}

async function runOn(sites: Site[], saboteur: Saboteur, { seed }: FaultOptions): Promise<FaultReport> {
  const ledger = new Ledger();
  const prices = new Prices({
    // A price is set again until one server has acknowledged it.
    async ask<Reply>(path: string, body?: object) {
      for (let tries = 1; ; tries++) {
        try {
          return await sites[tries % sites.length]!.ask<Reply>(path, body);
        } catch (error) {
          if (tries === 60) throw error;
          await sleep(500);
        }
      }
    },
  });
  const counts = { resends: 0, conflicts: 0, priceChanges: 0, answered: 0, refused: 0 };
  await prices.start();
  saboteur.begin();
  await runTraffic({ sites, ledger, prices, counts, random: seeded(seed, "traffic"), isOver: saboteur.isOver });
  await until("repricing is done", prices.areSettled, 500);
  const { stored } = await ledger.check(sites[0]!.url, { costOf: prices.costOf, rolledUp: true });
  return { ...counts, struck: saboteur.struck, acknowledged: ledger.acknowledged, stored };
}

/** Runs two servers on one Postgres and one ClickHouse through the faults, and throws at the first row or total that is wrong. */
export async function runFaults(options: FaultOptions): Promise<FaultReport> {
  const clickHouse = await startTestClickHouse();
  const postgres = await startPostgresServer();
  const saboteur = new Saboteur(clickHouse, options);

  async function withServer<Result>(use: (site: Site) => Promise<Result>): Promise<Result> {
    let sender: Site;
    const { url, close } = await tap(clickHouse.url, (token, send) => saboteur.meet(sender, token, send));
    return Site.on(postgres, { TOKENSCOPE_CLICKHOUSE_URL: url }, (site) => use((sender = site))).finally(close);
  }

  process.once("exit", postgres.stop);
  try {
    return await withServer((one) => withServer((other) => runOn([one, other], saboteur, options)));
  } finally {
    process.off("exit", postgres.stop);
    postgres.stop();
    await clickHouse.stop();
  }
}
