/** The items in order, in lists of at most `size`, and at least one. */
export function inBatchesOf<Item>(size: number, items: Item[]): Item[][] {
  const length = Math.max(1, Math.floor(size));
  return Array.from({ length: Math.ceil(items.length / length) }, (_, at) =>
    items.slice(at * length, (at + 1) * length),
  );
}
