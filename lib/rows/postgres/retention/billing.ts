import { groupBy } from "@/lib/base/group-by";
import { DAY } from "@/lib/base/time-range";
import { epochMs, sql } from "@/lib/db/sql";
import { type Aggregation, type Aggregator, type GroupTotals, sumOfTotals } from "@/lib/query/aggregation";
import { LINE_DIMENSIONS } from "@/lib/query/billed-usage";
import { NO_HORIZON } from "@/lib/query/horizon";
import type { MeasureName } from "@/lib/query/measures";
import { withToolCost } from "@/lib/query/tool-cost";
import { confined, type Confinement } from "../../confinement";
import type { Billing } from "../../row-store";
import { Tally } from "../../tally";
import type { Moments } from "../read/moments";
import { readChanges } from "../rollups/day-changes";
import { startOfDay } from "../rollups/days";
import { scanRows } from "../rollups/read-plan";
import { rangeSql } from "../sql/dialect";
import { type Expiry, readExpired, selectExpiry, selectFirstUsage, selectResentDays } from "./expired-usage";

/**
 * Adds up the kept sums and, with `horizon`, the rows that have expired and are yet to become sums. Their rollups cannot be
 * trusted, so it reads the rows: a day at a time, each with its sums in one moment, since the deletion goes on meanwhile.
 */
async function expiredTotals(
  moments: Moments,
  aggregation: Aggregation,
  { lifts, horizon = 0, lost_before = 0 }: Partial<Expiry>,
): Promise<GroupTotals[]> {
  const tally = new Tally(aggregation);
  const { to: end } = aggregation.range;
  for (let { from } = aggregation.range; from < end;) {
    await moments.use(async ({ session }) => {
      const undeleted = { from: Math.max(from, lost_before), to: Math.min(end, horizon) };
      const [oldest] = await session.rows<{ at: number | null }>(
        sql`SELECT ${epochMs(sql`min("timestamp")`)} AS at FROM traces WHERE ${rangeSql(undeleted)}`,
      );
      const { at } = oldest!;
      const to = at === null ? end : Math.min(end, startOfDay(at) + DAY);
      tally.add(await readExpired(session, { ...aggregation, range: { from, to } }, lifts));
      from = to;
      if (at === null) return;
      tally.add(await scanRows(session, { ...aggregation, range: { from: at, to } }));
      if (!moments.mustStay) await moments.leave();
    });
  }
  return tally.toTotals((group) => ({ bucket: 0, group }));
}

/** Of each group, the totals of the sending with the most calls, then the most cost. The first wins a tie. */
function fullest(sendings: GroupTotals[][]): GroupTotals[] {
  const sum = (groups: GroupTotals[], measure: MeasureName): number =>
    groups.reduce((total, totals) => total + totals.total(measure), 0);
  const best = new Map<string, GroupTotals[]>();
  for (const [key, groups] of sendings.flatMap((sending) => [...groupBy(sending, ({ group }) => group!)])) {
    const held = best.get(key);
    const lead = (measure: MeasureName): number => sum(groups, measure) - sum(held ?? [], measure);
    if (!held || (lead("requests") || lead("spend_nanos")) > 0) best.set(key, groups);
  }
  return [...best.values()].flat();
}

/**
 * Adds the rows that have expired to those that `retained` gives, so that retention changes no statement.
 * Once the horizon is lifted the same calls can come again, and their ids are gone: such a day counts its fullest sending.
 */
function withExpiredUsage(
  moments: Moments,
  confinement: Confinement,
  retained: Aggregator,
  expiry: Expiry,
): Aggregator {
  const own = (part: Aggregation): Aggregation => ({ ...part, conditions: confined(confinement, part.conditions) });
  const expired = (which: Partial<Expiry>): Aggregator =>
    withToolCost((part) => expiredTotals(moments, own(part), which));
  const storedAndKept = async (part: Aggregation, lifts?: number): Promise<GroupTotals[]> => [
    ...(await retained(part)),
    ...(await expired({ ...expiry, lifts })(part)),
  ];

  async function resentDay(part: Aggregation, earlier: number[]): Promise<GroupTotals[]> {
    const byLine = { ...part, groupBy: [...LINE_DIMENSIONS] };
    const sendings = [await storedAndKept(byLine, expiry.lifts)];
    for (const lifts of earlier) if (lifts < expiry.lifts) sendings.push(await expired({ lifts })(byLine));
    const places = part.groupBy.map((dimension) => byLine.groupBy.findIndex((name) => name === dimension));
    return fullest(sendings).map((totals) =>
      sumOfTotals(
        [totals],
        0,
        places.map((at) => totals.group![at] ?? null),
      ),
    );
  }

  return async (aggregation) => {
    if (expiry.horizon === NO_HORIZON && expiry.lifts === 0) return retained(aggregation);
    const parts: GroupTotals[][] = [];
    let { from } = aggregation.range;
    const upTo = (end: number): Aggregation => {
      const range = { from, to: Math.min(Math.max(from, end), aggregation.range.to) };
      from = range.to;
      return { ...aggregation, range };
    };
    for (const { day, lifts } of await moments.use(({ session }) => selectResentDays(session, aggregation.range))) {
      if (from < day) parts.push(await storedAndKept(upTo(day)));
      parts.push(await resentDay(upTo(day + DAY), lifts));
    }
    if (from < aggregation.range.to) parts.push(await storedAndKept(upTo(Infinity)));
    return parts.flat();
  };
}

/** `retained` adds up the rows from the horizon on. */
export async function billingIn(moments: Moments, confinement: Confinement, retained: Aggregator): Promise<Billing> {
  moments.noteBilling();
  const expiry = await moments.use(({ session }) => selectExpiry(session));
  return {
    lostBefore: expiry.lost_before,
    aggregate: withExpiredUsage(moments, confinement, retained, expiry),
    first: () => moments.use(({ session }) => selectFirstUsage(session, confinement)),
    changes: () => moments.use(({ session, builtFrom }) => readChanges(session, builtFrom)),
  };
}
