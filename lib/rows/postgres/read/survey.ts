import { inBatchesOf } from "@/lib/base/in-batches";
import { sumOf } from "@/lib/base/sum-of";
import type { TimeRange } from "@/lib/base/time-range";
import { inReadTurn } from "@/lib/db/read-turns";
import { database } from "@/lib/db/session";
import { list, sql } from "@/lib/db/sql";
import { type Selection, withDefaultKind } from "@/lib/query/aggregation";
import type { Condition } from "@/lib/query/filters";
import { type BusyRange, busyRanges, conditionsWithTotals } from "@/lib/rows/busy-ranges";
import { UNCONFINED } from "../../confinement";
import type { ColumnArrays, Survey, SurveyColumn, Surveyed } from "../../reads";
import { sampleRanges } from "../../sampling";
import { columnList } from "../row-transfer";
import { testSql } from "../sql/dialect";
import { rowsInRangesSql } from "../sql/ranges";
import { namedColumnsSql } from "./chosen-columns";
import { countScanned, inSlices, isIndexed, sliceRows } from "./slices";
import { readSnapshot } from "./snapshot";
import { readEach } from "./steps";

interface Census<Column> {
  kind: string;
  rows: number;
  /** The columns that at least one row has. */
  present: Column[];
}

/** As many rows as one statement should read. */
interface Part<Column> {
  ranges: TimeRange[];
  census: Census<Column>[];
}

/** Where the rows were looked for, oldest first. `total` is there if stored totals give it. */
interface Search<Column> {
  parts: Part<Column>[];
  share: number;
  total?: number;
}

/** With under this share of the calls asked for, it searches more rows, aiming for `WANTED_SHARE`. */
const ENOUGH_SHARE = 0.2;
const WANTED_SHARE = 0.5;
/** Finding next to nothing says little of how rare the matches are. */
const MOST_WIDENING = 16;
const HASH_RANGE = 2 ** 32;
const MOST_RANGES = 200;

const rowsIn = (census: { rows: number }[]): number => sumOf(census, ({ rows }) => rows);
const requestsIn = (ranges: { requests: number }[]): number => sumOf(ranges, ({ requests }) => requests);

function readTraffic({ range, conditions }: Selection): Promise<{ busy: BusyRange[]; total?: number }> {
  const calls = withDefaultKind(conditions);
  return readSnapshot(UNCONFINED, async (snapshot) => {
    const indexed = conditionsWithTotals(snapshot, conditions.filter(isIndexed));
    const isCovered = conditionsWithTotals(snapshot, calls).length === calls.length;
    return {
      busy: await busyRanges(snapshot, { range, conditions: indexed }, MOST_RANGES),
      total: isCovered ? requestsIn(await busyRanges(snapshot, { range, conditions: calls }, 8)) : undefined,
    };
  });
}

/** For each kind, how many rows of the ranges match and which of the columns are worth fetching. */
async function takeCensus<Column extends SurveyColumn>(
  ranges: TimeRange[],
  { conditions, columns }: Survey<Column>,
): Promise<Part<Column>> {
  const rows = rowsInRangesSql(ranges, columnList([...new Set(["kind" as const, ...columns])]), testSql(conditions));
  const found = await database.select<{ kind: string; rows: number; counts: number[] }>(
    sql`SELECT kind, count(*) AS rows, ARRAY[${list(columns.map((name) => sql`count(${columnList([name])})`))}] AS counts
      FROM (${rows}) matching GROUP BY kind`,
  );
  const census = found.map(({ counts, ...kind }) => ({
    ...kind,
    present: columns.filter((_, at) => counts[at] !== 0),
  }));
  return { ranges, census };
}

async function searchAll<Column extends SurveyColumn>(survey: Survey<Column>): Promise<Search<Column>> {
  const parts: Part<Column>[] = [];
  for await (const part of inSlices(survey, (slice) => takeCensus([slice], survey))) parts.push(part);
  return { parts: parts.reverse(), share: 1 };
}

