import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { useTestDatabase } from "@/lib/db/testing/database";
import { postQuery } from "@/lib/features/explore/run-query";
import {
  createObjective,
  editObjective,
  listObjectives,
  listTenantAttainments,
} from "@/lib/features/objectives/endpoints";
import { getRun } from "@/lib/features/runs/detail/get-run";
import { listRuns } from "@/lib/features/runs/list-runs";
import { instanceStatus } from "@/lib/features/status/endpoints";
import { testService } from "@/lib/ingest/testing/post";
import { loadDemo, removeDemo } from "./endpoints";
import { addDemoObjectives } from "./objectives";
import { windowOf } from "./testing/stories";
import { LOOPED_TOOL } from "./tool-loop";
import { BULK_USER, RUNAWAY_USER } from "./visits";

useTestDatabase();

const NOW = Date.parse("2026-03-11T21:30:00Z");
const WEEK = { from: "now-7d" };
const query = async (asked) => (await ask(postQuery, asked)).rows;
const objectives = async () => (await ask(listObjectives)).objectives;
let loaded;

// Loading takes seconds, so the tests share one load, which the last removes.
beforeAll(async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: NOW, shouldAdvanceTime: true });
  await testService().post({ model: "m", environment: "demo", simulated: true, metadata: { simulated: true } });
  expect((await ask(instanceStatus)).has_demo).toBe(false);
  loaded = await ask(loadDemo);
});
afterAll(() => void vi.useRealTimers());

test("under the token limit most throttled calls recover after a wait, and out of quota none does", async () => {
  const metrics = ["failure_rate", "call_failure_rate", "throttled_recovery_rate", "throttled_wait_ms_avg"];
  const [limited] = await query({ ...windowOf("tokenLimit", NOW), metrics, filters: { route: "/documents/extract" } });
  expect(limited.failure_rate).toBeGreaterThan(0.3);
  expect(limited.call_failure_rate).toBeLessThan(0.12);
  expect(limited.throttled_recovery_rate).toBeGreaterThan(0.7);
  expect(limited.throttled_wait_ms_avg).toBeGreaterThan(5000);
  const [broke] = await query({ ...windowOf("quota", NOW), metrics, filters: { route: "/tickets/triage" } });
  expect(broke).toMatchObject({ call_failure_rate: 1, throttled_recovery_rate: 0 });
});

test("the costliest user leads to one run of about $40, which says what went wrong", async () => {
  const top = (metric) =>
    query({ ...WEEK, group_by: ["user_id", "tenant"], metrics: [metric], order_by: `-${metric}` });
  expect((await top("cost_usd"))[0]).toMatchObject(RUNAWAY_USER);
  expect((await top("throttled_calls"))[0]).toMatchObject(BULK_USER);

  const [costliest] = (await ask(listRuns, { ...WEEK, sort: "-cost_usd" })).rows;
  expect(costliest).toMatchObject(RUNAWAY_USER);
  expect(Math.abs(costliest.cost_usd - 40)).toBeLessThan(6);
  const { findings } = await ask(getRun, { trace_id: costliest.trace_id });
  expect(findings).toMatchObject([
    { kind: "context_grew" },
    { kind: "cache_broke", sentence: expect.stringContaining("turn 31") },
    { kind: "tool_looped", sentence: expect.stringContaining(LOOPED_TOOL) },
  ]);
});

test("both objectives are met, but the bulk import's tenant has overspent one's budget", async () => {
  const [chat, invoices] = await objectives();
  for (const { status } of [chat, invoices]) expect(status.budget_left).toBeGreaterThan(0);
  const { tenants } = await ask(listTenantAttainments, { id: invoices.id });
  expect(tenants.filter(({ budget_left }) => budget_left < 0)).toMatchObject([{ tenant: BULK_USER.tenant }]);
});

test("a second load adds no objective twice", async () => {
  await addDemoObjectives();
  expect(await objectives()).toHaveLength(2);
});

test("removing the demo leaves a team's own demo environment, and the objectives that are its own", async () => {
  const [chat] = await objectives();
  await ask(editObjective, { id: chat.id, filters: { route: "/chat" } });
  await ask(createObjective, { name: "Mine", filters: { simulated: true }, good: {}, target: 0.9 });
  const inDemo = (filters) =>
    query({ from: "now-30d", metrics: ["requests"], filters: { environment: "demo", ...filters } });
  expect(await inDemo({ simulated: false })).toEqual([{ requests: 1 }]);
  expect((await ask(instanceStatus)).has_demo).toBe(true);

  expect((await ask(removeDemo)).removed).toBe(loaded.accepted);
  expect((await ask(instanceStatus)).has_demo).toBe(false);
  expect(await inDemo({})).toEqual([{ requests: 1 }]);
  expect((await objectives()).map(({ name }) => name)).toEqual([chat.name, "Mine"]);
});
