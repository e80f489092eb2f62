import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { DAY, MINUTE } from "@/lib/base/time-range";
import { prisma } from "@/lib/db/client";
import { useTestDatabase } from "@/lib/db/testing/database";
import { ingestSimulated } from "@/lib/features/demo/endpoints";
import { savePrice } from "@/lib/features/prices/custom-prices";
import { repricing } from "@/lib/features/prices/repricing-job";
import { closeMonth, reopenMonth } from "@/lib/features/statements/close-month";
import { wholeStatement } from "@/lib/features/statements/testing/whole-statement";
import { listMonths } from "@/lib/features/statements/list-months";
import { ingestRows } from "@/lib/ingest/ingest-rows";
import { UNCONFINED } from "@/lib/rows";
import { resetData, stepUntil } from "@/lib/rows/postgres/retention/testing/steps";
import { rollUpPending } from "@/lib/rows/postgres/rollups/roll-up";
import { inSlicesOf } from "@/lib/rows/testing/small-slices";
import { countStored } from "@/lib/rows/testing/stored-rows";
import { findRetention, liftHorizon, previewRetention } from "./endpoints";
import { expiry } from "./expiry";

useTestDatabase();
beforeEach(resetData);

const post = (rows) => ingestRows(rows.map((row) => ({ value: { model: "own", tenant: "acme", ...row } })));
const paid = (timestamp, cost_usd, more = {}) => ({ timestamp, cost_usd, ...more });
const close = (month, timezone = "UTC") => closeMonth(month, { timezone });
const totalOf = async (month) => Number((await wholeStatement(UNCONFINED, { month })).totals.total_usd);
const placeHorizon = (at) => prisma().retention.updateMany({ data: { horizon: new Date(at), is_deleting: true } });
const deleteExpired = () => stepUntil(expiry(), async () => !(await ask(findRetention)).deleting);
const expire = (at) => placeHorizon(at).then(deleteExpired);

test("late rows of a closed month are billed once, before, while and after they are deleted", async () => {
  await post([paid("2025-11-01T05:00Z", 10), paid("2025-11-20", 20)]);
  await rollUpPending();
  await close("2025-11");
  await post([paid("2025-11-01T06:00Z", 1), paid("2025-11-21", 3)]);
  for (const next of [
    () => placeHorizon("2025-11-02"),
    () => expiry(1).step(),
    deleteExpired,
    () => expire("2026-01-01"),
  ]) {
    await next();
    expect((await wholeStatement(UNCONFINED, { month: "2025-11" })).totals).toMatchObject({
      total_usd: "30.000000000",
      since_closing_usd: "4.000000000",
    });
    expect(await totalOf("2025-12")).toBe(4);
  }
  await close("2025-12");
  expect([await totalOf("2025-12"), await totalOf("2026-01")]).toEqual([4, 0]);
  await reopenMonth("2025-12");
  await reopenMonth("2025-11");
  expect([await totalOf("2025-11"), await totalOf("2025-12"), await countStored()]).toEqual([34, 0, 0]);
});

test("a month that was never closed keeps its statement, in any zone", async () => {
  const edge = Array.from({ length: 120 }, (_, n) => Date.parse("2025-04-01") + (n - 60) * 15 * MINUTE);
  const counts = { model: "gpt-4o", input_tokens: 900, cached_input_tokens: 300, output_tokens: 7 };
  await post([
    ...edge.map((timestamp) => ({ timestamp, ...counts })),
    { timestamp: "2025-03-10", input_tokens: 5, tenant: null },
    paid("2025-03-10", 2, { kind: "tool" }),
    paid("2025-03-10", 50, { kind: "step" }),
  ]);
  const read = async () => {
    const found = [];
    for (const timezone of ["UTC", "Asia/Kathmandu", "Pacific/Kiritimati", "Etc/GMT+12"])
      for (const month of ["2025-03", "2025-04"]) found.push(await wholeStatement(UNCONFINED, { month, timezone }));
    return [found, await listMonths(UNCONFINED, undefined, Date.parse("2025-05-02"))];
  };
  const before = await read();
  await ingestSimulated([paid("2025-03-10", 99, { model: "own" })]);
  expect(await ask(previewRetention, { days: 30 })).toMatchObject({ rows: 124, unpriced_requests: 1 });
  await expire("2025-05-01");
  expect(await read()).toEqual(before);
});

