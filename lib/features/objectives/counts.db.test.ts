import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { DAY, HOUR, MINUTE, toIso } from "@/lib/base/time-range";
import { useTestDatabase } from "@/lib/db/testing/database";
import { testService } from "@/lib/ingest/testing/post";
import { rows, UNCONFINED } from "@/lib/rows";
import { resetData } from "@/lib/rows/postgres/retention/testing/steps";
import { rollUpPending } from "@/lib/rows/postgres/rollups/roll-up";
import { inSlicesOf } from "@/lib/rows/testing/small-slices";
import { createObjective, findBudgetHistory, findObjective, listTenantAttainments } from "./endpoints";
import { ObjectiveWindow } from "./objective-window";
import { previewObjective } from "./preview";

useTestDatabase();

const NOW = Date.parse("2025-09-20T12:34:56Z");
beforeEach(resetData);

const around = (bound) => fc.constantFrom(undefined, 0, bound - 1000, bound, bound, bound + 0.001, bound * 2);
const attempt = fc.record({
  status: fc.constantFrom(...Array(7).fill("ok"), "error", "rate_limited", "timeout", "partial", "cancelled"),
  streaming: fc.constantFrom(undefined, true, true, false),
  ttft_ms: around(2000),
  itl_ms: fc.constantFrom(undefined, 10, 50.1, 50.1, 50.11),
  duration_ms: around(9000),
  tenant: fc.constantFrom("a", "b", undefined),
  route: fc.constantFrom("/chat", "/chat", "/other"),
});
const EDGES = [HOUR, 6 * HOUR, 3 * DAY, 7 * DAY].flatMap((span) => [span, span + 1]);
const call = fc.record({
  ago: fc.oneof(
    fc.constantFrom(...EDGES),
    fc.nat(9 * 24 * 6).map((steps) => 1 + steps * 10 * MINUTE),
  ),
  gap: fc.constantFrom(1000, 1000, 2 * DAY),
  attempts: fc.oneof(...[1, 1, 3].map((maxLength) => fc.array(attempt, { minLength: 1, maxLength }))),
});
const BOUNDS = { call_ttft_ms: 2000, itl_ms: 50.1, call_duration_ms: 9000 };
const EVERY_CHOICE = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
  Object.fromEntries(Object.entries(BOUNDS).filter((_, at) => bits & (1 << at))),
);

const rowsOf = ({ ago, gap, attempts }, id) =>
  attempts.map((fields, retry_count) => {
    const timestamp = NOW - ago - (attempts.length - 1 - retry_count) * gap;
    return { id, retry_count, timestamp, model: "m", ...fields };
  });

/** From the definitions alone. */
function verdictOf({ gap, attempts }, good) {
  const { status, streaming, ttft_ms, itl_ms, duration_ms } = attempts.at(-1);
  if (status !== "ok") return status === "cancelled" ? "left out" : "bad";
  const waited = (attempts.length - 1) * gap;
  const figures = {
    call_ttft_ms: streaming === false ? NaN : waited + ttft_ms,
    itl_ms: streaming === false ? NaN : Number(itl_ms),
    call_duration_ms: waited + duration_ms,
  };
  if (Object.keys(good).some((name) => figures[name] > good[name])) return "bad";
  return Object.keys(good).some((name) => Number.isNaN(figures[name])) ? "unjudged" : "good";
}

function recount(calls, good, span) {
  const verdicts = calls.filter(({ ago }) => ago <= span).map((each) => verdictOf(each, good));
  const count = (verdict) => verdicts.filter((each) => each === verdict).length;
  return { good: count("good"), bad: count("bad"), unjudged: count("unjudged") };
}

const burnOf = ({ good, bad }) => (good + bad === 0 ? null : expect.closeTo(bad / (good + bad) / 0.1, 9));

const read = (objective, part, ...asked) =>
  rows.snapshot(UNCONFINED, (snapshot) => new ObjectiveWindow(snapshot, objective, NOW)[part](...asked));

async function expectRecount(objective, calls) {
  const { good } = objective;
  const own = calls.filter(({ attempts }) => attempts.at(-1).route === "/chat");
  const counts = recount(own, good, 7 * DAY);
  const judged = counts.good + counts.bad;
  const { status } = await read(objective, "standing");
  expect(status).toEqual({
    ...counts,
    attained: counts.good / judged,
    budget_left: expect.closeTo(1 - counts.bad / (0.1 * judged), 9),
    burn_rate: {
      "1h": burnOf(recount(own, good, HOUR)),
      "6h": burnOf(recount(own, good, 6 * HOUR)),
      "3d": burnOf(recount(own, good, 3 * DAY)),
    },
  });

  const { tenants } = await read(objective, "tenants", 100);
  const ofTenant = (tenant) => own.filter(({ attempts }) => (attempts.at(-1).tenant ?? null) === tenant);
  expect(tenants).toMatchObject(tenants.map(({ tenant }) => recount(ofTenant(tenant), good, 7 * DAY)));
  expect(tenants).toHaveLength(3);

  const { points } = (await read(objective, "history", "Asia/Kolkata")).history;
  const badSince = (time) => recount(own, good, Math.min(7 * DAY, NOW - Date.parse(time))).bad;
  const spentBy = [...points.slice(1).map(({ time }) => counts.bad - badSince(time)), counts.bad];
  expect(points.map(({ budget_left }) => budget_left)).toEqual(
    spentBy.map((bad) => expect.closeTo(1 - bad / (0.1 * judged), 9)),
  );
}

