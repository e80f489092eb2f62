/** The codes of the errors that say that the database is failing, with what pages and the log call them. */
export const OUTAGE_TITLES = {
  database_unavailable: "The database is not answering",
  database_full: "The database is out of disk space",
  clickhouse_unavailable: "ClickHouse is not answering",
  clickhouse_behind: "ClickHouse is catching up",
  clickhouse_incomplete: "ClickHouse has lost or gained rows",
} as const;

export type OutageCode = keyof typeof OUTAGE_TITLES;

/** What a page says after the title. */
export const OUTAGE_ADVICE: Record<OutageCode, string> = {
  database_unavailable: "Figures may be out of date. They will load by themselves when it is back.",
  database_full: "New rows are refused, and senders are told to retry. It recovers by itself once there is room.",
  clickhouse_unavailable: "New rows wait in Postgres, up to a limit. Figures will load by themselves when it is back.",
  clickhouse_behind: "Figures will load by themselves once it has the rows that waited.",
  clickhouse_incomplete: "Figures that cover those days are withheld until an admin mends or accepts them.",
};

/** Ends an error's message. Pages leave it out. */
export const SENDERS_ADVICE = " Try again shortly; rows that have ids are safe to send again.";

export const RETRY_AFTER_SECONDS = 5;

export const isOutageCode = (code: unknown): code is OutageCode =>
  typeof code === "string" && Object.hasOwn(OUTAGE_TITLES, code);

export type ClickHouseOutage = Extract<OutageCode, `clickhouse_${string}`>;

export const isClickHouseOutage = (code: unknown): code is ClickHouseOutage =>
  isOutageCode(code) && code.startsWith("clickhouse_");
