import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { afterAll, expect, test } from "vitest";
import { readFileRows } from "@/lib/features/imports/file/inspect-file";
import { inspectUpload } from "@/lib/features/imports/file/inspect-upload";
import { createWarningLog } from "@/lib/trace/warnings";
import { openLocalFile, openLocalFiles } from "./local-file";

const root = fs.mkdtempSync(path.join(os.tmpdir(), "tokenscope-files-"));
afterAll(() => fs.rmSync(root, { recursive: true }));

function write(name, content) {
  const file = path.join(root, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

async function zip(files, options = {}) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const name in files) await writer.add(name, new Uint8ArrayReader(new Uint8Array(Buffer.from(files[name]))));
  return Buffer.from(await writer.close());
}

async function read(name) {
  const source = await openLocalFiles(name);
  try {
    const upload = await inspectUpload(source.files, source.isFolder, {});
    const rows = [];
    for (const file of upload.files) for await (const row of readFileRows(file, {}, createWarningLog())) rows.push(row);
    return { ...upload, rows, paths: upload.files.map((file) => file.path), share: source.shareRead() };
  } finally {
    await source.close();
  }
}

const CSV = "model,output_tokens\nm,111\nm,222\n";
const LOG = JSON.stringify({ type: "assistant", sessionId: "s", message: { id: "a", model: "m" } });
/** Stored blocks, so that a cut in the file is a cut at the same place in the text. */
const cutGzip = (text, lost) => gzipSync(text, { level: 0 }).subarray(0, -8 - lost);

test.each([
  ["gzip", async () => gzipSync(CSV)],
  ["joined gzip", async () => Buffer.concat([gzipSync(CSV.slice(0, 24)), gzipSync(CSV.slice(24))])],
  ["zip", () => zip({ calls: CSV, "__MACOSX/._calls": "x" })],
  ["gzip in zip", () => zip({ "calls.gz": gzipSync(CSV) })],
])("%s is read, whatever the file's name", async (name, bytes) => {
  const { rows, share } = await read(write(name, await bytes()));
  expect(rows.map(({ value }) => Number(value.output_tokens))).toEqual([111, 222]);
  expect(share).toBe(1);
});

test.each([
  ["a figure", CSV, 2, 1, 3],
  ["a quoted cell", 'output_tokens,model\n111,m\n222,"a\nb\nc"\n', 3, 1, 3],
  ["its checksum", CSV, 0, 2, 4],
  ["a line of JSON", '{"model":"m"}\n{"model":"é"}', 3, 1, 2],
  ["an array", '[{"model":"m"},{"model":"m"},{"model":"m"}]', 4, 2, 1],
  ["a long file", '{"model":"m"}\n'.repeat(30_000), 4, 29_999, 30_000],
])("gzip that breaks off in %s keeps its whole rows, and says where", async (name, text, lost, kept, line) => {
  const { rows } = await read(write(name, cutGzip(text, lost)));
  expect(rows.filter((row) => "value" in row)).toHaveLength(kept);
  expect(rows.slice(kept)).toEqual([{ line, problem: expect.stringContaining("breaks off") }]);
});

test("a file that has to be whole is refused if it breaks off", async () => {
  const file = await openLocalFile(write("backup", cutGzip(CSV, 2)));
  const readAll = async () => {
    for await (const part of file.open()) expect(part.length).toBeGreaterThan(0);
  };
  await expect(readAll().finally(file.close)).rejects.toThrow("not whole gzip");
});

const altered = (bytes) => Buffer.from(bytes.toString("latin1").replace("222", "999"), "latin1");
test.each([
  ["gzip data is damaged", async () => altered(gzipSync(CSV, { level: 0 }))],
  ["zip archive cannot be read", async () => altered(await zip({ a: CSV }, { level: 0 }))],
  ["Unpack it, or download", async () => (await zip({ a: CSV })).subarray(0, 60)],
  ["encrypted", () => zip({ a: CSV }, { password: "secret" })],
  ["Excel", () => zip({ "[Content_Types].xml": "", "xl/workbook.xml": "" })],
  ["zstd", async () => Buffer.from("28b52ffd00", "hex")],
])("a file that cannot be trusted or read is refused with its cause: %s", async (cause, bytes) => {
  await expect(read(write(cause, await bytes()))).rejects.toThrow(cause);
});

test("a folder's logs are found at any depth, and every other file is accounted for", async () => {
  write("logs/b/c/agent.jsonl.gz", gzipSync(LOG));
  write("logs/a.zip", await zip({ "in/old.jsonl": LOG, "readme.txt": "" }));
  write("logs/broken.zip", "PK");
  write("logs/packed.jsonl.zst", Buffer.from("28b52ffd00", "hex"));
  write("logs/notes.md", LOG);
  write("logs/settings.json", '{"model":"opus"}');
  write("logs/tool-result.csv", CSV);
  fs.symlinkSync(root, path.join(root, "logs/loop"));
  expect(await read(path.join(root, "logs"))).toMatchObject({
    paths: ["a.zip/in/old.jsonl", "b/c/agent.jsonl.gz"],
    skipped: ["a.zip/readme.txt", "loop", "notes.md", "settings.json", "tool-result.csv"],
    unread: [{ file: "broken.zip" }, { file: "packed.jsonl.zst", message: expect.stringContaining("zstd") }],
  });
});

test("a folder with no logs is refused", async () => {
  const folder = path.dirname(write("none/history.jsonl", '{"session_id":"s","ts":1780000000,"text":"private"}'));
  await expect(read(folder)).rejects.toThrow("such as history.jsonl, are not logs");
});
