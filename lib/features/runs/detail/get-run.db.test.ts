import { expect, test } from "vitest";
import { ask, LOCAL_ADMIN } from "@/lib/base/testing/ask";
import { useTestDatabase } from "@/lib/db/testing/database";
import { testService } from "@/lib/ingest/testing/post";
import { getRun } from "./get-run";

useTestDatabase();

const START = Date.parse("2026-07-01T12:00:00Z");
const row = (trace_id: string, second: number, rest: object) => ({
  trace_id,
  timestamp: START + second * 1000,
  duration_ms: 500,
  ...rest,
});
const call = (tenant: string, cached_input_tokens: number) => ({
  tenant,
  model: "m",
  input_tokens: 5000,
  cached_input_tokens,
  cost_usd: 0.5,
});

test("a confined caller gets only its tenant's part of a run", async () => {
  await testService().post([
    row("shared", 0, { tenant: "rival", kind: "step", name: "secret", duration_ms: 9000 }),
    row("shared", 1, call("acme", 4000)),
    row("shared", 2, { tenant: "rival", kind: "tool", name: "secret" }),
    row("shared", 3, call("rival", 0)),
  ]);
  const openAs = (tenant: string | null) => ask(getRun, { trace_id: "shared" }, { ...LOCAL_ADMIN, tenant });
  expect(await openAs(null)).toMatchObject({
    name: "secret",
    turns: 2,
    cost_usd: 1,
    findings: [{ kind: "cache_broke" }],
    tools: [{ name: "secret", calls: 1 }],
  });
  const part = await openAs("acme");
  expect(part).toMatchObject({ turns: 1, cost_usd: 0.5, duration_ms: 500, row_count: 1, findings: [], tools: [] });
  expect(JSON.stringify(part)).not.toMatch(/secret|rival/);
  await expect(openAs("stranger")).rejects.toMatchObject({ status: 404 });
});

test("only a trace with a model call is a run", async () => {
  await testService().post([row("tools", 0, { kind: "tool" }), row("other", 0, { id: "request", model: "m" })]);
  for (const trace_id of ["tools", "request", "a\0"])
    await expect(ask(getRun, { trace_id })).rejects.toMatchObject({ status: 404 });
});

test("an id that a path cannot hold is looked up", async () => {
  await testService().post(row("..", 0, { model: "m" }));
  expect(await ask(getRun, { trace_id: "-", lookup: ".." })).toMatchObject({ trace_id: "..", turns: 1 });
});
