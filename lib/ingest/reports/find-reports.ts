import { inBatchesOf } from "@/lib/base/in-batches";
import { MINUTE } from "@/lib/base/time-range";
import type { Condition } from "@/lib/query/filters";
import { rows as store, STEP_ROWS, UNCONFINED } from "@/lib/rows";
import { identityKey, RESEND_MS } from "@/lib/trace/identity";
import { REPORT_SOURCES, type Way, wayOf } from "@/lib/trace/reports";
import type { StoredRow } from "@/lib/trace/row";
import { pairReports } from "./pair-reports";

const BY_TIME = { field: "timestamp", descending: false } as const;
/** Each field that leads to a call's other reports, and how far from it in time they are looked for. */
const LEADS = [
  ["provider_request_id", RESEND_MS],
  // A report without a duration is dated to the call's end, which may be minutes after another's start.
  ["session_id", 10 * MINUTE],
] as const;

/** The stored reports of these ways that may be of the same calls as the rows. */
export async function findReports(rows: StoredRow[], ways: Way[]): Promise<StoredRow[]> {
  const found = new Map<string, StoredRow>();
  const isOfWays: Condition = { field: "metadata.source", in: ways.flatMap((way) => REPORT_SOURCES[way]) };
  for (const [field, margin] of LEADS) {
    const leading = rows.filter((row) => row[field] !== null).sort((a, b) => a.timestamp - b.timestamp);
    for (const some of inBatchesOf(STEP_ROWS, leading)) {
      const last = Math.max(...some.map(({ timestamp, duration_ms }) => timestamp + (duration_ms ?? 0)));
      const range = { from: some[0]!.timestamp - margin, to: Math.ceil(last) + margin };
      const conditions = [{ field, in: [...new Set(some.map((row) => row[field]))] }, isOfWays];
      for await (const page of store.everyPage(UNCONFINED, { range, conditions, sort: BY_TIME, limit: STEP_ROWS })) {
        for (const row of page) if (wayOf(row)) found.set(identityKey(row), row);
      }
    }
  }
  return [...found.values()];
}

/** Those of a file's rows that are from an agent's session log, and whose calls its events or spans have reported. */
export async function alreadyReported(rows: StoredRow[]): Promise<Set<StoredRow>> {
  const logged = rows.filter((row) => wayOf(row) === "log");
  return new Set(pairReports(await findReports(logged, ["event", "span"]), logged, "log").keys());
}
