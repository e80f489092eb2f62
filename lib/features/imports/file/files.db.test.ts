import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { ask } from "@/lib/base/testing/ask";
import { useTestDatabase } from "@/lib/db/testing/database";
import { exportInPages } from "@/lib/features/explore/testing/export-in-pages";
import { listTraces } from "@/lib/features/explore/traces";
import { getIngestHealth } from "@/lib/features/ingest-health/endpoint";
import { writeProblems } from "@/lib/ingest/health/write-problems";
import { ingestBody } from "@/lib/ingest/ingest-body";
import { importText, post } from "../testing/import-text";
import { inspectFile } from "./inspect-file";
import { fileColumns } from "./preview-file";
import { createRowIds } from "./row-ids";

useTestDatabase();

const ingest = (text, query) => ingestBody(Buffer.from(text), new URLSearchParams(query));

function sender() {
  const service = randomUUID();
  const filters = JSON.stringify({ service });
  return {
    service,
    filters,
    rows: async () => (await ask(listTraces, { filters, sort: "timestamp", limit: 1000 })).rows,
    import: (text, options = {}, connection?) =>
      importText(text, { ...options, defaults: { service, "metadata.file": service } }, connection),
  };
}

const TEXTS = [
  "=1+1",
  "'=x",
  "-5",
  " padded ",
  "NULL",
  "1.10",
  'a,"b";\tc',
  "two\r\nlines\r",
  "租户",
  '="1"',
  "Total",
  "# x",
];
const ERRORS = [
  '{"looks":"like JSON"}',
  { error: { message: "a\nb" } },
  "429",
  429,
  "false",
  '"quoted"',
  "None",
  [1],
  "=bad",
];
const AWKWARD = [
  ...TEXTS.map((text) => ({ model: "m", tenant: text, safety: text, metadata: { [text]: text, n: 1.5, yes: true } })),
  ...ERRORS.map((error) => ({ model: "m", error })),
  {
    model: "gpt-4o",
    input_tokens: 2000,
    cached_input_tokens: 1024,
    output_tokens: 7,
    ttft_ms: 1.234,
    duration_ms: 1000,
  },
  { model: "gpt-4o", input_tokens: 10, output_tokens: 5, cost_usd: 1e-7, itl_ms: 0.1 + 0.2, streaming: true },
  {
    http_status: 429,
    error: "Rate limit reached on tokens per min (TPM)",
    headers: { "retry-after": "2", "x-request-id": "r" },
  },
  { kind: "tool", name: "search", trace_id: "1.23457E+18", retry_count: 2, duration_ms: 0 },
];

