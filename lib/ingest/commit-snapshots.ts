import { isExpired, type RowBatch, rows as store, type WriteOutcome } from "@/lib/rows";
import { identityKey } from "@/lib/trace/identity";
import type { StoredRow } from "@/lib/trace/row";
import { areSnapshotsOfOneCall, isLaterSnapshot, isSnapshot } from "@/lib/trace/snapshots";
import { settleReports } from "./reports/settle-reports";

/** A call ends as its last snapshot, and the others count as duplicates. */
async function commitLastSnapshots({ rows, priceVersion }: RowBatch): Promise<WriteOutcome[]> {
  const outcomes = await store.append({ rows, priceVersion });
  const repeats = rows
    .map((row, at) => ({ row, at }))
    .filter(({ row, at }) => isSnapshot(row) && outcomes[at] !== "inserted" && !isExpired(outcomes[at]!));
  if (repeats.length === 0) return outcomes;

  const byCall = new Map<string, typeof repeats>();
  for (const repeat of repeats) {
    const key = identityKey(repeat.row);
    (byCall.get(key) ?? byCall.set(key, []).get(key)!).push(repeat);
  }
  function lastSnapshot(stored: StoredRow): StoredRow {
    let last = stored;
    for (const { row, at } of byCall.get(identityKey(stored))!) {
      if (!areSnapshotsOfOneCall(stored, row)) continue;
      outcomes[at] = "duplicate";
      if (isLaterSnapshot(row, last)) last = row;
    }
    return last;
  }
  await store.change(
    repeats.map(({ row }) => row),
    lastSnapshot,
    priceVersion,
  );
  return outcomes;
}

/** Commits rows of which some may be snapshots, from a session log whose agent may have reported the same calls itself. */
export async function commitWithSnapshots(batch: RowBatch): Promise<WriteOutcome[]> {
  const outcomes = await commitLastSnapshots(batch);
  await settleReports(batch.rows);
  return outcomes;
}
