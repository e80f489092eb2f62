import { CALL_DIMENSIONS } from "@/lib/trace/dimensions";
import { CALL_FIELDS, CALL_OWNERS, differenceFrom, identityKey, statesTime } from "@/lib/trace/identity";
import type { StoredRow } from "@/lib/trace/row";
import { areSnapshotsOfOneCall, isLaterSnapshot } from "@/lib/trace/snapshots";
import { isPersonalField } from "@/lib/trace/user-and-session";
import { type FileReading, isSameCall, isSameLine, type KnownRow } from "./same-call";

export interface FileCall {
  row: StoredRow;
  /** The ids that it may be stored under: its own, then those for when other calls have taken that. */
  ids: string[];
}

type PlannedOutcome = "inserted" | "duplicate" | { conflict: string };

interface BatchPlan {
  outcomes: PlannedOutcome[];
  removed: StoredRow[];
  added: StoredRow[];
}

/** What the options of an import can change in a row, beside the fields that tell calls apart. */
// prettier-ignore
const OTHER_READ_FIELDS = [
  "kind", "name", "trace_id", ...CALL_DIMENSIONS, "status", "http_status", "queue_ms", "ttft_ms", "itl_ms", "reported_cost_usd",
] as const;

const reusedId = (field: string): string =>
  `This id already belongs to a call with another ${field}. If calls share an id, it belongs in trace_id.`;

export const howToReplace = (mayReplace: boolean): string =>
  mayReplace ? "To store this reading in its place, use replace=." : "An admin can replace it.";

const readOtherwise = (field: string, { mayReplace }: KnownRow): string =>
  `This attempt was imported before with another ${field}, and was left as it is. ${howToReplace(mayReplace)} If it is another attempt, import the file with a metadata.file of its own.`;

const hasMoney = (row: StoredRow): boolean =>
  (row.input_tokens ?? row.output_tokens ?? row.reported_cost_usd ?? row.cost_nanos) !== null;

/** An earlier reading with no count and no cost has nothing to lose to one that has them. */
function givesWay(known: KnownRow, row: StoredRow, { options }: FileReading): boolean {
  if (known.row.import_id === row.import_id) return false;
  return known.isBeingUndone || (known.mayReplace && (options.replace || (!hasMoney(known.row) && hasMoney(row))));
}

function readingDifference(stored: StoredRow, row: StoredRow): string | undefined {
  // Rows that were imported before a user and a session could be stored have neither, whatever their file says.
  const isCompared = (field: keyof StoredRow): boolean =>
    isPersonalField(field) ? stored[field] !== null : field !== "timestamp" || statesTime(row);
  return [...CALL_FIELDS, ...OTHER_READ_FIELDS].find((field) => stored[field] !== row[field] && isCompared(field));
}

function outcomeBeside(known: KnownRow, row: StoredRow): PlannedOutcome {
  const stored = known.row;
  const isOfOtherImport = stored.import_id !== row.import_id && (stored.import_id !== null || known.mayReplace);
  const isRereading = isOfOtherImport && stored.import_line === row.import_line;
  const field = isRereading ? readingDifference(stored, row) : differenceFrom(stored, row);
  if (!field) return "duplicate";
  return { conflict: isOfOtherImport ? readOtherwise(field, known) : reusedId(field) };
}

/** Decides what a batch of a file adds and replaces, given the stored rows that share a line or an id with its own. */
export function planBatch(calls: FileCall[], stored: KnownRow[], file: FileReading): BatchPlan {
  const byIdentity = new Map(stored.map((known) => [identityKey(known.row), known]));
  const byLine = new Map<string | null, KnownRow[]>();
  for (const known of stored) byLine.set(known.row.import_line, [...(byLine.get(known.row.import_line) ?? []), known]);
  const isStillThere = (known: KnownRow): boolean => byIdentity.get(identityKey(known.row)) === known;

  /** A retry prefers the id of the nearest first attempt. Its own may be free, and yet another call's. */
  function inPreferredOrder({ row, ids }: FileCall): string[] {
    const distanceOf = (id: string): number => {
      const first = byIdentity.get(identityKey({ id, retry_count: 0 }))?.row;
      return first && CALL_OWNERS.every((field) => first[field] === row[field])
        ? Math.abs(row.timestamp - first.timestamp)
        : Infinity;
    };
    // Only a call whose own id was taken has a spare one, so that wins a tie.
    const isNearest = (id: string): boolean =>
      distanceOf(id) < Infinity && ids.every((other) => distanceOf(id) <= distanceOf(other));
    const nearest = row.retry_count > 0 ? ids.findLast(isNearest) : undefined;
    return nearest === undefined ? ids : [nearest, ...ids];
  }

  function place(call: FileCall): PlannedOutcome {
    const [{ row }, ids] = [call, inPreferredOrder(call)];
    const holderOf = (id: string): KnownRow | undefined =>
      byIdentity.get(identityKey({ id, retry_count: row.retry_count }));
    const match =
      byLine.get(row.import_line)?.find((known) => isStillThere(known) && isSameLine(row, known, file)) ??
      ids.map(holderOf).find((known) => known && isSameCall(row, known, file));
    const id = ids.find((candidate) => [undefined, match].includes(holderOf(candidate)));

    if (id !== undefined && (!match || givesWay(match, row, file))) {
      if (match) byIdentity.delete(identityKey(match.row));
      const own = { row: { ...row, id }, firstRowHash: file.first_row_hash, isBeingUndone: false, mayReplace: true };
      byIdentity.set(identityKey(own.row), own);
      return "inserted";
    }
    if (!match || !areSnapshotsOfOneCall(match.row, row)) return outcomeBeside(match ?? holderOf(row.id)!, row);
    if (isLaterSnapshot(row, match.row)) {
      // The call stays with whoever stored it, so that undoing this import leaves it.
      const { id, import_id, import_line } = match.row;
      byIdentity.set(identityKey(match.row), { ...match, row: { ...row, id, import_id, import_line } });
    }
    return "duplicate";
  }

  const firstsFirst = calls.toSorted((a, b) => a.row.retry_count - b.row.retry_count);
  const placed = new Map(firstsFirst.map((call) => [call, place(call)]));
  const before = new Set(stored);
  return {
    outcomes: calls.map((call) => placed.get(call)!),
    removed: stored.filter((known) => !isStillThere(known)).map(({ row }) => row),
    added: [...byIdentity.values()].filter((known) => !before.has(known)).map(({ row }) => row),
  };
}