/** Searches all of a small range, or short parts of a large one: longer ones while a narrow filter leaves them nearly empty. */
async function search<Column extends SurveyColumn>(survey: Survey<Column>): Promise<Search<Column>> {
  const { range, conditions, limits } = survey;
  const holdsAtMost = async (rows: number): Promise<boolean> =>
    (await inReadTurn(() => countScanned(database, [range], conditions, rows + 1))) <= rows;
  let { searched } = limits;
  if (await holdsAtMost(searched)) return searchAll(survey);
  const { busy, total } = await readTraffic(survey);
  const enough = Math.min(limits.calls, limits.searched) * ENOUGH_SHARE;
  while (searched < requestsIn(busy)) {
    const share = searched / requestsIn(busy);
    const ranges = sampleRanges(busy, share);
    const batches = inBatchesOf((ranges.length * sliceRows()) / searched, ranges);
    const parts = await readEach(batches, (some) => takeCensus(some, survey));
    const found = sumOf(parts, ({ census }) => rowsIn(census));
    if (found >= enough) return { parts, share, total };
    searched *= Math.min(MOST_WIDENING, (limits.calls * WANTED_SHARE) / found);
    // An index that the totals know nothing of, such as that of an id, may lead straight to the matches.
    if (await holdsAtMost(Math.floor(Math.min(searched, sliceRows())))) break;
  }
  return searchAll(survey);
}

/** The columns of `share` of the matching requests, chosen by a hash of the id so that attempts stay together. */
async function readColumns<Column extends SurveyColumn>(
  ranges: TimeRange[],
  conditions: Condition[],
  columns: Column[],
  share: number,
): Promise<ColumnArrays<Column>> {
  if (columns.length === 0) return {};
  const below = String(Math.ceil((share - 0.5) * HASH_RANGE));
  const rows = rowsInRangesSql(
    ranges,
    namedColumnsSql(columns),
    sql`hashtext(id) < ${below}::int8 AND ${testSql(conditions)}`,
  );
  const arrays = columns
    .map((name) => columnList([name]))
    .map((name) => sql`coalesce(to_json(array_agg(${name}))::text, '[]') AS ${name}`);
  const [found] = await database.rows<Record<Column, string>>(sql`SELECT ${list(arrays)} FROM (${rows}) taken`);
  return Object.fromEntries(columns.map((name) => [name, JSON.parse(found![name])])) as ColumnArrays<Column>;
}

export async function surveyRows<Column extends SurveyColumn>(survey: Survey<Column>): Promise<Surveyed<Column>> {
  const { conditions, columns, limits } = survey;
  const { parts, share, total } = await search(survey);
  const census = parts.flatMap((part) => part.census);
  async function read(found: Census<Column>[], most: number): Promise<ColumnArrays<Column>> {
    const present = columns.filter((name) => found.some((kind) => kind.present.includes(name)));
    const kinds = [...new Set(found.map(({ kind }) => kind))];
    const ofKinds: Condition[] = [...conditions, { field: "kind", in: kinds }];
    const taken = await readEach(
      parts.filter((part) => part.census.some(({ kind }) => kinds.includes(kind))),
      ({ ranges }) => readColumns(ranges, ofKinds, present, Math.min(1, most / rowsIn(found))),
    );
    // flatMap would take a sixth of a diagnosis's time.
    const joined = (name: Column): unknown[] => ([] as unknown[]).concat(...taken.map((part) => part[name]));
    return Object.fromEntries(present.map((name) => [name, joined(name)])) as ColumnArrays<Column>;
  }
  const asksAboutKind = conditions.some(({ field }) => field === "kind");
  const calls = census.filter(({ kind }) => asksAboutKind || kind === "llm");
  const tools = census.filter(({ kind }) => !asksAboutKind && kind === "tool");
  return {
    calls: await read(calls, limits.calls),
    tools: await read(tools, limits.tools),
    total: total ?? Math.round(rowsIn(calls) / share),
    isSampled: share < 1 || rowsIn(calls) > limits.calls || rowsIn(tools) > limits.tools,
  };
}
