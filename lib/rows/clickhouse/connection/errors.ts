import { AppError } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { type ClickHouseOutage, OUTAGE_TITLES, RETRY_AFTER_SECONDS, SENDERS_ADVICE } from "@/lib/base/outage";
import { processWide } from "@/lib/base/process-wide";

const LOG_INTERVAL_MS = 30_000;

const latest = processWide("clickhouse outages", () => ({ loggedAt: -Infinity }));

export function outage(code: ClickHouseOutage, detail: string, cause?: unknown): AppError {
  const error = new AppError(503, code, `${OUTAGE_TITLES[code]}. ${detail}`, RETRY_AFTER_SECONDS);
  if (performance.now() - latest.loggedAt > LOG_INTERVAL_MS) {
    latest.loggedAt = performance.now();
    log.error({ err: cause, code }, error.message);
  }
  // The digest is all that Next tells a page of an error on the server.
  return Object.assign(error, { cause, digest: code });
}

/** ClickHouse's name for the error behind a failed request, such as ACCESS_DENIED. Undefined if it gave none. */
export function refusalOf(error: unknown): string | undefined {
  const { type, cause } = (error ?? {}) as { type?: unknown; cause?: unknown };
  return typeof type === "string" ? type : cause === undefined ? undefined : refusalOf(cause);
}

/** Whatever ClickHouse does not do may pass: it is down, short of memory, or lacks a replica or a grant. */
export function unavailable(cause: unknown): AppError {
  const refusal = refusalOf(cause);
  const detail = `${refusal ? `It refused with ${refusal}.` : ""}${SENDERS_ADVICE}`.trimStart();
  return outage("clickhouse_unavailable", detail, cause);
}
