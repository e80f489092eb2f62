import { setTimeout as sleep } from "node:timers/promises";
import type { Ledger } from "@/e2e/support/ledger";
import { LEDGER_DAYS } from "@/e2e/support/ledger-rows";
import { DAY } from "@/lib/base/time-range";
import type { QueryResult } from "@/lib/query/query";
import type { Prices } from "../prices";
import type { Site } from "../site";

export interface TrafficCounts {
  resends: number;
  conflicts: number;
  priceChanges: number;
  /** Queries that gave a figure, which was checked. */
  answered: number;
  /** Queries that got a 503, or no answer. */
  refused: number;
}

interface Traffic {
  sites: Site[];
  ledger: Ledger;
  prices: Prices;
  counts: TrafficCounts;
  random(): number;
  isOver(): boolean;
}

const OUTAGES = /"code":"(clickhouse_unavailable|clickhouse_behind|starting)"/;

async function post({ url }: Site, { ledger, counts, random }: Traffic): Promise<void> {
  const roll = random();
  if (roll < 0.1) counts.resends += Number(await ledger.repeat(url, random()));
  else if (roll < 0.15) counts.conflicts += Number(await ledger.repeat(url, random(), { output_tokens: 100_000 }));
  else if (roll < 0.2) await ledger.resend(url);
  // The few that are left on the first day are late.
  else await ledger.post(url, 1 + Math.floor(random() * 10), { ids: random() < 0.8, shiftMs: roll < 0.25 ? 0 : DAY });
}

/** A figure must count every row that was acknowledged before it was asked for, and none that was not sent. */
async function query({ url }: Site, { ledger, counts }: Traffic): Promise<void> {
  const least = ledger.acknowledged;
  const body = JSON.stringify({ ...LEDGER_DAYS, metrics: ["requests"] });
  const reply = await fetch(`${url}/api/v1/query`, { method: "POST", body })
    .then(async (answer) => ({ status: answer.status, text: await answer.text() }))
    .catch(() => null);
  if (!reply || OUTAGES.test(reply.text)) return void counts.refused++;
  if (reply.status !== 200) throw new Error(`A query got ${reply.status}: ${reply.text}`);
  const counted = (JSON.parse(reply.text) as QueryResult).rows[0]!.requests!;
  const most = ledger.acknowledged + ledger.inDoubt;
  if (counted < least || counted > most)
    throw new Error(`A query counted ${counted} rows, of ${least} acknowledged and ${most} sent.`);
  counts.answered++;
}

/** Posts to every server, asks each, and changes a price now and then, until it is over. Throws at the first wrong answer. */
export async function runTraffic(traffic: Traffic): Promise<void> {
  const { sites, prices, counts, isOver } = traffic;
  async function every(restMs: number, act: () => Promise<unknown>): Promise<void> {
    while (!isOver()) {
      await act();
      for (const end = Date.now() + restMs; Date.now() < end && !isOver();) await sleep(100);
    }
  }
  await Promise.all([
    ...sites.flatMap((site) => [every(400, () => post(site, traffic)), every(600, () => query(site, traffic))]),
    every(40_000, () => prices.change().then(() => counts.priceChanges++)),
  ]);
}
