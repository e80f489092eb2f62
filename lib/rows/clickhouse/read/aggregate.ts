import { createHash } from "node:crypto";
import { sumOf } from "@/lib/base/sum-of";
import { sql } from "@/lib/db/sql";
import type { GroupTotals } from "@/lib/query/aggregation";
import { bucketsWithin } from "@/lib/query/buckets";
import type { TimedAggregation } from "@/lib/query/by-outcome";
import type { Condition } from "@/lib/query/filters";
import { LongRead } from "../../long-read";
import { keep, recall } from "../../partials-cache";
import { FEW_ROWS, isBeyondRollups } from "../../postgres/read/exactness";
import { indexedOf, sliceRows } from "../../postgres/read/slices";
import { workPerRow } from "../../postgres/read/work";
import { type Partials, Tally } from "../../tally";
import { selectColumns } from "../connection/client";
import { addUpExactly, numberBuckets, placeOf, readPartials } from "./add-up";
import { totalsFor, piecesOf } from "./plan";
import { liveSql, sourceOf } from "./rows";
import { type Run, runsOfDays } from "./runs-of-days";
import { daysIn, requireWhole, type View } from "./view";

/** It asks ClickHouse only if the days' counts leave it open. */
async function holdsAtMost(
  view: View,
  { range }: TimedAggregation,
  conditions: Condition[],
  most: number,
): Promise<boolean> {
  const days = daysIn(view, range);
  if (sumOf(days, ({ rows }) => rows) <= most) return true;
  const inWholeDays = sumOf(days, ({ from, to, rows }) => (from >= range.from && to <= range.to ? rows : 0));
  if (conditions.length === 0 && inWholeDays > most) return false;
  const [[rows]] = await selectColumns<[number[]]>(
    sql`SELECT count() FROM (SELECT 1 FROM ${liveSql(sourceOf(view, range, conditions))} LIMIT ${most + 1})`,
  );
  return rows! <= most;
}

/** The same questions get exact percentiles as on Postgres, so that the stores give the same figures. */
async function isExact(view: View, aggregation: TimedAggregation, visible: Condition[]): Promise<boolean> {
  if (aggregation.distributions.length === 0) return false;
  const most = Math.floor(sliceRows() / workPerRow(aggregation));
  if (isBeyondRollups(aggregation) && (await holdsAtMost(view, aggregation, indexedOf(aggregation.conditions), most)))
    return true;
  return holdsAtMost(view, aggregation, visible, FEW_ROWS);
}

/** Its buckets are cut to the run, so that it is the same question within any range. */
function over(aggregation: TimedAggregation, { from, to }: Run): TimedAggregation {
  const { buckets } = aggregation;
  return { ...aggregation, range: { from, to }, buckets: buckets && bucketsWithin(buckets, { from, to }) };
}

function nameOf(aggregation: TimedAggregation): string {
  const { range, buckets, conditions, groupBy, bounds, measures, distributions, distinct, only } = aggregation;
  const question = JSON.stringify([
    range,
    buckets?.starts,
    buckets?.slots,
    conditions,
    groupBy,
    bounds,
    measures,
    distributions,
    distinct,
    only,
  ]);
  return createHash("sha256").update(`ClickHouse ${question}`).digest("base64");
}

/** Scans the rows newest first, but for the runs of days that are kept from an earlier question and have not changed. */
async function scanInRuns(
  view: View,
  aggregation: TimedAggregation,
  runs: Run[],
  add: (partials: Partials, from: number) => void,
): Promise<void> {
  const parts = runs.map((run) => {
    const asked = over(aggregation, run);
    const key = { name: nameOf(asked), stamp: run.stamp };
    return { run, asked, key, kept: recall(key) };
  });
  const long = new LongRead(
    sumOf(parts, ({ run, kept }) => (kept ? 0 : run.rows)),
    { isEven: true },
  );
  for (const { run, asked, key, kept } of parts) {
    const partials = kept ?? (await long.slice(run.rows, () => readPartials(view, asked, piecesOf(run, []))));
    if (!kept) keep(key, partials, parts.length);
    add(partials, run.from);
  }
}

/** `visible` is what confines the caller. */
export async function aggregate(view: View, asked: TimedAggregation, visible: Condition[]): Promise<GroupTotals[]> {
  const { range, byOutcome, only, onPartial } = asked;
  requireWhole(view, range);
  if (range.from >= range.to) return [];
  if (await isExact(view, asked, visible)) return addUpExactly(view, asked);

  // In any order the winners are the same question.
  const aggregation = { ...asked, only: only?.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1)) };
  const tally = new Tally(aggregation);
  const totals = (): GroupTotals[] => tally.toTotals((keys) => placeOf(aggregation, keys));
  const [usable, days] = [totalsFor(aggregation), daysIn(view, range)];
  // A day's stamp says nothing of the calls that ended in it.
  const runs =
    usable.length > 0 || byOutcome || days.length === 0 ? [] : runsOfDays(range, days, view.days.at(-1)!.from);
  if (runs.length <= 1)
    tally.add(numberBuckets(aggregation, await readPartials(view, aggregation, piecesOf(range, usable))));
  else
    await scanInRuns(view, aggregation, runs, (partials, from) => {
      tally.add(numberBuckets(aggregation, partials));
      if (from > runs.at(-1)!.from) onPartial?.(from, totals);
    });
  return totals();
}
