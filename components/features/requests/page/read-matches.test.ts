import { expect, test } from "vitest";
import { apiRow } from "../testing/api-row";
import { readMatches } from "./read-matches";

test.each([
  [[{ id: "x" }, { id: "x", retry_count: 1 }], "request", "A call with 2 attempts", "x"],
  [[{ id: "a", provider_request_id: "x" }], "request", "Found in call a", "a"],
  [
    [
      { id: "a", trace_id: "x" },
      { id: "b", trace_id: "x", status: "error" as const },
    ],
    "trace",
    "A trace of 2 rows",
    "b",
  ],
  [
    [
      { id: "a", provider_request_id: "x" },
      { id: "b", provider_request_id: "x" },
    ],
    "several",
    "2 calls share this id",
    "a",
  ],
  [[], "request", "Not found", undefined],
])("%j", (rows, shape, summary, first) => {
  const matches = readMatches("x", { rows: rows.map((fields) => apiRow(fields)) });
  expect([matches.shape, matches.summary, matches.first?.id]).toEqual([shape, summary, first]);
});