test("every figure agrees with a plain recount, for any bounds and order of arrival", async () => {
  const traffic = fc.array(call, { minLength: 400, maxLength: 400 });
  const property = fc.asyncProperty(traffic, fc.infiniteStream(fc.nat()), async (calls, places) => {
    const service = testService();
    const sent = calls
      .flatMap((each, at) => rowsOf(each, `${service.filters.service}-${at}`))
      .map((row) => ({ row, place: places.next().value }))
      .sort((a, b) => a.place - b.place)
      .map(({ row }) => row);
    const filters = { ...service.filters, route: "/chat" };
    const objective = { filters, good: BOUNDS, target: 0.9, window: "7d" };

    // What is kept of the first half must not hide the second.
    await service.post(sent.slice(0, sent.length / 2));
    await rollUpPending();
    await inSlicesOf(200, () => read(objective, "standing"));
    await service.post(sent.slice(sent.length / 2));
    await inSlicesOf(200, () => expectRecount(objective, calls));

    await rollUpPending();
    for (const good of EVERY_CHOICE) {
      await inSlicesOf(Object.keys(good).length === 2 ? 1e5 : 1000, () => expectRecount({ ...objective, good }, calls));
    }
  });
  await fc.assert(property, { seed: 15, numRuns: 1, endOnFailure: true });
});

const times = (count, fields) => Array(count).fill({ timestamp: Date.now() - 0.75 * HOUR, model: "m", ...fields });

test("a preview says why calls are bad, and helps to choose a bound and a target", async () => {
  const { post, filters } = testService();
  await post([
    ...times(294, { ttft_ms: 400, itl_ms: 10 }),
    ...times(2, { ttft_ms: 3000 }),
    ...times(1, { ttft_ms: 3000, itl_ms: 90 }),
    ...times(3, { status: "error" }),
  ]);
  const preview = await ask(previewObjective, { filters, good: { call_ttft_ms: 2000, itl_ms: 50 }, target: 0.99 });
  expect(preview).toMatchObject({
    status: { good: 294, bad: 6, budget_left: -1 },
    period: { clamped: false },
    bad_calls: { failed: 3, over: { call_ttft_ms: 3, itl_ms: 1 } },
    burning: { long: "3d", long_rate: 2, short_rate: 2 },
    figures: { call_ttft_ms: { calls: 297, p50: 400, p99: 3000 }, call_duration_ms: { calls: 0, p50: null } },
    suggested_target: 0.98,
  });
  expect(Date.parse(preview.period.to) - Date.parse(preview.period.from)).toBe(28 * DAY);
  const flawless = { filters: { ...filters, itl_ms: 10 }, good: {}, target: 0.99 };
  expect((await ask(previewObjective, flawless)).suggested_target).toBe(0.995);
});

test("over no calls nothing is claimed", async () => {
  const { post, filters } = testService();
  await post([...times(3, { status: "cancelled" }), ...times(3, { kind: "tool", status: "error" })]);
  const { points, ...preview } = await ask(previewObjective, { filters, good: {}, target: 0.99 });
  const unknown = { good: 0, bad: 0, unjudged: 0, attained: null, budget_left: null };
  expect(preview).toMatchObject({ burning: null, suggested_target: null });
  expect(preview.status).toEqual({ ...unknown, burn_rate: { "1h": null, "6h": null, "3d": null } });
  expect(points.at(-1)).toMatchObject(unknown);
});

test("a window that retention has cut says so", async () => {
  const { post, filters } = testService();
  await post([...times(2, {}), ...times(5, { status: "error", timestamp: Date.now() - 10 * DAY })]);
  const { id } = await ask(createObjective, { name: "O", filters, good: {}, target: 0.99 });
  const horizon = (Math.floor(Date.now() / DAY) - 6) * DAY;
  await rows.fence({ advanceTo: horizon, lifts: 0 });
  const period = { from: toIso(horizon), clamped: true };
  expect(await ask(findObjective, { id })).toMatchObject({ period, status: { good: 2, bad: 0 } });
  for (const endpoint of [findBudgetHistory, listTenantAttainments])
    expect(await ask(endpoint, { id })).toMatchObject({ period });
});
