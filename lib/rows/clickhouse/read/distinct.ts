import { type Sql, sql, trusted } from "@/lib/db/sql";
import type { DistinctField } from "@/lib/query/formula";
import { type DistinctSet, LOW_BITS, MOST_HASHES, RANKS, REGISTERS, setOfHashes, setOfMarks } from "../../distinct-set";

/** Only one of the two has anything. */
export type Collected = [hashes: number[], marks: number[]];

/** Collects a field's values as `setOfValues` would, in bounded memory. Every row counts, whatever its sign. */
export function collectedSql(field: DistinctField): Sql {
  const high = `murmurHash3_32(${field})`;
  const low = `bitShiftRight(murmurHash3_32(concat(char(0), ${field})), ${32 - LOW_BITS})`;
  const zeros = `${RANKS - 1} - bitCount(roundToExp2(bitOr(${high}, 1)) - 1)`;
  const hashes = trusted(`groupUniqArray(${MOST_HASHES + 1})(bitShiftLeft(toUInt64(${high}), ${LOW_BITS}) + ${low})`);
  const marks = trusted(`groupUniqArray(toUInt32(bitAnd(${low}, ${REGISTERS - 1}) * ${RANKS} + ${zeros}))`);
  const areFew = sql`length(${hashes}) <= ${MOST_HASHES}`;
  return sql`(if(${areFew}, ${hashes}, []), if(${areFew}, [], ${marks}))`;
}

export const setOfCollected = ([hashes, marks]: Collected): DistinctSet =>
  marks.length > 0 ? setOfMarks(marks) : setOfHashes(hashes);
