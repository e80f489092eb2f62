import { expect, test } from "vitest";
import { createJsonScanner } from "./json-scanner";
import { withoutLongStrings } from "./json-strings";

const MEGABYTE = 1024 * 1024;

function scanInParts(text, envelopes?) {
  const scan = createJsonScanner(envelopes);
  const rows = [];
  for (let at = 0; at < text.length; at += MEGABYTE) rows.push(...scan(text.slice(at, at + MEGABYTE), false));
  return [...rows, ...scan("", true)];
}

test.each([
  ["lines", (row) => `${row}\n{"n":2}`],
  ["an array", (row) => `[${row},\n{"n":2}]`],
])("in %s, a row is read past a text of any length", (_, fileOf) => {
  expect(scanInParts(fileOf(`{"image":"${"x".repeat(40 * MEGABYTE)}","n":1}`))).toMatchObject([
    { line: 1, value: { image: "(too long, left out)", n: 1 } },
    { line: 2, value: { n: 2 } },
  ]);
});

test("a line that is too long without its texts costs only itself", () => {
  expect(scanInParts(`{"n":1}\n{"vector":[${"0.123456,".repeat(5 * MEGABYTE)}0]}\n{"n":3}`)).toEqual([
    { line: 1, value: { n: 1 } },
    { line: 2, problem: expect.stringContaining("over 16 MB") },
    { line: 3, value: { n: 3 } },
  ]);
});

test("long texts are taken out alike wherever the text is divided", () => {
  const text = JSON.stringify({ long: `${"x".repeat(70_000)}\\"\u0001\\`, short: 'a"b' });
  for (let at = 69_990; at < text.length; at++) {
    const shortened = withoutLongStrings(withoutLongStrings(text.slice(0, at)) + text.slice(at));
    expect(JSON.parse(shortened)).toEqual({ long: "(too long, left out)", short: 'a"b' });
  }
});

test.each(['{"data":[{"n":1},{"n":2}],"meta":{}}', '{"meta":{"page":1},"data":[{"n":1},{"n":2}]}'])(
  "an envelope is opened only if it is asked for: %s",
  (text) => {
    expect(scanInParts(text, ["data"])).toMatchObject([{ value: { n: 1 } }, { value: { n: 2 } }]);
    expect(scanInParts(text)).toHaveLength(1);
  },
);
