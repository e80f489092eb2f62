import { beforeEach, describe, expect, test } from "vitest";
import { ALL_TIME, DAY } from "@/lib/base/time-range";
import { UNPRICED } from "@/lib/pricing/unpriced";
import type { Aggregator } from "@/lib/query/aggregation";
import { blankDraft } from "@/lib/trace/draft";
import type { StoredRow } from "@/lib/trace/row";
import type { SpanLink } from "@/lib/trace/span-nodes";
import { UNCONFINED } from "../confinement";
import type { Billing, RowStore, StoreMaintenance } from "../row-store";
import {
  type ErasureStep,
  type Fences,
  isOvertaken,
  isStalePrices,
  type Owner,
  type RowBatch,
  type RowChange,
  type RowPlace,
  type SpanTree,
  type WriteOutcome,
} from "../writes";

const START = Date.UTC(2025, 2, 10);
const SUMS = { range: { from: 0, to: START + 9 * DAY }, conditions: [], groupBy: [], distributions: [] };

const USER = { user: "42", billed: [], erasureId: "e" };

const row = (id: string, more: Partial<StoredRow> = {}): StoredRow => ({
  ...blankDraft().row,
  ...UNPRICED,
  ...{ id, retry_count: 0, timestamp: START, received_at: START + 1, kind: "llm", status: "ok", model: "m" },
  ...{ tenant: "a", cost_nanos: 1 },
  ...more,
});

async function costBy(aggregate: Aggregator): Promise<number> {
  const groups = await aggregate({ ...SUMS, measures: ["requests", "cost_nanos"] });
  return groups.reduce((sum, one) => sum + one.total("cost_nanos"), 0);
}

