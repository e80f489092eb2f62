import { expect, test } from "vitest";
import { apiRow } from "@/components/features/requests/testing/api-row";
import { buildTimeline } from "./build-timeline";

test("runs stay whole, retries stay with their call, and a gap starts when everything before has ended", () => {
  const timeline = buildTimeline([
    apiRow({ id: "long", trace_id: "one", duration_ms: 5000, cost_usd: 1 }),
    apiRow({ id: "beside", trace_id: "two", at: 1000, duration_ms: 100, kind: "tool" }),
    apiRow({ id: "search", trace_id: "one", at: 6000, duration_ms: 1000, kind: "tool", cost_usd: 0.5 }),
    apiRow({ id: "alone", at: 10_000, status: "rate_limited" }),
    apiRow({ id: "other", at: 11_000, duration_ms: 100, cost_usd: 0 }),
    apiRow({ id: "alone", retry_count: 1, at: 12_000, duration_ms: 500, cost_usd: 2 }),
  ]);
  const outline = timeline.map(({ runId, gapMs, start, end, cost, lines }) => [
    ...[runId, gapMs, end - start, cost],
    lines.map(({ row, gapMs }) => `${row.id} +${gapMs}`).join(),
  ]);
  expect(outline).toEqual([
    ["one", 0, 7000, 1.5, "long +0,search +1000"],
    [null, 0, 100, null, "beside +0"],
    [null, 3000, 2500, 2, "alone +0,alone +2000"],
    [null, 0, 100, 0, "other +0"],
  ]);
});
