import { expect, test } from "vitest";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { useUpgradedDatabase } from "@/lib/db/testing/upgraded-database";
import { withCallNotes } from "@/lib/trace/call-notes";
import { storedRows } from "../testing/stored-rows";

const attempt = (id, retry_count, seconds, status, kind = "llm") => {
  const timestamp = new Date(Date.UTC(2025, 2, 10) + seconds * 1000);
  return { id, retry_count, timestamp, received_at: timestamp, status, kind };
};
const STORED = [
  attempt("plain", 0, 0, "ok"),
  ...[attempt("throttled", 0, 0, "rate_limited"), attempt("throttled", 1, 2, "error")],
  attempt("throttled", 2, 400_000.123, "ok"),
  ...[attempt("skewed", 0, 5, "error"), attempt("skewed", 1, 4, "rate_limited")],
  ...[attempt("gap", 0, 0, "error"), attempt("gap", 2, 1, "ok"), attempt("only the last", 1, 0, "ok")],
  ...[attempt("tool", 0, 0, "error", "tool"), attempt("tool", 1, 1, "ok", "tool")],
];

useUpgradedDatabase(
  `INSERT INTO traces SELECT * FROM json_populate_recordset(NULL::traces, '${JSON.stringify(STORED)}')`,
);

test("the rows of 0.1.0 get the notes that they would get if they were sent now", async () => {
  const rows = await storedRows();
  const unnoted = rows.map((row) => ({ ...row, superseded: null, waited_ms: null, was_throttled: null }));
  expect(rows).toEqual(withCallNotes(unnoted));
  expect(rows.at(-1)).toMatchObject({ id: "throttled", waited_ms: 400_000_123, was_throttled: true });
  expect(await database.rows(sql`SELECT id FROM calls_with_gaps ORDER BY id`)).toEqual([
    { id: "gap" },
    { id: "only the last" },
  ]);
});
