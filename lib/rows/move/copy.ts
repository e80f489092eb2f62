import { isDeepStrictEqual } from "node:util";
import { database, type Session } from "@/lib/db/session";
import { array, epochMs, instant, sql } from "@/lib/db/sql";
import { identityKey } from "@/lib/trace/identity";
import type { StoredRow } from "@/lib/trace/row";
import { inOrderOfPlace } from "../clickhouse/read/find";
import { clickHouseStore } from "../clickhouse/store";
import { UNCONFINED } from "../confinement";
import { postgresStore } from "../postgres/store";
import type { RowPlace } from "../writes";
import { postgresSide } from "./postgres-side";
import type { MoveRecord } from "./record";
import type { Held, Side, Stretch } from "./side";

export interface Route {
  source: Side;
  target: Side;
  record: MoveRecord;
  pageRows: number;
  /** The new ids of rows whose own were taken. */
  renamed: Set<string>;
}

interface Difference {
  removed: Held[];
  added: StoredRow[];
}

/** With a time after it, an id is still short enough to be sent again. */
const KEPT_OF_ID = 240;

const placeKey = (row: RowPlace): string => `${row.timestamp} ${identityKey(row)}`;

function differenceOf(wanted: Held[], held: Held[]): Difference {
  const lacking = new Map(wanted.map(({ row }) => [placeKey(row), row]));
  const removed = held.filter(({ row }) => {
    const key = placeKey(row);
    return !(isDeepStrictEqual(lacking.get(key), row) && lacking.delete(key));
  });
  return { removed, added: [...lacking.values()] };
}

/**
 * Postgres holds an identity once. If it has one at another time, the call has moved and the old row goes, unless ClickHouse
 * has both, as it may of an id that was used again days later. Then the newcomer's id gains its time, which changes no figure.
 */
async function withFreeIdentities({ removed, added }: Difference, renamed: Set<string>): Promise<Difference> {
  const freed = new Set(removed.map(({ row }) => identityKey(row)));
  const found = added.length > 0 ? await postgresStore.find(UNCONFINED, { attempts: added, withExpired: true }) : [];
  const rivals = found.filter((row) => !freed.has(identityKey(row)));
  const lookup = { attempts: rivals, withExpired: true, columns: [] };
  const staying = new Set((rivals.length > 0 ? await clickHouseStore.find(UNCONFINED, lookup) : []).map(placeKey));
  const taken = new Set(rivals.filter((row) => staying.has(placeKey(row))).map(identityKey));
  return {
    removed: [...removed, ...rivals.filter((row) => !staying.has(placeKey(row))).map((row) => ({ row }))],
    added: added.map((row) => {
      if (!taken.has(identityKey(row))) return (taken.add(identityKey(row)), row);
      const id = `${[...row.id].slice(0, KEPT_OF_ID).join("")}~${row.timestamp}`;
      renamed.add(id);
      return { ...row, id };
    }),
  };
}

/** Which rows of two pages can be compared, and what is left. It cuts between instants where it can, as a renamed row sorts elsewhere in its own. */
function cutPages(
  stretch: Stretch,
  pages: Held[][],
  pageRows: number,
): { inBoth(held: Held): boolean; rest: Stretch | null } {
  const [last] = pages.flatMap((page) => page[pageRows - 1]?.row ?? []).sort(inOrderOfPlace);
  if (!last) return { inBoth: () => true, rest: null };
  const { timestamp, id, retry_count } = last;
  const isEarlier = ({ row }: Held): boolean => row.timestamp < timestamp;
  return pages.some((page) => page.some(isEarlier))
    ? { inBoth: isEarlier, rest: { ...stretch, from: timestamp, after: undefined } }
    : {
        inBoth: ({ row }) => inOrderOfPlace(row, last) <= 0,
        rest: { ...stretch, after: { timestamp, id, retry_count } },
      };
}

/**
 * Makes the target equal to the source for the first page of a stretch, so it can be repeated at will.
 * `save` is given the rest, in the same transaction. Gives that, and how many rows the target gained.
 */
async function copyPage(
  { source, target, record, pageRows, renamed }: Route,
  stretch: Stretch,
  save: (session: Session, rest: Stretch | null) => Promise<unknown>,
): Promise<{ rest: Stretch | null; gained: number }> {
  const pages = await Promise.all([
    source.read(stretch, pageRows),
    target.keepUp(false).then(() => target.read(stretch, pageRows)),
  ]);
  const { inBoth, rest } = cutPages(stretch, pages, pageRows);
  const difference = differenceOf(pages[0].filter(inBoth), pages[1].filter(inBoth));
  const { removed, added } = target === postgresSide ? await withFreeIdentities(difference, renamed) : difference;
  await record.commit(async (session) => {
    if (removed.length + added.length > 0) await target.replace(session, removed, added);
    await save(session, rest);
  });
  return { rest, gained: added.length - removed.length };
}

/** Yields how many rows the target gained with each page. */
export async function* copyStretches(route: Route, stretches: Stretch[]): AsyncGenerator<number> {
  for (let [stretch, ...others] = stretches; stretch;) {
    const left = (rest: Stretch | null): Stretch[] => (rest ? [rest, ...others] : others);
    const { to } = stretch;
    const { rest, gained } = await copyPage(route, stretch, async (session, next) => {
      await route.record.saveUncopied(session, left(next));
      // Later pages are read after this commit, so they have what has been logged of their times.
      if (next) {
        await session.execute(sql`
          DELETE FROM store_move_log WHERE "timestamp" > ${instant(next.after?.timestamp ?? next.from)} AND "timestamp" <= ${instant(to - 1)}`);
      }
    });
    [stretch, ...others] = left(rest);
    yield gained;
  }
}

/** Counts no further than `most`. */
export async function countLogged(most: number): Promise<number> {
  const [found] = await database.rows<{ count: number }>(
    sql`SELECT count(*)::int AS count FROM (SELECT FROM store_move_log LIMIT ${most}) logged`,
  );
  return found!.count;
}

/** Copies again the rows at the oldest times in the log. Gives those times, once for each entry. */
export async function replayLog(route: Route): Promise<number[]> {
  const entries = await database.select<{ at: number; seq: number }>(
    sql`SELECT ${epochMs(sql`"timestamp"`)} AS at, seq FROM store_move_log ORDER BY "timestamp" LIMIT ${route.pageRows}`,
  );
  const times = entries.map(({ at }) => at);
  if (times.length === 0) return [];
  const seqs = entries.map(({ seq }) => seq);
  const forgetEntries = sql`
    DELETE FROM store_move_log WHERE ("timestamp", seq) IN (SELECT * FROM unnest(${array(times, "timestamptz")}, ${array(seqs, "int8")}))`;
  let stretch: Stretch | null = { from: times[0]!, to: times.at(-1)! + 1, times: [...new Set(times)] };
  while (stretch)
    ({ rest: stretch } = await copyPage(
      route,
      stretch,
      async (session, rest) => rest ?? session.execute(forgetEntries),
    ));
  return times;
}