test.each(["csv", "ndjson"])("a %s export, page by page, ingests again to identical rows", async (format) => {
  const from = sender();
  const sent = AWKWARD.map((row, at) => ({ ...row, id: `${from.service}-${at}`, timestamp: 1780315200 + (at >> 2) }));
  expect(await ingest(JSON.stringify(sent), { service: from.service })).toMatchObject({ accepted: sent.length });
  const text = await exportInPages(format, { filters: from.filters, limit: 3 });
  expect(text).not.toMatch(format === "csv" ? /(^|,)"?=/m : /^$\n/m);

  for (const load of [(to, file) => ingest(file, {}), (to, file) => importText(file)]) {
    const to = sender();
    const moved = (value) => value.replaceAll(from.service, to.service);
    expect(await load(to, moved(text))).toMatchObject({ accepted: sent.length, warnings: [] });
    expect(await to.rows()).toEqual(JSON.parse(moved(JSON.stringify(await from.rows()))));
  }
});

test("a CSV export has a column for every field, even with no rows", async () => {
  const from = sender();
  const response = await ask(listTraces, { format: "csv", filters: from.filters, limit: "1" });
  expect(response.headers.get("tokenscope-warning")).toContain("limit and cursor were ignored");
  const header = await response.text();
  await from.import("model\nm");
  expect(header.trim().split(",").sort()).toEqual(Object.keys((await from.rows())[0]).sort());
});

test("a posted CSV takes its options from the URL, and a rejection names its line and field", async () => {
  const { service, rows } = sender();
  const reply = await ingest(
    "Title\n\nWait s;cost_usd\n1,250;\n2;3 €",
    `service=${service}&decimal=comma&map=Wait s:ttft_ms`,
  );
  expect(reply.rejected).toMatchObject([{ index: 1, line: 5, field: "cost_usd" }]);
  expect(reply.warnings.join()).not.toContain("URL parameter");
  expect(await rows()).toMatchObject([{ ttft_ms: 1250 }]);
  await expect(ingest("model\nm", "date_order=ymd")).rejects.toThrow("date_order");
});

test("ingest health shows a CSV's problems as CSV, posted or imported, each with its own count of rows", async () => {
  const [posted, imported] = [sender(), sender()];
  await ingest("ttft_ms\nn/a\n1\n2\n3", { service: posted.service, model: "m" });
  await imported.import("ttft_ms\n1\n-1");
  await writeProblems();
  const problemsOf = async ({ service }) => (await ask(getIngestHealth, { service })).problems;
  const unknown = (await problemsOf(posted)).find(({ message }) => message.includes("read as unknown"));
  expect(unknown).toMatchObject({ source: "csv", count: 1 });
  expect(await problemsOf(imported)).toMatchObject([{ source: "csv", kind: "rejection" }]);
});

test("rows without ids count once however often the file is imported, mended or added to", async () => {
  const to = sender();
  const file = "model,input_tokens\nm,1\nm,1\nm,oops\nm,1\nm,2\n";
  const reasons = [{ count: 1, lines: [4] }];
  expect(await to.import(file)).toMatchObject({ accepted: 4, duplicates: 0, reasons });
  expect(await to.import(file)).toMatchObject({ accepted: 0, duplicates: 4, reasons });
  expect(await to.import(`${file.replace("m,oops", "m,3\nm,4")}m,1`)).toMatchObject({ accepted: 3, duplicates: 4 });
  expect(await to.import("model,input_tokens\nm,9\nm,1")).toMatchObject({ accepted: 2 });
  expect(await sender().import(file)).toMatchObject({ accepted: 4 });
});

test("an import says when ids made from content may leave calls out, or count them twice", async () => {
  const to = sender();
  const warningsOf = async (file) => (await to.import(file)).warnings.join();
  expect(await warningsOf("ttft_ms\n1\n-2")).not.toMatch(/earlier import|mending/);
  expect(await warningsOf("ttft_ms\n1\n-2")).not.toMatch(/earlier import|mending/);
  expect(await warningsOf("ttft_ms\n1\n3")).toContain("match rows of an earlier import");
  expect(await warningsOf("ttft_ms\n-5\n6")).toContain("If you mend line 2");
  expect(await to.import("ttft_ms\n-5\n6\n5")).toMatchObject({ accepted: 1, duplicates: 1 });
});

test.each(['{"id":"t","ttft_ms":1}\n{"id":"t","ttft_ms":2}', "id,ttft_ms\nt,1\nt,2"])(
  "an id that calls share can go to trace_id, and they still count once: %j",
  async (file) => {
    const to = sender();
    const options = { renames: [["id", "trace_id"]] };
    expect(await to.import(file, options)).toMatchObject({ accepted: 2 });
    expect(await to.import(file, options)).toMatchObject({ accepted: 0, duplicates: 2 });
    expect(await to.rows()).toMatchObject(Array(2).fill({ trace_id: "t" }));
  },
);

test.each([
  [429, "http_status"],
  [-1, "error"],
])("a load test's error code %d is suggested as %s, and its inter-token latency as nothing", async (code, field) => {
  const row = { error_code: code, error_msg: "", inter_token_latency_s: 1, ttft_s: 1, number_output_tokens: 2 };
  async function* open() {
    yield Buffer.from(JSON.stringify([row]));
  }
  const suggestions = fileColumns(await inspectFile(open, {})).map(({ suggestion }) => suggestion);
  expect(suggestions).toEqual([field, "error", undefined, "ttft_ms", "output_tokens"]);
});

test("In and Out are suggested as token counts only if they hold numbers", async () => {
  async function* open() {
    yield Buffer.from("model,In,Out\nm,12,Hello");
  }
  const suggestions = fileColumns(await inspectFile(open, {})).map(({ suggestion }) => suggestion);
  expect(suggestions).toEqual([undefined, "input_tokens", undefined]);
});

test("a byte that is not UTF-8, even on the last line, refuses the file before any row is stored", async () => {
  const to = sender();
  const file = Buffer.from(`model,tenant\n${"m,a\n".repeat(5)}m,Café`, "latin1");
  for (const load of [to.import(file), ingest(file, { service: to.service })].map((sent) => sent.catch(String)))
    expect(await load).toMatch(/not valid UTF-8.*encoding=/);
  expect(await to.rows()).toEqual([]);
});

test("ids stay distinct past the rows that are remembered, and never change", () => {
  const idFor = createRowIds({}, { slots: 8 });
  const ids = Array.from({ length: 60 }, (_, n) => idFor(`row ${n % 20}`, { id: false, time: true }).madeId);
  expect(new Set(ids).size).toBe(60);
  expect(ids[0]).toBe("file-6156f3d3ec1a406804e8e9fb-1");
});

test("the last line of a file settles how its first batch is read", async () => {
  const to = sender();
  const lines = ["timestamp;ttft_ms;tenant", ...Array(4).fill("01/06/2026;1.234;"), "13/06/2026;0,5;Café"];
  await to.import(Buffer.from(lines.join("\n"), "latin1"), { encoding: "windows-1252" });
  expect(await to.rows()).toMatchObject([
    ...Array(4).fill({ timestamp: "2026-06-01T00:00:00.000Z", ttft_ms: 1234 }),
    { ttft_ms: 0.5, tenant: "Café" },
  ]);
});

const ROW = '{"model": "m],\\"", "prompt_version": 1.10, "wait_s": 0.5}';
test.each([
  [`${ROW}\r\n{"model": \n\n${ROW}`, [2]],
  [`[\n${ROW},\n{"model": oops},\n${ROW}\n]\n`, [3]],
  [`{"version": 1, "traces": [${ROW},${ROW}], "more": [{"model": "no"}]}`, []],
  [`${ROW}\n${ROW}`.replaceAll(", ", ",\n  "), []],
  [`[${ROW},\n${ROW},`, [2]],
])("JSON file %# is read as a stream", async (file, badLines) => {
  const to = sender();
  const { reasons } = await to.import(file, { renames: [["wait_s", "ttft_ms"]] });
  expect(reasons.flatMap(({ lines }) => lines)).toEqual(badLines);
  expect(await to.rows()).toMatchObject(Array(2).fill({ model: 'm],"', prompt_version: "1.10", ttft_ms: 500 }));
});

test("a busy server is waited for, a lost answer doubles nothing, and a batch too large goes in halves", async () => {
  const to = sender();
  const waits = [];
  const faults = [
    async () => ({ status: 503, body: "", retryAfter: "3" }),
    (path, body) => post(path, body).then(() => ({ status: 0, body: "reset" })),
    async () => ({ status: 413, body: "<html>" }),
  ];
  const connection = {
    post: (path, body) => ((path.endsWith("/rows") && faults.shift()) || post)(path, body),
    wait: async (ms) => void waits.push(ms),
  };
  const report = await to.import("ttft_ms\n1\n-1\n3", {}, connection);
  expect(report).toMatchObject({ accepted: 1, duplicates: 1, reasons: [{ lines: [3] }] });
  expect(waits).toEqual([3000, 1000]);
  expect(await to.rows()).toHaveLength(2);
});
