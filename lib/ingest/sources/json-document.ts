import { fieldForKey } from "@/lib/trace/fields";
import { isRecord } from "@/lib/trace/values";
import { NAN_MARK, rewriteJson } from "./rewrite-json";

/** Past this many objects and arrays, rows are counted and nesting is cut before anything is built. */
const MAX_UNCHECKED_CONTAINERS = 400_000;

function hasManyContainers(text: string): boolean {
  if (text.length <= MAX_UNCHECKED_CONTAINERS) return false;
  let count = 0;
  for (const opener of "{[") {
    for (let at = text.indexOf(opener); at !== -1; at = text.indexOf(opener, at + 1)) {
      if (++count > MAX_UNCHECKED_CONTAINERS) return true;
    }
  }
  return false;
}

/** The rows of an array or of a `{"traces": [...]}` wrapper; null for any other value. */
export function rowList(document: unknown): unknown[] | null {
  const list = isRecord(document) ? document.traces : document;
  return Array.isArray(list) ? list : null;
}

/** The records that a value holds under one of these keys, as `{"data": [...]}` does. */
export function envelopedList(document: unknown, envelopes: string[]): unknown[] | undefined {
  return isRecord(document) ? envelopes.map((key) => document[key]).find(Array.isArray) : undefined;
}

function hasRoundedInteger(metadata: unknown): boolean {
  if (!isRecord(metadata)) return false;
  for (const key in metadata) {
    const value = metadata[key];
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return true;
  }
  return false;
}

function hasNumberForText(row: unknown): boolean {
  if (!isRecord(row)) return false;
  for (const key in row) {
    if (typeof row[key] !== "number") continue;
    // An unknown key may yet be renamed to a text field.
    const type = fieldForKey(key)?.type ?? "text";
    if (type === "text" || type === "label") return true;
  }
  return hasRoundedInteger(row.metadata);
}

function parseRewritten(rewritten: string): unknown {
  const document: unknown = JSON.parse(rewritten);
  if (!rewritten.includes(JSON.stringify(NAN_MARK))) return document;
  for (const row of rowList(document) ?? [document]) {
    if (isRecord(row)) for (const key in row) if (row[key] === NAN_MARK) row[key] = NaN;
  }
  return document;
}

/** Parses one JSON value of rows, and takes the slower, lossless path only where the text needs it. */
export function parseJsonDocument(text: string, maxRows: number): unknown {
  if (hasManyContainers(text)) return parseRewritten(rewriteJson(text, maxRows));
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    if (!text.includes("NaN") && !text.includes("Infinity")) throw error;
    return parseRewritten(rewriteJson(text, maxRows));
  }
  const rows = rowList(document) ?? [document];
  if (rows.length > maxRows || !rows.some(hasNumberForText)) return document;
  const rewritten = rewriteJson(text, maxRows);
  return rewritten.length === text.length ? document : parseRewritten(rewritten);
}
