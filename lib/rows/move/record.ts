// What Postgres keeps of a move, so that the next command goes on where one was cut off.
import { randomUUID } from "node:crypto";
import { AppError, isAppError } from "@/lib/base/errors";
import type { Job } from "@/lib/base/job";
import { log } from "@/lib/base/log";
import { SetupError } from "@/lib/base/setup-error";
import { MINUTE } from "@/lib/base/time-range";
import { database, inTransaction, inTurn, type Session } from "@/lib/db/session";
import { type Sql, sql, trusted } from "@/lib/db/sql";
import type { Home } from "../home";
import { noteEveryDayChanged } from "../postgres/rollups/day-changes";
import type { Commit, Side, Stretch } from "./side";

const IDLE_MS = 10 * MINUTE;
const LOCK_NOT_GRANTED = "55P03";

const LOG_TRIGGERS = sql`
  SELECT tgname::text AS name, tgrelid::regclass::text AS "table" FROM pg_trigger WHERE tgfoid = 'log_for_move'::regproc`;

/** Every query of a table queues behind a change to it that waits for a lock. */
const WAIT_BRIEFLY = sql`SELECT set_config('lock_timeout', '2s', true), set_config('tokenscope.any_store', 'on', true)`;

function explainLock(error: unknown): never {
  if (!isAppError(error) || !String(error.cause).includes(LOCK_NOT_GRANTED)) throw error;
  throw new AppError(503, error.code, "A long transaction, such as a backup's, is using a table that must be changed.");
}

const stretchesSql = (stretches: Stretch[]): Sql => sql`${JSON.stringify(stretches)}::text::jsonb`;

/** The right to go on with the move, or to start one. It ends when another command takes it. */
export class MoveRecord {
  private readonly mover = randomUUID();

  async take(): Promise<void> {
    await inTurn("home", (session) =>
      session.execute(sql`
        INSERT INTO store_move (mover) VALUES (${this.mover}::uuid)
        ON CONFLICT (id) DO UPDATE SET mover = excluded.mover, stepped_at = now(), paused_until = DEFAULT`),
    );
  }

  private async hold(session: Session): Promise<void> {
    const held = await session.execute(sql`UPDATE store_move SET stepped_at = now() WHERE mover = ${this.mover}::uuid`);
    if (held === 0) throw new SetupError("Another tokenscope move has taken this one over: let that one finish.");
  }

  readonly commit: Commit = (work) =>
    inTransaction(async (session) => {
      await this.hold(session);
      await session.rows(WAIT_BRIEFLY);
      return work(session);
    }, "ReadCommitted").catch(explainLock);

  /** Every write shares this lock, so none is under way. */
  private betweenWrites<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    return inTurn("home", async (session) => (await this.hold(session), work(session)));
  }

  /** Null if the other store holds nothing to go on from, as in a restored database, which has lost the log's triggers. */
  async readUncopied(): Promise<Stretch[] | null> {
    const [found] = await database.select<{ uncopied: Stretch[] | null }>(
      sql`SELECT uncopied FROM store_move WHERE EXISTS (${LOG_TRIGGERS})`,
    );
    return found?.uncopied ?? null;
  }

  async saveUncopied(session: Session, stretches: Stretch[]): Promise<void> {
    await session.execute(sql`UPDATE store_move SET uncopied = ${stretchesSql(stretches)}`);
  }

  /** Making a trigger waits for the writes that are under way, so each write is either found by the copy or logged. */
  startLog({ logged: { table, events } }: Side, uncopied: Stretch[]): Promise<void> {
    return this.commit(async (session) => {
      for (const [statement, rows] of events) {
        await session.execute(
          trusted(`CREATE TRIGGER log_${statement}_${rows} AFTER ${statement} ON ${table}
            REFERENCING ${rows} TABLE AS changed EXECUTE FUNCTION log_for_move()`),
        );
      }
      await this.saveUncopied(session, uncopied);
    });
  }

  async stopLog(): Promise<void> {
    await this.commit((session) => session.execute(sql`UPDATE store_move SET uncopied = NULL`));
    await this.commit(async (session) => {
      for (const { name, table } of await session.rows<{ name: string; table: string }>(LOG_TRIGGERS))
        await session.execute(trusted(`DROP TRIGGER ${name} ON ${table}`));
      await session.execute(sql`TRUNCATE store_move_log`);
    });
  }

  /** The pause ends by itself, in case this command is killed. */
  async pause(ms: number): Promise<void> {
    await this.betweenWrites((session) =>
      session.execute(sql`UPDATE store_move SET paused_until = clock_timestamp() + ${ms}::int * interval '1 ms'`),
    );
  }

  async endPause(): Promise<void> {
    await database.execute(sql`UPDATE store_move SET paused_until = DEFAULT WHERE mover = ${this.mover}::uuid`);
  }

  /** Gives false, and leaves the home, if the pause ran out and a write came in. */
  switchHome(home: Home): Promise<boolean> {
    return this.betweenWrites(async (session) => {
      if ((await session.rows(sql`SELECT 1 FROM store_move_log LIMIT 1`)).length > 0) return false;
      await session.execute(sql`UPDATE row_store SET home = ${home}, switches = switches + 1`);
      await session.execute(sql`UPDATE store_move SET uncopied = NULL, paused_until = DEFAULT`);
      // The old store's queue is dropped with the changes that it has yet to count.
      await noteEveryDayChanged(session);
      return true;
    });
  }

  end(): Promise<void> {
    return this.commit(async (session) => {
      // An erasure whose rows are gone goes on in the home's own way. On ClickHouse nothing is pending, and 0 is its start.
      await session.execute(sql`
        UPDATE erasures SET last_queued = (SELECT coalesce(max(seq), 0) FROM pending)
        WHERE finished_at IS NULL AND last_queued IS NOT NULL`);
      await session.execute(sql`DELETE FROM store_move`);
    });
  }
}

export const idleMoveWarning = (): Job => ({
  name: "idle move warning",
  restMs: IDLE_MS,
  async step() {
    const [idle] = await database.rows<{ home: Home }>(
      sql`SELECT home FROM row_store, store_move WHERE stepped_at < now() - ${IDLE_MS}::int * interval '1 ms'`,
    );
    const fix = `run it again, or end it with tokenscope move --to ${idle?.home}`;
    if (idle) log.warn(`A move of the rows was left unfinished, and retention and erasures wait for it: ${fix}`);
    return false;
  },
});
