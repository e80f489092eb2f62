import { expect, test } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { useTestDatabase } from "@/lib/db/testing/database";
import { testService } from "@/lib/ingest/testing/post";
import { listTools } from "./tools";

useTestDatabase();

test("a tool's p95 counts its slow failures, and an untimed tool has none", async () => {
  const { post, filters } = testService();
  const search = (duration_ms: number, status = "ok") => ({ kind: "tool", name: "search", duration_ms, status });
  await post([
    ...Array.from({ length: 17 }, (_, at) => search(at * 10)),
    search(500, "cancelled"),
    search(30_000, "error"),
    search(60_000, "timeout"),
    { kind: "tool", name: "clock" },
    { model: "m", name: "search", duration_ms: 5 },
  ]);
  expect(await ask(listTools, { filters })).toEqual({
    tool_count: 2,
    tools: [
      { name: "search", calls: 20, failures: 2, failure_rate: 0.1, duration_ms_p50: 90, duration_ms_p95: 30_000 },
      { name: "clock", calls: 1, failures: 0, failure_rate: 0, duration_ms_p50: null, duration_ms_p95: null },
    ],
  });
});
