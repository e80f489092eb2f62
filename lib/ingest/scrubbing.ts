import { isDeepStrictEqual } from "node:util";
import type { Job } from "@/lib/base/job";
import { log } from "@/lib/base/log";
import { ALL_TIME, HOUR } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { epochMs, instant, sql } from "@/lib/db/sql";
import { type RowPlace, rows as store, STEP_ROWS, UNCONFINED } from "@/lib/rows";
import { readErrorBody } from "@/lib/trace/error-body";
import { readMetadata } from "@/lib/trace/metadata";
import type { StoredRow } from "@/lib/trace/row";
import { readSafety } from "@/lib/trace/safety";
import { scrubError } from "@/lib/trace/scrub-error";
import { ID_KEYS, idIn, PERSONAL_FIELDS } from "@/lib/trace/user-and-session";

const FIELDS = ["error", "metadata", "safety", ...PERSONAL_FIELDS] as const;

const ignore = (): void => {};

function scrubbed<Row extends Pick<StoredRow, (typeof FIELDS)[number]>>(row: Row): Row {
  const { error, metadata, safety } = row;
  const clean = {
    ...row,
    error: error === null ? null : scrubError(readErrorBody(error, ignore)),
    metadata: metadata && readMetadata(metadata, ignore),
    safety: safety && readSafety(safety, ignore),
  };
  // The upgrade may have taken an id from a value that is now masked or dropped.
  for (const field of PERSONAL_FIELDS)
    if (ID_KEYS[field].some((key) => metadata?.[key] === row[field] && clean.metadata?.[key] !== row[field]))
      clean[field] = idIn(clean.metadata, field);
  return clean;
}

/** Never moves it back, since replicas share it. Without a row to move to, the work is done. */
async function moveCursor(to: RowPlace | undefined): Promise<void> {
  await database.execute(
    to
      ? sql`UPDATE scrub_cursor SET "timestamp" = ${instant(to.timestamp)}, id = ${to.id}, retry_count = ${to.retry_count}
          WHERE ("timestamp", id, retry_count) < (${instant(to.timestamp)}, ${to.id}::text, ${to.retry_count}::int)`
      : sql`DELETE FROM scrub_cursor`,
  );
}

/**
 * Holds stored rows to what ingest would keep of them. A migration starts it, by setting the cursor.
 * The cursor moves after the rows have changed, and scrubbing a row twice changes nothing.
 */
export function scrubbing(batchRows: number = STEP_ROWS): Job {
  return {
    name: "scrubbing",
    restMs: HOUR,
    async step() {
      const [cursor] = await database.select<RowPlace>(
        sql`SELECT ${epochMs(sql`"timestamp"`)} AS "timestamp", id, retry_count FROM scrub_cursor`,
      );
      if (!cursor) return false;
      const rows = await store.find(UNCONFINED, {
        within: { ...ALL_TIME, from: cursor.timestamp },
        inOrderFrom: cursor,
        limit: batchRows,
        columns: FIELDS,
        withExpired: true,
      });
      const due = rows.filter((row) => !isDeepStrictEqual(row, scrubbed(row)));
      await store.change(due, scrubbed);
      await moveCursor(rows[batchRows - 1]);
      if (rows.length < batchRows) log.info("The errors and metadata of all stored rows are scrubbed");
      return rows.length === batchRows;
    },
  };
}
