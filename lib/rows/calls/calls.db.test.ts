import { beforeEach, expect, test, vi } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { DAY } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { useTestDatabase } from "@/lib/db/testing/database";
import { listTraces } from "@/lib/features/explore/traces";
import { testService } from "@/lib/ingest/testing/post";
import { maintenance, rows } from "@/lib/rows";
import { clickHouseStore } from "../clickhouse/store";
import { resetData } from "../postgres/retention/testing/steps";
import { rollUpPending } from "../postgres/rollups/roll-up";
import { randomTraffic, START } from "../postgres/rollups/testing/random-traffic";
import { postgresStore } from "../postgres/store";
import { storedRows } from "../testing/stored-rows";

useTestDatabase();
beforeEach(async () => {
  vi.restoreAllMocks();
  await resetData();
});

const service = testService();
const attempt = (id, retry_count, ms, more = {}) => ({ id, retry_count, timestamp: START + ms, model: "m", ...more });
const THROTTLED = { http_status: 429, duration_ms: 50 };
const OK = { status: "ok", ttft_ms: 400, duration_ms: 1000 };
const total = async (...metrics) => (await service.query({ metrics }))[0];

async function erase(owner) {
  for (let step; step?.mark == null && step?.next !== "done";) step = await rows.erase(owner, 7);
}

async function sweep() {
  const job = maintenance.jobs().find(({ name }) => name === "call sweep");
  while (await job.step());
}

const mean = (values) => (values.length > 0 ? values.reduce((a, b) => a + b) / values.length : null);
const median = (values) => values.toSorted((a, b) => a - b)[Math.ceil(values.length / 2) - 1] ?? null;

/** By tenant, from the definitions and the rows alone. */
function recount(stored) {
  const attempts = stored.filter(({ kind }) => kind === "llm");
  const calls = [...new Set(attempts.map(({ id }) => id))].map((id) => {
    const own = attempts.filter((row) => row.id === id).sort((a, b) => a.retry_count - b.retry_count);
    const wait = own.at(-1).timestamp - Math.min(...own.map(({ timestamp }) => timestamp));
    return { ...own.at(-1), wait, isThrottled: own.some(({ status }) => status === "rate_limited") };
  });
  return [...new Set(attempts.map(({ tenant }) => tenant))].sort().map((tenant) => {
    const own = calls.filter((call) => call.tenant === tenant);
    const withStatus = (...statuses) => own.filter(({ status }) => statuses.includes(status));
    const waited = (some, field) => some.flatMap((call) => (call[field] === null ? [] : call.wait + call[field]));
    const streamed = withStatus("ok", "partial", "cancelled").filter(({ streaming }) => streaming !== false);
    const recovered = withStatus("ok").filter(({ isThrottled }) => isThrottled);
    return {
      tenant,
      calls: own.length,
      failed_calls: withStatus("error", "rate_limited", "timeout", "partial").length,
      cancelled_calls: withStatus("cancelled").length,
      recovered_calls: withStatus("ok").filter(({ retry_count }) => retry_count > 0).length,
      throttled_calls: own.filter(({ isThrottled }) => isThrottled).length,
      throttled_recovered_calls: recovered.length,
      throttled_wait_ms_avg: mean(recovered.map(({ wait }) => wait)),
      call_ttft_ms_avg: mean(waited(streamed, "ttft_ms")),
      call_ttft_ms_p50: median(waited(streamed, "ttft_ms")),
      call_duration_ms_avg: mean(waited(own, "duration_ms")),
      call_duration_ms_count: waited(own, "duration_ms").length,
    };
  });
}

async function expectRecount() {
  const expected = recount(await storedRows());
  const metrics = Object.keys(expected[0]).slice(1);
  const ask = (names) => service.query({ metrics: names, group_by: ["tenant"], order_by: "tenant" });
  expect(await ask(metrics)).toEqual(expected);
  // With no percentile, so few rows are read from the stored totals.
  await rollUpPending();
  expect(expected).toMatchObject(await ask(metrics.filter((name) => !name.endsWith("_p50"))));
}

