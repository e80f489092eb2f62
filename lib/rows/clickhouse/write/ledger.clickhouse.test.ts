import { beforeEach, expect, test } from "vitest";
import { ALL_TIME, DAY, HOUR } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { UNPRICED } from "@/lib/pricing/unpriced";
import { blankDraft } from "@/lib/trace/draft";
import { UNCONFINED } from "../../confinement";
import { currentView } from "../read/view";
import { clickHouseStore as store } from "../store";
import { emptyClickHouse, useTestClickHouse } from "../testing/database";
import { pruning } from "./prune";

useTestClickHouse();
beforeEach(emptyClickHouse);

const THEN = Date.UTC(2025, 2, 10);

const row = (id, more = {}) => ({
  ...blankDraft().row,
  ...UNPRICED,
  ...{
    id,
    retry_count: 0,
    timestamp: THEN,
    received_at: THEN + 1,
    kind: "llm",
    status: "ok",
    model: "m",
    cost_nanos: 1,
  },
  ...more,
});
const append = (rows, more) => store.append({ rows, priceVersion: 0, ...more });
const count = async (table) => (await database.select(sql`SELECT 1 FROM ${table}`)).length;
const stored = () => store.find(UNCONFINED, { within: ALL_TIME, inOrderFrom: "oldest", columns: ["cost_nanos"] });

async function cost() {
  const asked = { range: { from: 0, to: Date.now() + DAY }, conditions: [], groupBy: [], distributions: [] };
  const [all] = await store.snapshot(UNCONFINED, ({ aggregate }) =>
    aggregate({ ...asked, measures: ["requests", "cost_nanos"] }),
  );
  return all?.total("cost_nanos") ?? 0;
}

async function prune() {
  const job = pruning(2);
  while (await job.step());
}

/** As if some days went by, with the job running. */
async function letDaysPass() {
  for (const table of [sql`ledger`, sql`recent_spans`])
    await database.execute(sql`UPDATE ${table} SET expires_at = expires_at - interval '9 days'`);
  for (let turn = 0; turn < 2; turn++) {
    await database.execute(sql`UPDATE row_store SET pruned_at = pruned_at - interval '2 hours'`);
    await prune();
  }
}

test("a row that the ledger has forgotten is still a duplicate, or a conflict", async () => {
  const timeless = row("timeless", { received_at: THEN });
  await append([row("a"), row("b"), row("c"), timeless]);
  await currentView();
  await letDaysPass();
  expect(await count(sql`ledger`)).toBe(1);

  const now = Date.now();
  const again = [row("a", { timestamp: THEN + HOUR }), row("b", { input_tokens: 5 }), row("new")];
  const outcomes = await append([...again, { ...timeless, timestamp: now, received_at: now }]);
  expect([outcomes, await cost()]).toEqual([["duplicate", { differsIn: "input_tokens" }, "inserted", "duplicate"], 5]);
});

test("an entry stays while its row is in the outbox, and for an hour after the ledger's start has passed it", async () => {
  await append([row("a")]);
  await database.execute(sql`UPDATE outbox SET queued_at = queued_at - interval '9 days'`);
  await letDaysPass();
  expect(await count(sql`ledger`)).toBe(1);

  await currentView();
  await database.execute(sql`UPDATE row_store SET pruned_at = DEFAULT`);
  await prune();
  await prune();
  expect(await count(sql`ledger`)).toBe(1);
});

test("a forgotten row is changed once by changes that come at once, and can be sent again after its removal", async () => {
  await append([row("a"), row("b")]);
  await currentView();
  await letDaysPass();
  const dearer = (old) => ({ ...old, cost_nanos: old.cost_nanos * 10 });
  await Promise.all([1, 2, 3].map(() => store.change([{ id: "a", retry_count: 0 }], dearer)));
  await store.change([row("b")], () => null);
  // The removal is still in the outbox, so ClickHouse has the row.
  expect(await append([row("a"), row("b", { cost_nanos: 2 })])).toEqual(["duplicate", "inserted"]);
  expect([await cost(), (await stored()).map(({ cost_nanos }) => cost_nanos)]).toEqual([1002, [1000, 2]]);
});

test("an id that is used again for another call, once forgotten, gives two rows that are each erased", async () => {
  await append([row("a", { tenant: "first" })]);
  await currentView();
  await letDaysPass();
  const later = row("a", { tenant: "second", timestamp: THEN + 5 * DAY, cost_nanos: 2 });
  expect(await append([later])).toEqual(["inserted"]);
  expect((await store.erase({ tenant: "first" }, 10)).rows).toBe(1);
  expect([await append([later]), await cost()]).toEqual([["duplicate"], 2]);
  expect([(await store.erase({ tenant: "second" }, 10)).rows, await cost()]).toEqual([1, 0]);
});

test("a late span is settled with those of its trace that only ClickHouse still has", async () => {
  const span = (id, parent_id) => row(id, { parent_id, trace_id: "t", own_labels: [] });
  const tree = {
    links: [],
    related: (spans) => spans.below(["root"], 1),
    settle: (added, related) => ({
      added,
      outdated: related,
      change: (old) => ({ ...old, cost_nanos: old.cost_nanos + 10 }),
    }),
  };
  await append([span("child", "root")], { tree });
  await store.change([row("child")], (old) => ({ ...old, cost_nanos: 100 }));
  await currentView();
  await letDaysPass();
  expect(await count(sql`recent_spans`)).toBe(0);

  await append([span("root", null)], { tree });
  expect(await cost()).toBe(111);
  await store.change([row("child")], (old) => ({ ...old, cost_nanos: 200 }));
  await append([span("sibling", "root")], { tree });
  expect([await cost(), (await stored()).length]).toEqual([212, 3]);
});

test("a request's recent attempts come from the ledger, and older ones from ClickHouse", async () => {
  await append([row("a", { status: "error" }), row("a", { retry_count: 1 }), row("gone")]);
  await store.change([row("gone")], () => null);
  const statuses = async () =>
    (await store.find(UNCONFINED, { ids: ["a", "gone"], since: THEN, columns: ["status"] }))
      .map(({ status }) => status)
      .sort();
  expect([await statuses(), await count(sql`outbox`)]).toEqual([["error", "ok"], 1]);
  await currentView();
  await letDaysPass();
  expect(await statuses()).toEqual(["error", "ok"]);
});