test("rows wait for a repricing before they are deleted", async () => {
  await post([{ timestamp: "2025-03-10", model: "deal", input_tokens: 1e6, output_tokens: 0, cost_usd: 10 }]);
  await close("2025-03");
  await ask(savePrice, { model: "deal", input: 8, output: 1 });
  await placeHorizon("2025-04-01");
  expect([await expiry().step(), await countStored()]).toEqual([false, 1]);
  for (const job = repricing(); await job.step(););
  await deleteExpired();
  expect(await totalOf("2025-04")).toBe(-2);
});

test("rows that are sent again after a lift are not billed twice, and further ones are billed", async () => {
  const rows = [paid("2025-03-10", 1, { id: "a" }), paid("2025-03-10", 2, { id: "b" })];
  await post(rows);
  await close("2025-03");
  await expire("2025-04-01");
  await ask(liftHorizon);
  await post([rows[0]]);
  expect(await totalOf("2025-04")).toBe(0);
  await post([rows[1], paid("2025-03-10", 4), paid("2025-03-11", 8), paid("2025-03-10", 16, { tenant: "b" })]);
  expect(await totalOf("2025-04")).toBe(28);
  await expire("2025-04-01");
  expect(await totalOf("2025-04")).toBe(28);
});

test("a month whose rows await deletion is added up in slices too", async () => {
  await post([1, 2, 3].map((cost) => paid(`2025-03-1${cost}`, cost)));
  await placeHorizon("2025-04-01");
  expect(await inSlicesOf(2, () => totalOf("2025-03"))).toBe(6);
  await deleteExpired();
  expect(await totalOf("2025-03")).toBe(6);
});

test("in any order of rows, closing, reopening and retention, every accepted dollar is billed once", async () => {
  const START = Date.parse("2025-02-20");
  const MONTHS = ["2025-02", "2025-03", "2025-04"];
  const row = fc.record({
    timestamp: fc.nat(45 * 24).map((hour) => START + hour * 60 * MINUTE),
    cost_usd: fc.integer({ min: 1, max: 999 }),
    tenant: fc.constantFrom("a", "b", null),
    kind: fc.constantFrom("llm", "tool"),
  });
  const step = fc.record({
    rows: fc.array(row, { maxLength: 4 }),
    act: fc.constantFrom("close", "close", "reopen", "horizon", "horizon", "delete some", "delete all", "roll up"),
    month: fc.constantFrom(...MONTHS),
    timezone: fc.constantFrom("UTC", "Asia/Kolkata", "America/Los_Angeles"),
    days: fc.integer({ min: 1, max: 20 }),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 14, maxLength: 14 }), async (steps) => {
    await resetData();
    const closed = new Set<string>();
    let [horizon, owed] = [START, 0];
    for (const { rows, act, month, timezone, days } of steps) {
      await post(rows);
      owed += rows.reduce((sum, { timestamp, cost_usd }) => sum + (timestamp >= horizon ? cost_usd : 0), 0);
      const latest = [...closed].sort().at(-1);
      if (act === "close" && !closed.has(month)) await close(month, timezone).then(() => closed.add(month));
      if (act === "reopen" && latest) await reopenMonth(latest).then(() => closed.delete(latest));
      if (act === "horizon") await placeHorizon((horizon += days * DAY));
      if (act === "delete some") await expiry(2).step();
      if (act === "delete all") await deleteExpired();
      if (act === "roll up") await rollUpPending();
    }
    let billed = 0;
    for (const month of [...MONTHS, "2025-05"]) {
      if (!closed.has(month)) await close(month);
      billed += await totalOf(month);
    }
    expect(billed).toBe(owed);
  });
  await fc.assert(property, { seed: 3, numRuns: process.env.TEST_DATABASE_URL ? 8 : 3, endOnFailure: true });
});
