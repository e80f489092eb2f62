/**
 * The different values of some rows: their hashes in order while they are few, and then a HyperLogLog's registers. Either form
 * follows from the values alone, so no split or order of the rows changes a count. A set is never altered, so it can be shared.
 */
export type DistinctSet = readonly number[] | Uint8Array;

/** The standard error is 1.04 ÷ √REGISTERS, which puts 2% five of them away. */
export const REGISTERS = 2 ** 16;
/** So many hashes take as much room as the registers. */
export const MOST_HASHES = REGISTERS / 8;
/** A hash has 53 bits, so that it is a whole number in JSON: 32 from one MurmurHash, above these from another. */
export const LOW_BITS = 21;
export const RANKS = 32;

export const NO_VALUES: DistinctSet = [];

const LOW_RANGE = 2 ** LOW_BITS;

const rotated = (word: number, by: number): number => (word << by) | (word >>> (32 - by));
const scrambled = (word: number): number => Math.imul(rotated(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);

/** As ClickHouse's murmurHash3_32. Postgres has no quick hash in common with it, so its values are hashed here. */
function murmur(bytes: Uint8Array, start: number, end: number): number {
  let [hash, tail, at] = [0, 0, start];
  for (; at + 4 <= end; at += 4) {
    const word = bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
    hash = (Math.imul(rotated(hash ^ scrambled(word), 13), 5) + 0xe6546b64) | 0;
  }
  for (let shift = 0; at < end; at++, shift += 8) tail |= bytes[at]! << shift;
  hash ^= scrambled(tail) ^ (end - start);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

function raise(registers: Uint8Array, register: number, rank: number): void {
  if (registers[register]! < rank) registers[register] = rank;
}

/** A hash's lowest bits choose a register, and the zeros that lead it are its rank. */
function withHashes(registers: Uint8Array, hashes: readonly number[]): Uint8Array {
  for (const hash of hashes) raise(registers, hash & (REGISTERS - 1), Math.clz32((hash / LOW_RANGE) | 1) + 1);
  return registers;
}

export function setOfHashes(hashes: readonly number[]): DistinctSet {
  if (hashes.length <= 1) return hashes;
  const different: number[] = [];
  // Among many, the first few mostly show that there are too many to be worth sorting.
  const first = hashes.length > 4 * MOST_HASHES ? setOfHashes(hashes.slice(0, 2 * MOST_HASHES)) : NO_VALUES;
  if (first instanceof Uint8Array) return withHashes(first, hashes);
  for (const hash of new Float64Array(hashes).sort()) if (hash !== different.at(-1)) different.push(hash);
  return different.length > MOST_HASHES ? withHashes(new Uint8Array(REGISTERS), different) : different;
}

/** Each value is in UTF-8, after a NUL, which no stored value holds. The second hash takes that in. */
export function setOfValues(bytes: Uint8Array, from = 0, to: number = bytes.length): DistinctSet {
  const hashes: number[] = [];
  for (let start = from, end = from + 1; start < to; start = end++) {
    while (end < to && bytes[end] !== 0) end++;
    hashes.push(murmur(bytes, start + 1, end) * LOW_RANGE + (murmur(bytes, start, end) >>> (32 - LOW_BITS)));
  }
  return setOfHashes(hashes);
}

/** For more than `MOST_HASHES` values. A mark is a value's register × `RANKS`, plus the zeros that lead its hash. */
export function setOfMarks(marks: readonly number[]): DistinctSet {
  const registers = new Uint8Array(REGISTERS);
  for (const mark of marks) raise(registers, Math.floor(mark / RANKS), (mark % RANKS) + 1);
  return registers;
}

function mergeHashes(a: readonly number[], b: readonly number[]): DistinctSet {
  const merged: number[] = [];
  for (let inA = 0, inB = 0; inA < a.length || inB < b.length;) {
    const least = inB === b.length || (inA < a.length && a[inA]! < b[inB]!) ? a[inA]! : b[inB]!;
    if (inA < a.length && a[inA] === least) inA++;
    if (inB < b.length && b[inB] === least) inB++;
    merged.push(least);
  }
  return merged.length > MOST_HASHES ? withHashes(new Uint8Array(REGISTERS), merged) : merged;
}

export function unite(a: DistinctSet, b: DistinctSet): DistinctSet {
  if (a.length === 0 || b.length === 0) return a.length === 0 ? b : a;
  if (!(a instanceof Uint8Array)) return b instanceof Uint8Array ? withHashes(b.slice(), a) : mergeHashes(a, b);
  const registers = a.slice();
  if (!(b instanceof Uint8Array)) return withHashes(registers, b);
  for (let register = 0; register < REGISTERS; register++) raise(registers, register, b[register]!);
  return registers;
}

/** What the share of unused registers adds to Ertl's estimator, which has no bias at any size. */
function unusedTerm(share: number): number {
  let sum = share;
  for (let power = share * share, weight = 1; power > 0; power *= power, weight *= 2) sum += power * weight;
  return sum;
}

export function sizeOfSet(set: DistinctSet): number {
  if (!(set instanceof Uint8Array)) return set.length;
  const ofRank = new Uint32Array(RANKS + 1);
  for (let register = 0; register < REGISTERS; register++) ofRank[set[register]!]!++;
  const sum = ofRank.reduce(
    (rest, registers, rank) =>
      rest + (rank > 0 ? registers / 2 ** rank : REGISTERS * unusedTerm(registers / REGISTERS)),
    0,
  );
  return Math.max(MOST_HASHES + 1, Math.round(REGISTERS ** 2 / (2 * Math.LN2 * sum)));
}

export const bytesOfSet = (set: DistinctSet): number => (set instanceof Uint8Array ? set.length : 8 * set.length);
