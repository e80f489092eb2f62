import { BinaryArray } from "@/lib/db/binary-array";
import type { Session } from "@/lib/db/session";
import { arraySql, columnsSql, type Sql, sql, trusted } from "@/lib/db/sql";
import { DISTRIBUTIONS, isWholeMeasure, MEASURE_NAMES } from "@/lib/query/measures";
import { Sketch } from "@/lib/query/sketch";
import { TRACE_COLUMNS } from "../trace-columns";
import type { DimensionSet } from "./layout";
import { sketchColumn } from "./partials";
import type { ChangedRollupRow } from "./spread";
import { NO_BIN, type PendingBatch } from "./take-pending";
import { identityColumns, type StoredRollupRow, takeRollupRows } from "./take-rollup-rows";

/** Sums of fractions need not cancel exactly. */
const IS_EXACT = MEASURE_NAMES.map(isWholeMeasure);

/** Whether a sum of fractions is more than rounding left. A change can be rolled up before its row, and leave only that. */
const isRemainder = (sum: number, stored = 0): boolean => Math.abs(sum) > 1e-6 + 1e-9 * Math.abs(stored);

const FIELDS = DISTRIBUTIONS.length;
const sketches = DISTRIBUTIONS.map(() => new Sketch());

/** Adds what was stored to the rollup row's sums, leaves its distributions in `sketches`, and says whether it holds anything. */
function merge({ bins }: PendingBatch, rollupRow: ChangedRollupRow, stored: StoredRollupRow | undefined): boolean {
  const { series, sums } = rollupRow;
  if (stored) for (let at = 0; at < sums.length; at++) sums[at]! += stored.sum(at);
  for (let field = 0; field < FIELDS; field++) {
    const sketch = sketches[field]!.clear();
    const held = stored?.sketches[field];
    if (held) sketch.addStored(held);
    for (let next = rollupRow.start; next < rollupRow.end; next++) {
      const bin = bins[series.rows[next]! * FIELDS + field]!;
      if (bin !== NO_BIN) sketch.addBin(bin);
    }
  }
  for (let at = 0; at < sums.length; at++)
    if (IS_EXACT[at] ? sums[at] !== 0 : isRemainder(sums[at]!, stored?.sum(at))) return true;
  return sketches.some((sketch) => sketch.toBytes() !== null);
}

/** Replaces rollup rows of one set by what they held plus the batch's rows. The caller holds the rollups' lock. */
export async function writeRollupRows(
  session: Session,
  batch: PendingBatch,
  { dimensions }: DimensionSet,
  rollupRows: ChangedRollupRow[],
): Promise<void> {
  const stored = await takeRollupRows(session, rollupRows);
  const valueArrays = dimensions.map((name) => new BinaryArray(TRACE_COLUMNS[name]));
  const sumArrays = MEASURE_NAMES.map(() => new BinaryArray("float8"));
  const sketchArrays = DISTRIBUTIONS.map(() => new BinaryArray("bytea"));
  const kept: ChangedRollupRow[] = [];
  rollupRows.forEach((rollupRow, place) => {
    if (!merge(batch, rollupRow, stored.get(place))) return;
    kept.push(rollupRow);
    for (let at = 0; at < valueArrays.length; at++) valueArrays[at]!.add(rollupRow.series.values[at] ?? null);
    // A null takes no room, and most measures of most rollup rows are 0.
    for (let at = 0; at < sumArrays.length; at++) sumArrays[at]!.addUnlessZero(rollupRow.sums[at]!);
    for (let at = 0; at < sketchArrays.length; at++) sketchArrays[at]!.add(sketches[at]!.toBytes());
  });
  if (kept.length === 0) return;

  const names = [...dimensions, ...MEASURE_NAMES, ...DISTRIBUTIONS.map(sketchColumn)];
  const filled = [...valueArrays, ...sumArrays, ...sketchArrays].flatMap((values, at): [string, Sql][] =>
    values.hasValues ? [[names[at]!, arraySql(values)]] : [],
  );
  const columns = [...identityColumns(kept), ...filled];
  await session.execute(
    sql`INSERT INTO rollups (${trusted(columns.map(([name]) => `"${name}"`).join())}) ${columnsSql(columns)}`,
  );
}
