import { firstReaching } from "@/lib/base/first-reaching";
import { sql } from "@/lib/db/sql";
import { identityKey } from "@/lib/trace/identity";
import { busyRanges } from "../../busy-ranges";
import { UNCONFINED } from "../../confinement";
import type { RowColumn, RowWith, Sampling } from "../../reads";
import { quotasOf, type Run, withPivots } from "../../sampling";
import { selectColumns } from "../connection/client";
import { timesSql } from "../table/dialect";
import { findPage } from "./list";
import { inRangesSql, liveSql, selectRows, sourceOf } from "./rows";
import { snapshotOf } from "./snapshot";
import type { View } from "./view";

/** ClickHouse reads thousands of rows to give one, so a sample is runs of neighbours, and no more runs than this. */
const MOST_RUNS = 100;

/** The times of a run of matches from each range, which starts at its pivot and wraps round. */
async function timesOfRuns(view: View, { range, conditions }: Sampling, runs: Run[]): Promise<number[]> {
  const starts = runs.map(({ from }) => from);
  const pivot = sql`transform(start, ${timesSql(starts)}, ${timesSql(runs.map((run) => run.pivot))}, 0)`;
  const longest = Math.max(...runs.map(({ rows }) => rows));
  const [found, times] = await selectColumns<[number[], [isWrapped: number, time: number][][]]>(sql`
    SELECT toInt64(roundDown("timestamp", ${timesSql(starts)})) AS start, groupArraySorted(${longest})(("timestamp" < ${pivot}, "timestamp" + 0))
    FROM ${liveSql(sourceOf(view, range, conditions, inRangesSql(runs)))} GROUP BY start`);
  return found.flatMap((start, at) => times[at]!.slice(0, runs[starts.indexOf(start)]!.rows).map(([, time]) => time));
}

async function readRuns<Column extends RowColumn>(view: View, sampling: Sampling<Column>): Promise<RowWith<Column>[]> {
  const { range, conditions, size, columns } = sampling;
  const runs = withPivots(
    quotasOf(await busyRanges(snapshotOf(view, UNCONFINED), { range, conditions }, MOST_RUNS), size),
  );
  const times = runs.length > 0 ? await timesOfRuns(view, sampling, runs) : [];
  if (times.length === 0) return [];
  const starts = runs.map(({ from }) => from);
  const longest = Math.max(...runs.map(({ rows }) => rows));
  // More rows than were wanted may share those times. Rows of one instant are taken by hash.
  const found = await selectRows(
    sourceOf(view, range, conditions, sql`"timestamp" IN ${[...new Set(times)]}`),
    columns,
    sql`ORDER BY "timestamp", cityHash64(id), retry_count LIMIT ${longest} BY roundDown("timestamp", ${timesSql(starts)})`,
  );
  const room = runs.map(({ rows }) => rows);
  return found.filter(
    ({ timestamp }) => room[firstReaching(timestamp + 1, starts.length, (at) => starts[at]!) - 1]!-- > 0,
  );
}

export async function sampleRows<Column extends RowColumn>(
  view: View,
  sampling: Sampling<Column>,
): Promise<RowWith<Column>[]> {
  const { range, newest } = sampling;
  const spread = range.from < range.to ? await readRuns(view, sampling) : [];
  if (!newest) return spread;
  const { rows } = await findPage(view, { ...sampling, sort: { field: "timestamp", descending: true }, limit: newest });
  const distinct = new Map([...rows, ...spread].map((row) => [identityKey(row), row]));
  return [...distinct.values()].sort((a, b) => b.timestamp - a.timestamp);
}
