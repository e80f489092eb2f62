import fc from "fast-check";
import { expect, test } from "vitest";
import { isAppError } from "@/lib/base/errors";
import { mangledText, mangledValue } from "@/lib/trace/testing/mangle";
import { CSV, ROW } from "@/lib/trace/testing/sent-samples";
import { importFile } from "./import-file";
import { inspectUpload } from "./inspect-upload";
import { createPreview, fileColumns } from "./preview-file";
import { NO_ROWS } from "./send-batch";

const now = Date.parse("2026-01-01T00:00:00Z");
const SHORT = { model: "m", error: 'a "]}" \\', ttft_ms: 1 };
/** The scanner looks far ahead before it opens an array, and only past that does it meet the ends of parts. */
const LONG_OPENING = `[{"model":"m"},${" ".repeat(9000)}`;

/** Previews a file and imports it. Gives the rows that were posted and the report, or the refusal. */
async function read(bytes, partSize) {
  async function* open() {
    for (let at = 0; at < bytes.length; at += partSize) yield bytes.subarray(at, at + partSize);
  }
  const posted = [];
  async function post(path, body) {
    const { rows = [] } = JSON.parse(body);
    posted.push(...rows);
    return { status: 200, body: JSON.stringify({ ...NO_ROWS, id: "import", accepted: rows.length }) };
  }
  try {
    const upload = await inspectUpload([{ open }], false, {});
    fileColumns(upload.first);
    (await createPreview(upload.first, upload.files))({}, now);
    return { posted, report: await importFile({ upload, options: {}, connection: { post } }) };
  } catch (error) {
    if (!isAppError(error) || error.status >= 500) throw error;
    return { posted, refusal: error.message };
  }
}

test.each([
  ["lines of JSON", mangledText(`${JSON.stringify(SHORT)}\n${JSON.stringify(SHORT, null, 1)}\n`)],
  ["a row's values", mangledValue(ROW).map((row) => JSON.stringify(row))],
  ["an array", mangledText(JSON.stringify([SHORT, SHORT]).slice(1)).map((rest) => LONG_OPENING + rest)],
  ["a wrapped array", mangledText(JSON.stringify({ traces: [SHORT, SHORT], next: null }, null, 1))],
  ["CSV", mangledText(CSV + CSV.split("\n")[1])],
])("a mangled file of %s is read or refused, in the same way whatever the size of its parts", async (_, texts) => {
  let rows = 0;
  const property = fc.asyncProperty(texts, fc.integer({ min: 10, max: 60 }), async (text, partSize) => {
    const bytes = Buffer.from(text);
    const whole = await read(bytes, bytes.length);
    expect(await read(bytes, partSize)).toEqual(whole);
    rows += whole.posted.length;
  });
  await fc.assert(property, { seed: 8, numRuns: 60 });
  expect(rows).toBeGreaterThan(30);
});
