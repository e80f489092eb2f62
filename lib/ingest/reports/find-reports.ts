import { inBatchesOf } from "@/lib/base/in-batches";
import type { Condition } from "@/lib/query/filters";
import { rows as store, STEP_ROWS, UNCONFINED } from "@/lib/rows";
import { identityKey, RESEND_MS } from "@/lib/trace/identity";
import { REPORT_SOURCES, type Way, wayOf } from "@/lib/trace/reports";
import type { StoredRow } from "@/lib/trace/row";
import { LOGGED_WITHIN_MS, pairReports, threadOf } from "./pair-reports";

const BY_TIME = { field: "timestamp", descending: false } as const;
/** Each field that leads to a call's other reports, a row's value for it, and how far away in time they are looked for. */
const LEADS = [
  ["provider_request_id", (row: StoredRow): string | null => row.provider_request_id, RESEND_MS],
  ["session_id", threadOf, LOGGED_WITHIN_MS],
] as const;

/** The stored reports of these ways that may be of the same calls as the rows. */
export async function findReports(rows: StoredRow[], ways: Way[]): Promise<StoredRow[]> {
  const found = new Map<string, StoredRow>();
  const isOfWays: Condition = { field: "metadata.source", in: ways.flatMap((way) => REPORT_SOURCES[way]) };
  for (const [field, valueOf, margin] of LEADS) {
    const leading = rows.filter(valueOf).sort((a, b) => a.timestamp - b.timestamp);
    for (const some of inBatchesOf(STEP_ROWS, leading)) {
      const last = Math.max(...some.map(({ timestamp, duration_ms }) => timestamp + (duration_ms ?? 0)));
      const range = { from: some[0]!.timestamp - margin, to: Math.ceil(last) + margin };
      const conditions = [{ field, in: [...new Set(some.map(valueOf))] }, isOfWays];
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
