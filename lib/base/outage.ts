/** The codes of the errors that say that the database is failing, with what pages and the log call them. */
export const OUTAGE_TITLES = {
  database_unavailable: "The database is not answering",
  database_full: "The database is out of disk space",
  clickhouse_unavailable: "ClickHouse is not answering",
  clickhouse_behind: "ClickHouse is catching up",
  clickhouse_incomplete: "ClickHouse has lost or gained rows",
} as const;

export type OutageCode = keyof typeof OUTAGE_TITLES;

export const RETRY_AFTER_SECONDS = 5;

export const isOutageCode = (code: unknown): code is OutageCode =>
  typeof code === "string" && Object.hasOwn(OUTAGE_TITLES, code);