/** What every store's writes and maintenance must do. `empty` removes its rows and its horizon. */
export function testWrites(store: RowStore, maintenance: StoreMaintenance, empty: () => Promise<void>): void {
  beforeEach(empty);

  const priceVersion = async (): Promise<number> => (await store.fence()).priceVersion;
  const append = async (rows: StoredRow[], more: Partial<RowBatch> = {}): Promise<WriteOutcome[]> =>
    store.append({ rows, priceVersion: await priceVersion(), ...more });
  const stored = (): Promise<StoredRow[]> =>
    store.find(UNCONFINED, { within: ALL_TIME, inOrderFrom: "oldest", withExpired: true });
  const storedIds = async (): Promise<string[]> => (await stored()).map(({ id }) => id);
  const cost = (): Promise<number> => store.snapshot(UNCONFINED, ({ aggregate }) => costBy(aggregate));
  const billing = <Result>(work: (billing: Billing) => Promise<Result>, confinement = UNCONFINED): Promise<Result> =>
    store.snapshot(confinement, async (snapshot) => work(await snapshot.billing()));
  const billed = (confinement = UNCONFINED): Promise<number> =>
    billing(({ aggregate }) => costBy(aggregate), confinement);
  const advance = async (advanceTo: number): Promise<Fences> =>
    store.fence({ advanceTo, lifts: (await store.fence()).lifts });

  async function expireAll(): Promise<void> {
    while (await store.expire(2, await priceVersion()));
  }

  async function keepUp(): Promise<void> {
    for (const job of maintenance.jobs()) while (await job.step());
  }

  async function eraseAll(owner: Owner): Promise<number> {
    let step: ErasureStep | undefined;
    let erased = 0;
    while (step?.next !== "done") erased += (step = await store.erase(owner, 2, step?.mark)).rows;
    return erased;
  }

  describe("append", () => {
    test("keeps the first write of an identity, and tells a resend from another call", async () => {
      const [first, other] = [row("x", { route: "first" }), row("x", { input_tokens: 6 })];
      const differs = { differsIn: "input_tokens" };
      const retry = { ...other, retry_count: 1 };
      expect(await append([first, row("x"), other, retry])).toEqual(["inserted", "duplicate", differs, "inserted"]);
      expect(await append([other, first])).toEqual([differs, "duplicate"]);
      expect(await stored()).toEqual([{ ...first, superseded: true }, retry]);
    });

    test("stores each row once when overlapping batches come at once", async () => {
      const rows = Array.from({ length: 500 }, (_, n) => row(`race-${n}`));
      const outcomes = (
        await Promise.all([rows, rows.toReversed(), rows, rows.toReversed()].map((one) => append(one)))
      ).flat();
      const count = (wanted: WriteOutcome): number => outcomes.filter((outcome) => outcome === wanted).length;
      expect([count("inserted"), count("duplicate"), await cost()]).toEqual([500, 1500, 500]);
    });

    test("settles spans with the stored rows and links of their trace, in one commit", async () => {
      const link = (id: string, parent_id: string | null): SpanLink => ({
        ...{ id, parent_id, trace_id: "t", timestamp: START },
        ...{ kind: "step", name: null, duration_ms: null, status: "ok" },
      });
      const span = (id: string, parent_id: string | null): StoredRow =>
        row(id, { parent_id, trace_id: "t", own_labels: [] });
      const given: string[][][] = [];
      const settle: SpanTree["settle"] = (sent, related, links) => {
        given.push([related.map(({ id }) => id), [...links.keys()].sort()]);
        return { added: sent, outdated: related, change: (old) => ({ ...old, cost_nanos: 10 }) };
      };
      const related: SpanTree["related"] = (stored) => stored.withAncestors(["first"]);
      const tree = (links: SpanLink[]): Partial<RowBatch> => ({ tree: { links, related, settle } });
      await append([span("first", null)], tree([link("top", null), link("middle", "top"), link("aside", null)]));
      expect(await append([span("second", "middle")], tree([]))).toEqual(["inserted"]);
      expect([given[1], await cost()]).toEqual([[["first"], ["middle", "top"]], 11]);
    });

    test("finds the spans above, below and of the same response, and no plain row", async () => {
      const trace_id = "c".repeat(32);
      const answer = { metadata: { response_id: "é".repeat(1000) }, output_tokens: 5 };
      const span = (id: string, parent: string | null, more: Partial<StoredRow> = {}): StoredRow =>
        row(trace_id + id, { trace_id, parent_id: parent && trace_id + parent, own_labels: [], ...more });
      await append([
        span("1", null),
        // As release 0.1.0 stored its spans.
        span("2", "1", { ...answer, own_labels: null }),
        span("3", "2", { ...answer, output_tokens: 6 }),
        span("4", "3", { skip_to: `${trace_id}2` }),
        span("5", "1", { ...answer, own_labels: null, id: "plain" }),
      ]);
      const sent = span("6", null, answer);
      let found: string[] = [];
      const related: SpanTree["related"] = async (stored) => {
        const reads = [
          await stored.withAncestors([`${trace_id}3`, "plain"]),
          await stored.withAncestors([`${trace_id}4`]),
          await stored.below([`${trace_id}1`], 2),
          await stored.ofResponses([sent]),
        ];
        found = reads.map((nodes) => String(nodes.map(({ id }) => id.at(-1)).sort()));
        return [];
      };
      const settle: SpanTree["settle"] = (added) => ({ added, outdated: [], change: (old) => old });
      await append([sent], { tree: { links: [], related, settle } });
      expect(found).toEqual(["1,2,3", "1,2,4", "2,3", "2"]);
    });

    test("replaces a file's rows all or none, and only if the sender saw how things stand", async () => {
      const reading = (id: string): StoredRow => row(id, { import_id: id, import_line: "line" });
      const [old, next] = [reading("old"), reading("next")];
      await append([old, row("taken")]);
      for (const { rows, seen, removed } of [
        { rows: [next], seen: [], removed: [] },
        { rows: [next], seen: [old], removed: [{ ...old, route: "as it was" }] },
        { rows: [next, row("taken")], seen: [old], removed: [old] },
      ]) {
        await expect(append(rows, { replacing: { seen, removed } })).rejects.toSatisfy(isOvertaken);
        expect(await storedIds()).toEqual(["old", "taken"]);
      }
      await append([next], { replacing: { seen: [old], removed: [old] } });
      expect(await store.find(UNCONFINED, { rivalsOf: [], lines: ["line"] })).toEqual([next]);
      expect(await store.totals(UNCONFINED, { importId: "next" })).toEqual(await store.totals(UNCONFINED, [next]));
      expect(await store.totals(UNCONFINED, { importId: "next" })).toMatchObject({
        calls: 1,
        cost_usd: 1e-9,
        first: START,
      });
    });

    test("completes a row in place, though an unseen one shares its line", async () => {
      const first = row("first", { import_id: "i", import_line: "line" });
      await append([first, row("other", { import_id: "j", import_line: "line" })]);
      await append([{ ...first, cost_nanos: 5 }], { replacing: { seen: [first], removed: [first] } });
      expect(await cost()).toBe(6);
    });

    test("replaces a row that has been removed meanwhile, but does not bring it back by completing it", async () => {
      const undone = row("undone", { import_id: "i", import_line: "line" });
      const replacing = { seen: [undone], removed: [undone] };
      await expect(append([{ ...undone, cost_nanos: 5 }], { replacing })).rejects.toSatisfy(isOvertaken);
      expect(await append([{ ...undone, import_id: "j" }], { replacing })).toEqual(["inserted"]);
    });

    test("takes one of several readings of a line that come at once", async () => {
      const send = (id: string): Promise<WriteOutcome[]> =>
        append([row(id, { import_line: "line" })], { replacing: { seen: [], removed: [] } });
      await Promise.allSettled(["p", "q", "r", "s"].map(send));
      expect(await stored()).toHaveLength(1);
    });
  });

  test("a change counts the rows that differ, keeps their identities, and shows in the totals through a rebuild", async () => {
    await append(["dearer", "gone", "same"].map((id) => row(id)));
    await keepUp();
    const change: RowChange = (old) => ({ dearer: { ...old, id: "other", cost_nanos: 5 }, same: old })[old.id] ?? null;
    expect(await store.change([...(await stored()), row("absent")], change)).toBe(2);
    expect([await storedIds(), await cost()]).toEqual([["dearer", "same"], 6]);
    await maintenance.rebuild();
    expect(await cost()).toBe(6);
    await keepUp();
    expect([await cost(), await maintenance.status()]).toEqual([6, { pendingRows: 0, rebuildingBefore: null }]);
  });

  test("once the price version has moved on, nothing is stored, changed or summed by the old one", async () => {
    await append([row("x")]);
    const old = await priceVersion();
    await store.fence("next price version");
    await expect(store.append({ rows: [row("y")], priceVersion: old })).rejects.toSatisfy(isStalePrices);
    await expect(store.change([row("x")], () => null, old)).rejects.toSatisfy(isStalePrices);
    await advance(START + DAY);
    expect([await store.expire(10, old), await store.expire(10, null), await storedIds()]).toEqual([
      false,
      false,
      ["x"],
    ]);
  });

  test("the rows that a price may reach are located, and read page by page", async () => {
    await append([row("c"), row("b", { timestamp: START + DAY }), row("a"), row("other", { model: "n" })]);
    const targets = [{ model: "m", provider: null, provider_account: null, from: 0 }];
    const ranges = await store.snapshot(UNCONFINED, ({ locate }) => locate(targets));
    expect(ranges.map(({ matching }) => matching)).toEqual([1, 2]);
    const page = (inOrderFrom: RowPlace | "oldest"): Promise<RowPlace[]> =>
      store.find(UNCONFINED, { targets, ranges, inOrderFrom, limit: 2, columns: [] });
    const first = await page("oldest");
    expect([...first, ...(await page(first[1]!))].map(({ id }) => id)).toEqual(["a", "c", "b"]);
    expect(await store.find(UNCONFINED, { targets, ranges: [ranges[0]!], limit: 2 })).toMatchObject([{ id: "b" }]);
  });

  describe("the horizon", () => {
    beforeEach(() => append([row("p"), row("q"), row("r", { tenant: "b" }), row("kept", { timestamp: START + DAY })]));

    test("refuses older rows, and those that expire are billed the same at every step", async () => {
      const { horizon } = await advance(START + DAY);
      expect(await append([row("late"), row("new", { timestamp: horizon })])).toEqual([{ horizon }, "inserted"]);
      do expect([await cost(), await billed(), await billed({ tenant: "b" })]).toEqual([2, 5, 1]);
      while (await store.expire(2, await priceVersion()));
      expect([await storedIds(), (await store.fence()).isDeleting]).toEqual([["kept", "new"], false]);
    });

    test("is lifted only when all before it is gone, and an advance that was decided before that is refused", async () => {
      const { horizon, lifts } = await advance(START + DAY);
      expect(await advance(START)).toMatchObject({ horizon });
      expect(await store.fence({ liftTo: 0 })).toMatchObject({ horizon });
      await expireAll();
      expect(await store.fence({ liftTo: 0 })).toMatchObject({ horizon: 0 });
      expect(await store.fence({ advanceTo: horizon, lifts })).toMatchObject({ horizon: 0, isDeleting: false });
    });

    test.each<[string, () => Promise<unknown>]>([
      ["a late row", () => append([row("late")])],
      [
        "the removal of its last rows",
        () =>
          store.change(
            ["p", "q", "r"].map((id) => row(id)),
            () => null,
          ),
      ],
    ])("hides no change: %s, just before a day expires, moves its count", async (_, change) => {
      const count = (): Promise<number | null> =>
        billing(async ({ changes }) => (await changes())({ from: START, to: START + DAY }));
      await keepUp();
      const before = await count();
      await change();
      expect(await count()).not.toBe(before);
      await advance(START + DAY);
      await expireAll();
      expect(await count()).toBeGreaterThan(before!);
    });
  });

  test.each<[Owner, Partial<StoredRow>]>([
    [{ tenant: "b" }, { tenant: "b" }],
    [{ tenant: null }, { tenant: null }],
    [USER, { user_id: "42" }],
    [USER, { metadata: { endUser: 42 } }],
    [{ importIds: ["i", "j"] }, { import_id: "j" }],
    [{ simulated: true }, { simulated: true }],
  ])("erasing %j takes those rows and their totals, and no others", async (owner, mark) => {
    await append([row("stays"), ...["p", "q", "r"].map((id) => row(id, mark))]);
    await keepUp();
    expect([await eraseAll(owner), await storedIds(), await cost()]).toEqual([3, ["stays"], 1]);
  });

  test("erasing a user of one tenant spares a namesake, and takes only its id from another user's row", async () => {
    const naming = { user_id: "7", metadata: { user: "42", seats: 42 } };
    const spared = [row("namesake", { user_id: "42", tenant: "b" }), row("other", { ...naming, tenant: null })];
    await append([...spared, row("own", { user_id: "42" }), row("shared", naming)]);
    expect(await eraseAll({ ...USER, ofTenant: "a" })).toBe(1);
    expect(await stored()).toEqual([...spared, row("shared", { user_id: "7", metadata: { seats: 42 } })]);
  });

  test("an erased user's billed rows count once for statements, through expiry and a lift, and for nothing else", async () => {
    const own = [0, 1, 1, 1, 2].map((day, at) => row(`r${at}`, { user_id: "42", timestamp: START + day * DAY }));
    await append([...own, row("stays", { timestamp: START + DAY })]);
    const user = { ...USER, billed: [{ from: START, to: START + 2 * DAY }] };
    await Promise.all([eraseAll(user), eraseAll(user)]);
    expect([await cost(), await billed(), await billed({ tenant: "b" })]).toEqual([1, 5, 0]);
    await advance(START + DAY);
    await expireAll();
    await store.fence({ liftTo: 0 });
    expect([(await store.fence()).lifts, await billed()]).toEqual([1, 5]);
  });

  test("two erasures at once leave no row of any day", async () => {
    await append([0, 0, 0, 1, 2, 2].map((day, at) => row(`r${at}`, { tenant: "b", timestamp: START + day * DAY })));
    const erased = await Promise.all([eraseAll({ tenant: "b" }), eraseAll({ tenant: "b" })]);
    expect([erased[0] + erased[1], await storedIds()]).toEqual([6, []]);
  });

  test("erasing a tenant takes the sums of its expired rows too", async () => {
    await append([row("p"), row("q", { tenant: "b" })]);
    await advance(START + DAY);
    await expireAll();
    await eraseAll({ tenant: "b" });
    expect([await billed(), await billing(({ first }) => first(), { tenant: "b" })]).toEqual([1, null]);
  });
}