test.each([1, 2, 3])("calls agree with a recount whatever is sent, moved or erased: seed %i", async (seed) => {
  const { random } = randomTraffic(seed);
  const pick = (...values) => values[Math.floor(random() * values.length)];
  const sent = Array.from({ length: 60 }, (_, call) => {
    let ms = Math.floor(random() * DAY);
    const tenant = pick("a", "b", "c");
    return pick([0], [0, 1], [0, 1, 2], [0, 1, 2, 3], [1], [0, 2]).map((retry) => ({
      ...attempt(`${seed}-${call}`, retry, (ms += pick(0, 700, 9000, -300, 4 * DAY))),
      ...{ tenant: pick(tenant, tenant, tenant, "b"), kind: pick("llm", "llm", "llm", "llm", "llm", "tool") },
      ...{ status: pick("ok", "ok", "rate_limited", "rate_limited", "error", "timeout", "partial", "cancelled") },
      ...{ ttft_ms: pick(null, 100, 250), duration_ms: pick(null, 900, 1500), streaming: pick(true, null, false) },
    }));
  }).flat();
  const posts = Array.from({ length: 6 }, () => []);
  // Neighbours often share a post. Some rows are sent twice, the second time with another time.
  let place = 0;
  for (const row of sent) {
    posts[(place = pick(place, Math.floor(random() * posts.length)))].push(row);
    if (random() < 0.15) pick(...posts).push({ ...row, timestamp: row.timestamp + 5000 });
  }

  await service.post(posts[0]);
  await expectRecount();
  await Promise.all([...posts.slice(1, 5).map((post) => service.post(post)), total("calls")]);
  await expectRecount();
  const some = async () => (await storedRows()).filter(() => random() < 0.2);
  await rows.change(await some(), (row) => ({ ...row, timestamp: row.timestamp - 2 * DAY, import_id: "file" }));
  await rows.change(await some(), (row) => ({ ...row, kind: row.kind === "llm" ? "step" : "llm" }));
  await expectRecount();
  await erase({ importIds: ["file"] });
  await service.post(posts[5]);
  await expectRecount();
  await erase({ tenant: "b" });
  await expectRecount();
  await service.post(sent);
  await expectRecount();
});

test("a first attempt that comes days late moves the wait back, and erasing the last brings back the one before", async () => {
  await service.post(attempt("a", 2, 5 * DAY, { ...OK, tenant: "gone" }));
  expect(await total("calls", "call_ttft_ms_p50")).toEqual({ calls: 1, call_ttft_ms_p50: 400 });
  await service.post(attempt("a", 0, 0, THROTTLED));
  expect(await total("calls", "failed_calls", "call_ttft_ms_p50", "throttled_wait_ms")).toEqual({
    calls: 1,
    failed_calls: 0,
    call_ttft_ms_p50: 5 * DAY + 400,
    throttled_wait_ms: 5 * DAY,
  });
  await erase({ tenant: "gone" });
  expect(await total("calls", "failed_calls", "call_duration_ms_p50")).toEqual({
    calls: 1,
    failed_calls: 1,
    call_duration_ms_p50: 50,
  });
  expect(await database.rows(sql`SELECT id FROM calls_with_gaps WHERE id = 'a'`)).toEqual([]);
});

test("a list of the rows behind a figure is right at once", async () => {
  await service.post([attempt("a", 0, 0, THROTTLED), attempt("b", 0, 0, OK)]);
  await service.post(attempt("a", 1, 3000, OK));
  const listed = async (filters) =>
    (await ask(listTraces, { filters: JSON.stringify(filters) })).rows.map((row) => `${row.id}${row.retry_count}`);
  expect(await listed({ last_attempt: true })).toEqual(["a1", "b0"]);
  expect(await listed({ call_ttft_ms: { gt: 400 } })).toEqual(["a1"]);
});

test("a row that is put in the place of an attempt stays part of its call", async () => {
  await service.post([attempt("a", 0, 0, THROTTLED), attempt("a", 1, 3000, OK)]);
  const blank = { superseded: null, waited_ms: null, was_throttled: null };
  await rows.change(await storedRows(), (row) => ({ ...row, ...blank, ttft_ms: 500 }));
  expect(await total("calls", "call_ttft_ms_p50")).toEqual({ calls: 1, call_ttft_ms_p50: 3500 });
});

test("while notes cannot be written, calls are refused and attempts are still counted", async () => {
  await service.post(attempt("a", 0, 0, THROTTLED));
  await service.post(attempt("a", 1, 3000, OK));
  for (const store of [postgresStore, clickHouseStore]) vi.spyOn(store, "amend").mockRejectedValue(new Error("full"));
  expect(await total("requests")).toEqual({ requests: 2 });
  await expect(total("calls")).rejects.toThrow("full");
  vi.restoreAllMocks();
  expect(await total("calls")).toEqual({ calls: 1 });
});

test("a rebuild mends the calls that no commit listed", async () => {
  await service.post(attempt("a", 0, 0, THROTTLED));
  await service.post(attempt("a", 1, 3000, OK));
  await database.execute(sql`DELETE FROM written_calls`);
  expect(await total("calls")).toEqual({ calls: 2 });
  await maintenance.rebuild();
  await sweep();
  expect(await total("calls", "call_ttft_ms_p50")).toEqual({ calls: 1, call_ttft_ms_p50: 3400 });
});

test("a first attempt that expired, and is sent again after a lift, joins its call", async () => {
  const first = attempt("a", 0, DAY - 1000, THROTTLED);
  await service.post([first, attempt("a", 1, DAY, OK)]);
  const { lifts } = await rows.fence();
  await rows.fence({ advanceTo: START + DAY, lifts });
  while (await rows.expire(100, (await rows.fence()).priceVersion));
  expect(await rows.fence({ liftTo: 0 })).toMatchObject({ horizon: 0 });
  await service.post(first);
  await sweep();
  expect(await total("requests", "calls", "failed_calls")).toEqual({ requests: 2, calls: 1, failed_calls: 0 });
});
