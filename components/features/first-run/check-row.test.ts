import { expect, test } from "vitest";
import { apiRow } from "@/components/features/requests/testing/api-row";
import { checkRow } from "./check-row";
import { HTTP, PYTHON } from "./ways/services";

const NO_USAGE = { input_tokens: null, output_tokens: null, cost_usd: null };
const WHOLE = { tenant: "acme", model: "ours", input_tokens: 1200, output_tokens: 1, cost_usd: 0.25 };
const check = (fields, way = HTTP) => checkRow(apiRow({ ...WHOLE, ...fields }), way);

test.each([
  ["a whole row", {}, "has has has"],
  ["a free call", { cost_usd: 0 }, "has has has"],
  ["an embedding", { output_tokens: null }, "has has has"],
  ["no tenant", { tenant: null }, "lacks has has"],
  ["no usage", NO_USAGE, "has lacks lacks"],
  ["only a reported cost", { ...NO_USAGE, cost_usd: 1 }, "has lacks has"],
  ["only billed items", { ...NO_USAGE, billed_items: { images: 1 }, cost_usd: 0.04 }, "has has has"],
  ["an unknown model", { cost_usd: null }, "has has lacks"],
  ["an unpriced item", { unpriced_items: ["web_search"] }, "has has lacks"],
  ["a 429", { ...NO_USAGE, status: "rate_limited", cost_usd: 0 }, "has unknown unknown"],
  ["a tool's row", { ...NO_USAGE, kind: "tool" }, "has unknown unknown"],
])("tenant, usage and price of %s", (_, fields, states) => {
  const checks = check(fields);
  expect(checks.map(({ state }) => state).join(" ")).toBe(states);
  for (const { state, fix, pricePath } of checks) expect(Boolean(fix ?? pricePath)).toBe(state === "lacks");
});

test("a fix is for the chosen way in", () => {
  expect(check({ tenant: null })[0].fix.code).toBe('"tenant": "acme"');
  expect(check({ tenant: null }, PYTHON)[0].fix.code).toContain("tokenscope.context(tenant=");
});

test("a missing price leads to the form for that model, if it names one", () => {
  expect(check({ cost_usd: null, provider: null })[2].pricePath).toBe("/settings/prices?price_model=ours");
  expect(check({ cost_usd: null, model: null })[2].finding).toContain("names no model");
});
