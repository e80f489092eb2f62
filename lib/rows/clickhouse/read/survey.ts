import { allOf, sql } from "@/lib/db/sql";
import { withDefaultKind } from "@/lib/query/aggregation";
import type { Condition } from "@/lib/query/filters";
import { sumOf } from "@/lib/base/sum-of";
import { type BusyRange, busyRanges } from "../../busy-ranges";
import { UNCONFINED } from "../../confinement";
import type { ColumnArrays, Survey, SurveyColumn, Surveyed } from "../../reads";
import { sampleRanges } from "../../sampling";
import { inRangesSql, selectArrays, sourceOf } from "./rows";
import { snapshotOf } from "./snapshot";
import type { View } from "./view";

/** Past this many matches, only short parts of the range are read, which hold about so many. */
const MOST_READ = 500_000;
const MOST_RANGES = 100;
const HASH_RANGE = 2 ** 32;

const requestsIn = (busy: BusyRange[]): number => sumOf(busy, ({ requests }) => requests);

/** The columns of about `most` of the matches, chosen by a hash of the id so that attempts stay together. */
async function readColumns<Column extends SurveyColumn>(
  view: View,
  { range, columns }: Survey<Column>,
  conditions: Condition[],
  most: number,
): Promise<{ arrays: ColumnArrays<Column>; total: number }> {
  const busy =
    range.from < range.to ? await busyRanges(snapshotOf(view, UNCONFINED), { range, conditions }, MOST_RANGES) : [];
  const total = requestsIn(busy);
  if (total === 0 || columns.length === 0) return { arrays: {}, total };
  const read = Math.min(total, Math.max(most, MOST_READ));
  const isTaken = allOf([
    ...(read < total ? [inRangesSql(sampleRanges(busy, read / total, MOST_RANGES))] : []),
    ...(most < read ? [sql`cityHash64(id) % ${HASH_RANGE} < ${Math.ceil((most / read) * HASH_RANGE)}`] : []),
  ]);
  const source = sourceOf(view, range, conditions, isTaken);
  const found = await selectArrays(source, columns, sql`ORDER BY "timestamp", id, retry_count`);
  const present = columns.flatMap((name, at) =>
    found[at]!.some((value) => value !== null) ? [[name, found[at]]] : [],
  );
  return { arrays: Object.fromEntries(present) as ColumnArrays<Column>, total };
}

export async function surveyRows<Column extends SurveyColumn>(
  view: View,
  survey: Survey<Column>,
): Promise<Surveyed<Column>> {
  const { conditions, limits } = survey;
  const mostCalls = Math.min(limits.calls, limits.searched);
  const [calls, tools] = await Promise.all([
    readColumns(view, survey, withDefaultKind(conditions), mostCalls),
    conditions.some(({ field }) => field === "kind")
      ? { arrays: {}, total: 0 }
      : readColumns(view, survey, [...conditions, { field: "kind", in: ["tool"] }], limits.tools),
  ]);
  return {
    calls: calls.arrays,
    tools: tools.arrays,
    total: calls.total,
    isSampled: calls.total > mostCalls || tools.total > limits.tools,
  };
}
