import { inBatchesOf } from "@/lib/base/in-batches";
import { inTransaction, type Session } from "@/lib/db/session";
import { array, type Sql, sql } from "@/lib/db/sql";
import type { StoredRow } from "@/lib/trace/row";
import type { SpanLink, SpanNode } from "@/lib/trace/span-nodes";
import type { Home } from "../../home";
import { type RowIdentity, type SpanTree, STEP_ROWS, type WriteOutcome } from "../../writes";
import { requirePriceVersion } from "./fences";
import type { RowWriter } from "./row-writer";
import { keepLinks, linksFrom } from "./span-links";
import { begunTraces, parentsAmong, type SpanTable, storedSpans } from "./stored-spans";

/** The first key of these advisory locks, "otlp" in ASCII. */
const LOCK_CLASS = 0x6f746c70;
/** Traces share this many locks, because an export may hold more traces than Postgres has room for locks. */
const LOCKS = 256;
/**
 * Where one trace or one parent has most of the rows, the statistics say that every lookup finds that many, and the
 * planner would scan the table for each.
 */
const ONLY_LOOKUPS_SQL = sql`set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true)`;

/**
 * No other transaction can add to these traces until this one ends: otherwise a parent and its child that commit together
 * would miss each other. Later statements see what the last holder committed.
 */
export async function lockTraces(session: Session, traceIds: string[]): Promise<void> {
  await session.execute(sql`
    SELECT count(pg_advisory_xact_lock(schema_lock(${LOCK_CLASS}::int), slot)), ${ONLY_LOOKUPS_SQL}
    FROM (
      SELECT DISTINCT hashtext(id COLLATE "C") & ${LOCKS - 1}::int AS slot FROM unnest(${array(traceIds, "text")}) id ORDER BY slot
    ) slots`);
}

/** The sent links, and the stored ones that lie above a row. A chain of plain spans with no row below is not climbed. */
async function reachableLinks(
  table: SpanTable,
  rows: StoredRow[],
  links: SpanLink[],
  begun: string[],
): Promise<Map<string, SpanLink>> {
  const rowIds = new Set(rows.map(({ id }) => id));
  const reachable = new Map(links.map((link) => [link.id, link]));
  const mayBeParents = begun.length > 0 ? [...reachable.keys()] : [];
  const aboveRows = new Set([
    ...rows.flatMap(({ parent_id }) => parent_id ?? []),
    ...(await parentsAmong(table, mayBeParents)),
  ]);
  for (let climbed = 0; climbed < aboveRows.size;) {
    // A set's iterator also visits what is added on the way.
    for (const id of aboveRows) aboveRows.add(reachable.get(id)?.parent_id ?? id);
    const unknown = [...aboveRows].slice(climbed).filter((id) => !rowIds.has(id) && !reachable.has(id));
    climbed = aboveRows.size;
    const found = await linksFrom(table, unknown);
    // A stored link's parent may be a sent one, with more stored links above it.
    for (const { parent_id } of found) if (parent_id && reachable.has(parent_id)) aboveRows.add(parent_id);
    for (const link of found) reachable.set(link.id, link);
  }
  return reachable;
}

/** Most traces arrive in one export, and have nothing to be read. */
async function readRelated(
  table: SpanTable,
  tree: SpanTree,
  rows: StoredRow[],
  links: Map<string, SpanLink>,
  begun: string[],
): Promise<SpanNode[]> {
  if (begun.length === 0) return [];
  const traces = new Set<string | null>(begun);
  return tree.related(
    storedSpans(table, begun),
    rows.filter(({ trace_id }) => traces.has(trace_id)),
    new Map([...links].filter(([, { trace_id }]) => traces.has(trace_id))),
  );
}

const inKeyOrder = (a: RowIdentity, b: RowIdentity): number =>
  a.id === b.id ? a.retry_count - b.retry_count : a.id < b.id ? -1 : 1;

export interface SpanWriter extends RowWriter {
  /** The table in Postgres that has the spans' rows. */
  spans: Sql;
  home: Home;
}

export function insertSpans(
  { spans, home, insertRows, changeRows }: SpanWriter,
  rows: StoredRow[],
  priceVersion: number,
  tree: SpanTree,
): Promise<WriteOutcome[]> {
  const { links } = tree;
  const traceIds = [...new Set([...rows, ...links].map(({ trace_id }) => trace_id!))];
  return inTransaction(async (session) => {
    const table = { session, name: spans };
    await lockTraces(session, traceIds);
    const begun = await begunTraces(table, traceIds);
    const reachable = await reachableLinks(table, rows, links, begun);
    const related = await readRelated(table, tree, rows, reachable, begun);
    const { added, outdated, change } = tree.settle(rows, related, reachable);
    // The price version is held before any row, as repricing holds it.
    if (outdated.length > 0) await requirePriceVersion(session, priceVersion);
    // A late root can relabel a whole trace. The steps bound its memory, and lock rows in the order that all writers do.
    for (const step of inBatchesOf(STEP_ROWS, outdated.toSorted(inKeyOrder))) await changeRows(session, step, change);
    // Rows that have been moved away would have made rows of these links.
    if (added.length === 0) await session.execute(sql`SELECT hold_home(${home})`);
    const outcomes = await insertRows(session, added, priceVersion);
    const rowIds = new Set([...related, ...added].map(({ id }) => id));
    const unused = links.filter(({ id }) => !rowIds.has(id));
    await keepLinks(session, unused);
    return outcomes.slice(0, rows.length);
  }, "ReadCommitted");
}
