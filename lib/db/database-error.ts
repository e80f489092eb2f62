import { AppError, isAppError } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { OUTAGE_TITLES, RETRY_AFTER_SECONDS } from "@/lib/base/outage";
import { processWide } from "@/lib/base/process-wide";

const LOG_INTERVAL_MS = 30_000;
const DISK_FULL_MEMORY_MS = 30_000;
const DISK_FULL = "53100";
/** Raised by `hold_home`. */
const NOT_HOME = "TS001";
/** A deadlock or a lock not granted is retried like an outage, but is no news to an operator. */
const CONFLICT = /^(40|55P03)/;

const latest = processWide("outages", () => ({ outageAt: -Infinity, diskFullAt: -Infinity, loggedAt: -Infinity }));

/** SQLSTATEs of a lost connection, a retryable conflict, exhausted resources, a shutdown, an I/O fault, a lock not granted, a standby, a refused login or a missing database. */
const PASSING_STATE = /^(08|40|53|57|58|55P03|25006|28|3D)/;
/** Prisma's codes and the system's. Of Node's own, only the network's: a fault such as ERR_OUT_OF_RANGE would not pass. */
const PASSING_PRISMA_CODE = /^(P10\d\d|P2024|P2028|P2034|P2037|E(?!RR_)[A-Z_]+|ERR_(SOCKET|STREAM|SSL|TLS)_\w+)$/;
const PASSING_MESSAGE = /connection (terminated|error)|timeout exceeded|not queryable|read timeout/i;

interface DriverFault {
  originalCode?: string;
  kind?: string;
}

interface PrismaFault {
  code?: string;
  message?: string;
  cause?: DriverFault;
  meta?: { driverAdapterError?: { cause?: DriverFault } };
}

const driverFault = ({ cause, meta }: PrismaFault): DriverFault | undefined => meta?.driverAdapterError?.cause ?? cause;

function isOutage(fault: PrismaFault): boolean {
  const driver = driverFault(fault);
  if (driver?.originalCode) return PASSING_STATE.test(driver.originalCode);
  if (driver?.kind) return /reachable|closed|timeout|tls/i.test(driver.kind);
  return PASSING_PRISMA_CODE.test(fault.code ?? "") || PASSING_MESSAGE.test(fault.message ?? "");
}

/** Whether the database failed this process within the last `ms`. */
export const wasOutageWithin = (ms: number): boolean => performance.now() - latest.outageAt <= ms;

/** Postgres does not tell how much room it has, so a full disk is known only by a write that it refused. */
export const isDiskFull = (): boolean => performance.now() - latest.diskFullAt <= DISK_FULL_MEMORY_MS;

export const rowsMoving = (): AppError =>
  new AppError(503, "rows_moving", "The rows are being moved to another store. Send this request again shortly.", 2);

/** Rethrows an outage or a move's refusal as a 503, which senders retry, and anything else as it is. */
export function translateError(error: unknown): never {
  if (error instanceof Error && driverFault(error as PrismaFault)?.originalCode === NOT_HOME) throw rowsMoving();
  if (isAppError(error) || !(error instanceof Error) || !isOutage(error as PrismaFault)) throw error;
  const state = driverFault(error as PrismaFault)?.originalCode ?? "";
  const isFull = state === DISK_FULL;
  const code = isFull ? "database_full" : "database_unavailable";
  const message = `${OUTAGE_TITLES[code]}. ${isFull ? "Make room, then try again" : "Try again shortly"}; rows that have ids are safe to send again.`;

  const now = (latest.outageAt = performance.now());
  if (isFull) latest.diskFullAt = now;
  if (CONFLICT.test(state)) log.debug({ err: error, code }, "A statement gave way to another");
  else if (now - latest.loggedAt > LOG_INTERVAL_MS) {
    latest.loggedAt = now;
    log.error({ err: error, code }, OUTAGE_TITLES[code]);
  }
  // The digest is all that Next tells a page of an error on the server.
  throw Object.assign(new AppError(503, code, message, RETRY_AFTER_SECONDS), { cause: error, digest: code });
}
