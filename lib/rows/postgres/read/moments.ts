import { getHeapStatistics } from "node:v8";
import { stopIfLeft } from "@/lib/base/asker";
import { AppError } from "@/lib/base/errors";
import { gate } from "@/lib/base/gate";
import { HOUR } from "@/lib/base/time-range";
import { inSnapshot, type Session } from "@/lib/db/session";
import { epochMs, type Sql, sql } from "@/lib/db/sql";
import { BACKLOG_SQL } from "../rollups/pending";
import { BUILT_FROM_SQL } from "../rollups/state";

/** How often calls have moved in time. */
export const MOVES_SQL: Sql = sql`coalesce((SELECT moves FROM row_moves), 0)::float8`;

/** One transaction's view of the rows. */
export interface Moment {
  session: Session;
  builtFrom: number;
  backlog: number;
  newestDay: number;
  /** The work that has been done in it. */
  spent: number;
}

/** What must stay the same from one moment to the next, or a row could be counted twice or not at all. */
interface Footing {
  horizon: number;
  moves: number;
}

type Found = Footing & { built_from: number | null; backlog: number; newest_day: number | null };

/** A question with more groups than this takes tens of megabytes. */
const MANY_GROUPS = 100_000;
const SURE_BYTES_PER_GROUP = 2000;
const manyGroups = gate({ name: "queries with very many groups", room: 2, patienceMs: HOUR });

interface Lent<Value> {
  value: Value;
  giveBack(): Promise<void>;
}

/** Keeps what `lend` offers to a callback, until it is given back. */
function borrow<Value>(lend: (use: (value: Value) => Promise<void>) => Promise<void>): Promise<Lent<Value>> {
  return new Promise((resolve, reject) => {
    const lending: Promise<void> = lend(
      (value) => new Promise((end) => resolve({ value, giveBack: () => (end(), lending) })),
    );
    lending.catch(reject);
  });
}

/**
 * The transactions behind one snapshot. There is only one unless the work is long: then it is left, so that it holds up
 * neither the embedded database nor a server's vacuum, and the work goes on in others.
 */
export class Moments {
  private open: Lent<Moment> | null = null;
  private room: Lent<void> | null = null;
  private first: Footing | null = null;
  private latest: Footing | null = null;
  private hasLeft = false;
  private isBilling = false;
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(private readonly isLastTry: boolean) {}

  /** Money must count each call once, so if calls keep moving in time it stays in its transaction. */
  get mustStay(): boolean {
    return this.isBilling && this.isLastTry;
  }

  noteBilling(): void {
    this.isBilling = true;
  }

  private async enter(): Promise<Moment> {
    stopIfLeft();
    if (this.open) return this.open.value;
    const { value: session, giveBack } = await borrow<Session>(inSnapshot);
    const moment = { session, builtFrom: Infinity, backlog: 0, newestDay: 0, spent: 0 };
    this.open = { value: moment, giveBack };
    const [found] = await session.rows<Found>(sql`
      SELECT ${BUILT_FROM_SQL} AS built_from, ${BACKLOG_SQL} AS backlog, ${epochMs(sql`horizon`)} AS horizon,
        ${MOVES_SQL} AS moves,
        (SELECT ${epochMs(sql`max(day)`)} FROM rollup_days) AS newest_day
      FROM retention`);
    const { built_from, backlog, newest_day, ...footing } = found!;
    this.first ??= footing;
    this.latest = footing;
    return Object.assign(moment, { builtFrom: built_from ?? Infinity, backlog, newestDay: newest_day ?? 0 });
  }

  /** Lends `work` the open moment, or a new one. Pieces of work take turns, so none leaves a moment that another is using. */
  use<Result>(work: (moment: Moment) => Promise<Result>): Promise<Result> {
    const turn = this.lastTurn.then(async () => work(await this.enter()));
    this.lastTurn = turn.catch(() => {});
    return turn;
  }

  horizon(): Promise<number> {
    return this.use(async () => this.first!.horizon);
  }

  /** For a piece of work in its turn. */
  async leave(): Promise<void> {
    const { open } = this;
    [this.open, this.hasLeft] = [null, true];
    await open?.giveBack();
  }

  /** For a piece of work that has left its moment. */
  async makeRoom(groups: number): Promise<void> {
    if (groups <= MANY_GROUPS) return;
    this.room ??= await borrow<void>(manyGroups);
    const { used_heap_size, heap_size_limit } = getHeapStatistics();
    // Ranking the groups takes as much again as holding them. The heap in use includes garbage, so it cannot decide alone.
    if (groups * SURE_BYTES_PER_GROUP < heap_size_limit || used_heap_size < heap_size_limit / 2) return;
    const cause = `This query has over ${groups.toLocaleString("en-US")} groups and buckets, more than the server has memory for`;
    throw new AppError(422, "too_many_groups", `${cause}. Add a filter, group by less, or use a shorter range.`);
  }

  /** Whether the work's moments fit together. If not, it must be done again. */
  async areConsistent(): Promise<boolean> {
    if (!this.hasLeft) return true;
    const [first, latest] = await this.use(async () => [this.first!, this.latest!] as const);
    return first.horizon === latest.horizon && (this.isLastTry || first.moves === latest.moves);
  }

  async end(): Promise<void> {
    await this.lastTurn;
    await this.room?.giveBack();
    await this.leave();
  }
}
