import type { PGlite } from "@electric-sql/pglite";
import { log } from "@/lib/base/log";
import { hasWorkingRoom, WORKING_ROOM_MB } from "./disk-room";
import { hasOutgrownLog } from "./log-bound";
import { openPglite } from "./open-pglite";
import { DISK_FULL, diskFullRefusal, findPanic } from "./panic";

/** Most transactions are short reads. In so little time PGlite writes far less than one file of its log. */
const LOG_CHECK_MS = 100;

const noRoom = new Error(`its disk needs ${WORKING_ROOM_MB} MB free`);
const refuse = (): Promise<never> => Promise.reject(noRoom);
/** Closing would checkpoint. Without that, the next start recovers as it does after a crash. */
const WITHOUT_ROOM = { exec: refuse, query: refuse, close: async () => {} } as unknown as PGlite;

/**
 * PGlite, kept safe from a full disk. Postgres panics when it cannot write its log, and PGlite would then spin for ever on
 * its next statement. So that instance is dropped, and the first client to come once there is room opens a new one.
 */
export class Engine {
  private readonly folder: string;
  private db: PGlite | null;
  private logCheckedAt = -Infinity;

  constructor(db: PGlite) {
    this.db = db;
    this.folder = db.dataDir!;
  }

  get isDown(): boolean {
    return this.db === null;
  }

  async exchange(message: Uint8Array): Promise<Buffer> {
    if (!this.db && !hasWorkingRoom(this.folder)) return diskFullRefusal();
    this.db ??= await this.reopen();
    const parts: Buffer[] = [];
    await this.db.execProtocolRawStream(message, { onRawData: (data) => parts.push(Buffer.from(data)) });
    const reply = Buffer.concat(parts);

    const panic = findPanic(reply);
    if (panic) {
      this.db = null;
      if (panic.code !== DISK_FULL) throw new Error(panic.message);
      log.error(`The disk of ${this.folder} is full: the database waits for ${WORKING_ROOM_MB} MB of room`);
    }
    return reply;
  }

  /** Runs upkeep, such as a checkpoint. Without room its statements are refused, so that reads can go on. */
  async maintain(work: (db: PGlite) => Promise<unknown>): Promise<void> {
    try {
      await work(this.db && hasWorkingRoom(this.folder) ? this.db : WITHOUT_ROOM);
    } catch (error) {
      if (error === noRoom) return;
      const { severity, code } = error as { severity?: string; code?: string };
      if (severity === "PANIC") this.db = null;
      if (code !== DISK_FULL) throw error;
    }
  }

  /** Call it between transactions. One that is long enough to write much is always followed by a check. */
  async boundLog(): Promise<void> {
    if (performance.now() - this.logCheckedAt < LOG_CHECK_MS) return;
    this.logCheckedAt = performance.now();
    if (hasOutgrownLog(this.folder)) await this.maintain((db) => db.exec("CHECKPOINT"));
  }

  private async reopen(): Promise<PGlite> {
    const db = await openPglite(this.folder);
    log.info("The database is open again");
    return db;
  }
}
