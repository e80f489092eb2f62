import { isDeepStrictEqual } from "node:util";
import { AppError } from "@/lib/base/errors";
import { inTurn, type Session } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { identityKey } from "@/lib/trace/identity";
import type { StoredRow } from "@/lib/trace/row";
import type { Replacement, RowIdentity, WriteOutcome } from "../../writes";
import { withLinesSql } from "../read/find";
import { changeRows, noteMove } from "./change-rows";
import { requirePriceVersion } from "./fences";
import { insertRows } from "./insert-rows";
import type { RowWriter } from "./row-writer";

const overtaken = (): AppError =>
  new AppError(503, "rows_changed", "Another sender stored some of these calls just now. Send them again.", 1);

interface LineWriter extends RowWriter {
  /** The rows that were imported from these lines. */
  holdersOf(lines: string[]): Promise<RowIdentity[]>;
}

/** The caller sees to it that replacements take turns: two that ran side by side would not see each other's lines. */
export async function replaceIn(
  session: Session,
  rows: StoredRow[],
  priceVersion: number,
  { seen, removed }: Replacement,
  writer: LineWriter,
): Promise<WriteOutcome[]> {
  await requirePriceVersion(session, priceVersion);
  const expected = new Map(removed.map((row) => [identityKey(row), row]));
  // A row that is completed in place keeps a line that its sender never looked up.
  const isInPlace = (row: StoredRow): boolean => expected.get(identityKey(row))?.import_id === row.import_id;
  const lines = rows.flatMap((row) => (isInPlace(row) ? [] : (row.import_line ?? [])));
  const known = new Set(seen.map(identityKey));
  const holders = await writer.holdersOf(lines);
  if (!holders.every((holder) => known.has(identityKey(holder)))) throw overtaken();

  const found = new Set<string>();
  await writer.changeRows(session, removed, (row) => {
    if (!isDeepStrictEqual(row, expected.get(identityKey(row)))) throw overtaken();
    found.add(identityKey(row));
    return null;
  });
  // A running undo may have taken a row first. That spoils only a plan which would bring the row back.
  if (rows.some((row) => isInPlace(row) && !found.has(identityKey(row)))) throw overtaken();
  const outcomes = await writer.insertRows(session, rows, priceVersion);
  if (outcomes.some((outcome) => outcome !== "inserted")) throw overtaken();
  if (found.size > 0) await noteMove(session);
  return outcomes;
}

export function replaceRows(
  rows: StoredRow[],
  priceVersion: number,
  replacement: Replacement,
): Promise<WriteOutcome[]> {
  return inTurn("import lines", (session) =>
    replaceIn(session, rows, priceVersion, replacement, {
      holdersOf: (lines) => session.select(sql`SELECT id, retry_count FROM (${withLinesSql(lines)}) holder`),
      changeRows,
      insertRows,
    }),
  );
}
