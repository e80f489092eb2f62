import { expect, test } from "vitest";
import { toConditions } from "@/lib/query/filters";
import { groupFilters, listBehind, rowsBehind } from "./rows-behind";

test("a figure's rows are the panel's, narrowed by what its metrics have in common", () => {
  expect(toConditions(rowsBehind(["errors"], { kind: "tool" }))).toEqual([
    { field: "kind", in: ["tool"] },
    { field: "status", in: ["error"] },
  ]);
  expect(rowsBehind(["errors", "timeouts"], { kind: "tool" })).toEqual({ kind: "tool" });
});

test("a figure of runs leads to the runs, and one of calls to their last attempts", () => {
  expect(listBehind("run_cost_usd_p95")).toBe("/runs");
  expect([listBehind("calls"), toConditions(rowsBehind(["calls"]))]).toEqual([
    "/requests",
    [{ field: "last_attempt", in: [true] }],
  ]);
});

test("other is every group that is not named", () => {
  const other = { tenant: null, other: true } as const;
  const rows = [{ tenant: "a" }, { tenant: null }, other];
  expect(groupFilters(other, ["tenant"], rows)).toEqual({ tenant: { not: ["a", null] } });
  expect(groupFilters({ tenant: null }, ["tenant"], rows)).toEqual({ tenant: [null] });
  expect(groupFilters(other, ["tenant", "model"], rows)).toBeNull();
});
