import { isClickHouseSet } from "@/lib/base/settings";
import { DAY, onwardFrom, type TimeRange, toIso } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { epochMs, sql } from "@/lib/db/sql";
import { MOVES_SQL } from "../../postgres/read/moments";
import { outage } from "../connection/errors";
import { shipThrough } from "../outbox/ship";
import { type Table, tableOf } from "../table/names";

export interface ShippedDay extends TimeRange {
  rows: number;
  /** The same for as long as its rows are, and never again after. */
  stamp: string;
  hasToolCost: boolean;
  isAmiss: boolean;
}

/** What Postgres knows of the rows in ClickHouse. */
export interface View {
  table: Table;
  horizon: number;
  /** Rows before it have become sums, and are as good as deleted. */
  summedBefore: number;
  /** How often calls have moved in time, or days have been dropped. */
  moves: number;
  /** In order of time. */
  days: ShippedDay[];
}

type Found = Omit<View, "table" | "days"> & {
  tableId: string;
  queued: number | null;
  days: [from: number, rows: number, stamp: string, hasToolCost: boolean, isAmiss: boolean][] | null;
};

async function readState(): Promise<Found> {
  if (!isClickHouseSet())
    throw outage(
      "clickhouse_unavailable",
      "The rows are there, and this server lacks TOKENSCOPE_CLICKHOUSE_URL: set it, and restart.",
    );
  const day = sql`json_build_array(${epochMs(sql`day`)}, rows, stamp, has_tool_cost, is_amiss)`;
  const [found] = await database.select<Found>(sql`
    SELECT table_id AS "tableId", ${epochMs(sql`horizon`)} AS horizon, ${epochMs(sql`summed_before`)} AS "summedBefore",
      ${MOVES_SQL} AS moves, (SELECT max(seq) FROM outbox) AS queued,
      (SELECT json_agg(${day} ORDER BY day) FROM shipped_days) AS days
    FROM row_store, retention`);
  return found!;
}

function viewOf({ tableId, horizon, summedBefore, moves, days }: Found): View {
  return {
    table: tableOf(tableId),
    horizon,
    summedBefore,
    moves,
    days: (days ?? []).map(([from, rows, stamp, hasToolCost, isAmiss]) => {
      return { from, to: from + DAY, rows, stamp, hasToolCost, isAmiss };
    }),
  };
}

/** Of what ClickHouse has now, which may lack the outbox. */
export const shippedView = async (): Promise<View> => viewOf(await readState());

/** A read ships the outbox first, and then asks ClickHouse alone. So no question has to add up two stores. */
export async function currentView(): Promise<View> {
  const first = await readState();
  if (first.queued === null) return viewOf(first);
  await shipThrough(first.queued);
  // A later move may be half shipped.
  return viewOf({ ...(await readState()), moves: first.moves });
}

/** Of all the rows that are yet to become sums, expired or not. */
export const storedRange = ({ summedBefore }: View): TimeRange => onwardFrom(summedBefore);

export const daysIn = ({ days }: View, { from, to }: TimeRange): ShippedDay[] =>
  days.filter((day) => day.to > from && day.from < to);

export function incomplete(day: number): Error {
  const cause = `What it holds of ${toIso(day).slice(0, 10)} (UTC) does not add up to what it was given.`;
  return outage(
    "clickhouse_incomplete",
    `${cause} Restore it, or accept what it has with POST /api/v1/rollups/rebuild.`,
  );
}

export function requireWhole(view: View, range: TimeRange): void {
  const amiss = daysIn(view, range).find(({ isAmiss }) => isAmiss);
  if (amiss) throw incomplete(amiss.from);
}
