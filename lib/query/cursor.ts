import { z } from "zod";
import { AppError } from "@/lib/base/errors";
import { LATEST_INSTANT } from "@/lib/base/time-range";
import { storableText } from "./filter-schema";
import type { ListSort } from "./list-schema";

/** The last row of a page: its sorted value as stored, and its identity. */
export interface Position {
  value: number | null;
  id: string;
  retryCount: number;
}

interface Sort {
  field: string;
  descending: boolean;
}

/** Wraps a position in a list of any kind. */
export function cursorOf(sort: Sort, position: unknown[]): string {
  return Buffer.from(JSON.stringify([sort.field, sort.descending, ...position])).toString("base64url");
}

/** The position starts with the sorted value. */
export function readCursor<Place extends [number | null, ...unknown[]]>(
  cursor: string,
  sort: Sort,
  schema: z.ZodType<Place>,
): Place {
  try {
    const [field, descending, ...rest] = JSON.parse(Buffer.from(cursor, "base64url").toString()) as unknown[];
    const position = schema.parse(rest);
    const isPossible = field !== "timestamp" || (position[0] !== null && position[0] <= LATEST_INSTANT);
    if (field === sort.field && descending === sort.descending && isPossible) return position;
  } catch {
    // Unreadable and mismatched cursors get the same answer.
  }
  throw new AppError(
    400,
    "invalid_cursor",
    "cursor: pass the next_cursor of the page before, unchanged and with the same sort.",
  );
}

const positionSchema = z.tuple([z.number().min(0).nullable(), storableText, z.int32()]);

export const encodeCursor = ({ value, id, retryCount }: Position, sort: ListSort): string =>
  cursorOf(sort, [value, id, retryCount]);

export function decodeCursor(cursor: string, sort: ListSort): Position {
  const [value, id, retryCount] = readCursor(cursor, sort, positionSchema);
  return { value, id, retryCount };
}
