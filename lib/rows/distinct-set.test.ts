import { expect, test } from "vitest";
import { Random } from "@/lib/base/random";
import { bytesOfSet, type DistinctSet, MOST_HASHES, NO_VALUES, setOfValues, sizeOfSet, unite } from "./distinct-set";

const setOf = (values: string[]): DistinctSet => setOfValues(Buffer.from(values.map((value) => `\0${value}`).join("")));
const names = (length: number, prefix = "user-"): string[] => Array.from({ length }, (_, n) => `${prefix}${n}`);

test.each([0, 1, 1000, MOST_HASHES])("%i values are counted exactly, however often each comes", (size) => {
  const values = names(size, "é");
  expect(sizeOfSet(setOf(Array.from({ length: 5 }, () => values).flat()))).toBe(size);
});

// The usual estimator changes its method, and errs most, at about 170,000.
test.each([MOST_HASHES + 1, 30_000, 170_000, 600_000])("%i values are counted within 1%, in bounded room", (size) => {
  const set = setOf(names(size));
  expect(Math.abs(sizeOfSet(set) / size - 1)).toBeLessThan(0.01);
  expect(bytesOfSet(set)).toBe(2 ** 16);
});

test.each([300, 9000, 40_000])("any split and order of %i values gives the same set, and alters no part", (size) => {
  const random = new Random(size, 0);
  const values = names(size);
  const parts: string[][] = [[], [], [], [], []];
  for (const value of [...values, ...values]) parts[Math.floor(random.next() ** 3 * parts.length)]!.push(value);
  const sets = parts.map(setOf);
  const textOf = (set: DistinctSet): string => set.join();
  for (const order of [sets, sets.toReversed()])
    expect(textOf(order.reduce(unite, NO_VALUES))).toBe(textOf(setOf(values)));
  expect(sets.map(textOf)).toEqual(parts.map(setOf).map(textOf));
});
