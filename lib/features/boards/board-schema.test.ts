import { expect, test } from "vitest";
import { parse } from "@/lib/base/parse";
import { importedFileSchema } from "./board-file";
import { sentContentSchema } from "./board-schema";
import { newViewSchema } from "./views/view-schema";

const TABLE = { kind: "table", title: "T", query: { metrics: ["requests"] } };
const OBJECTIVE = { kind: "objective", title: "O", objective_id: "a-1" };
const read = (fields) => parse(sentContentSchema, { title: "B", ...fields });
const withQuery = (kind, query) => ({ panels: [{ ...TABLE, kind, query: { ...TABLE.query, ...query } }] });

test("fills in what is left out, and stores text and filters in one form", () => {
  const filters = { tenant: "a", status: { not: "ok" }, http_status: ["429"], ttft_ms: { gte: 5 } };
  expect(read({ title: " a\0\n b\ud800", ...withQuery("table", { filters, group_by: [], limit: null }) })).toEqual({
    title: "a\ufffd b\ufffd",
    description: "",
    defaults: { from: "now-24h", to: "now", timezone: null, filters: {}, compare: false, refresh: 0 },
    panels: [
      {
        ...TABLE,
        id: expect.stringMatching(/^\w{16}$/),
        width: 6,
        height: 5,
        query: {
          metrics: ["requests"],
          filters: { tenant: ["a"], status: { not: ["ok"] }, http_status: [429], ttft_ms: { gte: 5 } },
        },
      },
    ],
  });
});

test("an objective's panel holds the objective's id, and no query", () => {
  expect(read({ panels: [OBJECTIVE] }).panels).toEqual([{ ...OBJECTIVE, id: expect.any(String), width: 6, height: 4 }]);
});

test.each([
  [{ title: " " }, "title: is empty"],
  [{ title: "x".repeat(121) }, "longer than 120"],
  [{ defaults: { from: "now", to: "now-1h" } }, "with from first"],
  [{ defaults: { from: "yesterday" } }, "with from first"],
  [{ defaults: { timezone: "Mars" } }, "unknown time zone"],
  [{ defaults: { refresh: 1 } }, "defaults.refresh"],
  [{ defaults: { filters: { tenant: [] } } }, "defaults.filters.tenant: is empty"],
  [{ defaults: { filters: { tenat: "a" } } }, "Did you mean tenant"],
  [{ defaults: { filters: [1] } }, "defaults.filters"],
  [{ defaults: { filters: { tenant: Array(900).fill("a") } } }, "link of over 6000"],
  [{ panels: Array(61).fill(TABLE) }, "up to 60 panels"],
  [{ panels: [null] }, "panels.0"],
  [{ panels: Array(2).fill({ ...TABLE, id: "a" }) }, "the same id"],
  [{ panels: [{ ...TABLE, kind: "pie" }] }, "panels.0.kind"],
  [{ panels: [{ ...TABLE, width: 13 }] }, "panels.0.width"],
  [{ panels: [{ ...TABLE, height: 2 }] }, "panels.0.height: this kind of panel needs at least 3"],
  [{ panels: [{ ...TABLE, chart: "bar" }] }, "only a time series"],
  [{ panels: [{ ...TABLE, labels: { "a\0": "b" } }] }, "panels.0.labels"],
  [{ panels: [{ ...OBJECTIVE, objective_id: "../keys" }] }, "panels.0.objective_id: expected the id of an objective"],
  [{ panels: [{ ...OBJECTIVE, query: TABLE.query }] }, "query"],
  [{ panels: [{ ...OBJECTIVE, width: 2 }] }, "panels.0.width: this kind of panel needs at least 3"],
  [{ panels: [{ ...TABLE, objective_id: "a-1" }] }, "objective_id"],
  [withQuery("table", { metrics: ["reqests"] }), "panels.0.query.metrics.0: unknown metric"],
  [withQuery("table", { metrics: [] }), "at least one metric"],
  [withQuery("table", { metrics: Array(21).fill("requests") }), "up to 20 metrics"],
  [withQuery("table", { group_by: ["metadata.\0"] }), "NUL"],
  [withQuery("table", { order_by: "-tenant" }), "query.order_by: expected a metric or a grouped dimension"],
  [withQuery("table", { from: "now-1h" }), "from"],
  [withQuery("time_series", { metrics: ["requests", "cost_usd"] }), "different units (count, usd)"],
  [withQuery("time_series", { interval: "hour_of_week" }), "Use a table"],
  [withQuery("time_series", { limit: 26 }), "up to 25 groups"],
  [withQuery("figure", { metrics: ["requests", "errors"] }), "one metric"],
  [withQuery("figure", { group_by: ["tenant"] }), "query.group_by: a single figure has none"],
])("refuses a bad board, naming the place (%#)", (fields, message) => {
  expect(() => read(fields)).toThrow(
    expect.objectContaining({ status: 400, message: expect.stringContaining(message) }),
  );
});

test("a file of another kind or a later version is refused as such", () => {
  for (const file of [null, 1, [], { panels: [] }])
    expect(() => parse(importedFileSchema, file)).toThrow("not a Tokenscope dashboard");
  const file = { format: "tokenscope-dashboard", dashboard: { title: "B", rows: [] } };
  expect(() => parse(importedFileSchema, { ...file, version: 2 })).toThrow("Upgrade Tokenscope");
  expect(() => parse(importedFileSchema, { ...file, version: 1 })).toThrow(/dashboard: .*rows/);
});

test.each([
  "/",
  "/latency?from=now-7d&by=model",
  "/tenants/a%2Fb",
  "/requests?tenant=a&sort=-ttft_ms",
  "/dashboards/on-call",
])("a view can lead to %s", (url) => expect(parse(newViewSchema, { title: "V", url }).url).toBe(url));

test.each([
  "https://example.com/cost",
  "//example.com/cost",
  "/\\example.com/cost",
  "/\t/example.com/cost",
  "/.//example.com",
  "//",
  "javascript:alert(1)",
  "cost",
  "/api/v1/traces",
  "/tenants/../api/health",
  `/cost?tenant=${"a".repeat(6000)}`,
])("a view cannot lead outside the pages (%#)", (url) => {
  expect(() => parse(newViewSchema, { title: "V", url })).toThrow(/^url: /);
});
