import fc from "fast-check";
import { expect, test } from "vitest";
import { isAppError } from "@/lib/base/errors";
import { createNormaliser } from "@/lib/trace/normalise";
import { placesIn, replaceAt } from "@/lib/trace/testing/mangle";
import { CSV, LITELLM_CALLS, ROW, SPAN_EXPORT } from "@/lib/trace/testing/sent-samples";
import { createZoneClock } from "@/lib/trace/time-zone";
import { createWarningLog } from "@/lib/trace/warnings";
import { readCsvRows } from "./csv/read-csv";
import { detectCsv } from "./detect-format";
import { readJsonRows } from "./json";
import { createJsonScanner } from "./json-scanner";
import { readPayload } from "./litellm/payload";
import { JSON_ENCODING } from "./otlp/encodings";
import { readFailure } from "./otlp/read-failure";
import { readSpans } from "./otlp/read-spans";

const now = Date.parse("2026-01-01T00:00:00Z");
/** A pass over so much text takes milliseconds, and one pass for each of its characters would outlast the test. */
const LENGTH = 500_000;

// prettier-ignore
const UNITS = [
  " ", "\n", "\r", "0", "a", "A", "a ", "1,", "1.", "1:", "-", "\\", '"', "'", '""', "(", "[", "{", "{\n", "[{", ";", "_", "é", "a: ", " 1:11",
  "sk-", "eyJ", "secret=", "http://", "a@", "TooManyRequests", "Limit 1 ", "tokens per ", "'content", "1s", "retry in ",
];

function readText(text) {
  const options = { renames: [] };
  const layout = detectCsv(text, options);
  return layout ? [...readCsvRows(text, layout, options, 50_000, createWarningLog())] : readJsonRows(text, 50_000);
}

const inEachPlace = (valid, text) =>
  placesIn(valid)
    .filter(([, held]) => typeof held === "string")
    .map(([path]) => replaceAt(valid, path, text));
const litellm = { now, clock: createZoneClock(undefined, () => {}), warn() {} };

/** For each source: the inputs that hold `text` somewhere, and how it reads one. */
const SOURCES = {
  rows: [
    (text) => [
      ...inEachPlace(ROW, text),
      ...["error", "headers", "usage", "metadata"].flatMap((name) => [
        { ...ROW, [name]: text },
        { ...ROW, [name]: { [text]: "1" } },
      ]),
      { ...ROW, [text]: 1 },
    ],
    (value) => [{ value }],
  ],
  bodies: [
    (text) => [
      text,
      `[${text}`,
      `{"model":"m"}\n${text}`,
      CSV + text,
      text + CSV,
      CSV.replace("Model", () => text),
      ...CSV.split("\n")[1]
        .split(";")
        .map((cell) => CSV.replace(cell, () => text)),
    ],
    readText,
  ],
  "JSON files": [
    (text) =>
      ["", "[", '[{"model":"m"},', '{"traces":[{', '{"model":"m"}\n', '{"model":"'].map((start) => start + text),
    (text) => createJsonScanner()(text, true),
  ],
  LiteLLM: [(text) => inEachPlace(LITELLM_CALLS[1], text), (value) => [readPayload({ value }, litellm)]],
  spans: [
    (text) => inEachPlace(SPAN_EXPORT, text),
    (body) => readSpans(JSON_ENCODING.decodeSpans(Buffer.from(JSON.stringify(body)))),
  ],
};

test.each(Object.keys(SOURCES))("long runs in %s are read or refused", (source) => {
  const [inputsWith, read] = SOURCES[source];
  const places = inputsWith("").length;
  let stored = 0;
  for (const [at, unit] of fc
    .sample(fc.noBias(fc.constantFrom(...UNITS)), { seed: 8, numRuns: 3 * places })
    .entries()) {
    const input = inputsWith(`${unit.repeat(LENGTH / unit.length)}!`)[at % places];
    try {
      const normaliser = createNormaliser({ now, keepErrorBodies: true });
      for (const row of read(input)) if (row?.value && "row" in normaliser.normalise(row.value)) stored++;
    } catch (error) {
      if (!isAppError(error) || error.status >= 500) throw error;
    }
  }
  expect(stored).toBeGreaterThan(0);
});

test("a span's error type is read in one pass", () => {
  const statusOf = (type) => readFailure({ attributes: new Map([["error.type", type]]), events: [] }).httpStatus;
  expect([statusOf("TooManyRequestsException"), statusOf(`${"TooManyRequests".repeat(200_000)}!`)]).toEqual([
    429,
    undefined,
  ]);
});
