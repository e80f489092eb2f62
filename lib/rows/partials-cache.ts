import { LRUCache } from "lru-cache";
import { processWide } from "@/lib/base/process-wide";
import { sumOf } from "@/lib/base/sum-of";
import { DAY } from "@/lib/base/time-range";
import { bytesOfSet } from "./distinct-set";
import type { Partials } from "./tally";

const CACHE_BYTES = 96 * 2 ** 20;
/** What one question may keep. Parts that could not all stay would only push out each other, and other questions' too. */
export const QUESTION_BYTES = CACHE_BYTES / 2;
const ENTRY_BYTES = 1000;
const SET_BYTES = 56;

export interface Key {
  /** Of a question and a range. */
  name: string;
  /** Of the range's rows. */
  stamp: string;
}

interface Entry {
  stamp: string;
  partials: Partials;
}

function bytesOf({ size, keys, sums, bytes, sets }: Partials): number {
  const textBytes = sumOf(keys, (column) => sumOf(column, (key) => (typeof key === "string" ? 16 + key.length : 0)));
  const sketchBytes = sumOf(bytes, ({ all }) => all.length);
  const setBytes = sumOf(sets, (column) => sumOf(column, (set) => SET_BYTES + bytesOfSet(set)));
  return 8 * size * (keys.length + sums.length + bytes.length) + textBytes + sketchBytes + setBytes;
}

const entries = (): LRUCache<string, object> =>
  processWide("partials", () => new LRUCache<string, object>({ maxSize: CACHE_BYTES, ttl: DAY, updateAgeOnGet: true }));

interface Shelf<Value> {
  get(name: string): Value | undefined;
  set(name: string, value: Value, bytes: number): void;
}

/** The cache, for values of one kind. Their names must differ from those of any other. */
export const shelf = <Value extends object>(): Shelf<Value> => ({
  get: (name) => entries().get(name) as Value | undefined,
  set: (name, value, bytes) => void entries().set(name, value, { size: Math.ceil(ENTRY_BYTES + bytes) }),
});

const kept = shelf<Entry>();

export function recall(key: Key | null): Partials | undefined {
  const entry = key && kept.get(key.name);
  return entry && entry.stamp === key.stamp ? entry.partials : undefined;
}

/**
 * Keeps one of `among` like parts. The stamp must have been read before the rows: if they changed in between, nobody will ask
 * with it again.
 */
export function keep(key: Key | null, partials: Partials, among = 1): void {
  const size = bytesOf(partials);
  if (key && size * among <= QUESTION_BYTES) kept.set(key.name, { stamp: key.stamp, partials }, size);
}
