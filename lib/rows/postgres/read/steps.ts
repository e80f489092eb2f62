import { inReadTurn } from "@/lib/db/read-turns";
import type { Condition } from "@/lib/query/filters";
import { LongRead } from "../../long-read";
import { inOrderOfTime } from "./slices";

export const isCommon = ({ field, in: values }: Condition): boolean =>
  field === "kind" && Boolean(values?.includes("llm"));

/** Whether an index gives the matches in order of time with few other rows between them, so that a LIMIT ends the work. */
export function isInIndexOrder(conditions: Condition[]): boolean {
  const narrowing = conditions.filter((condition) => !isCommon(condition));
  return narrowing.length <= 1 && inOrderOfTime(narrowing).length === narrowing.length;
}

/** Reads each part in a turn of its own. Each should be about as much work as a slice, or less. */
export async function readEach<Part, Result>(parts: Part[], read: (part: Part) => Promise<Result>): Promise<Result[]> {
  const long = parts.length > 1 ? new LongRead(parts.length) : null;
  const results: Result[] = [];
  for (const part of parts) {
    const inTurn = (): Promise<Result> => inReadTurn(() => read(part));
    results.push(await (long ? long.slice(1, inTurn) : inTurn()));
  }
  return results;
}
