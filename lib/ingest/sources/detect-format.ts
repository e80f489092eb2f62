import { findLayout, HEAD_LENGTH, type Layout, noKnownColumn } from "./csv/layout";
import type { FileOptions } from "./file-options";
import { LOG_STAMP } from "./json-scanner";

// A title such as "[June]" or "[2026-06-01]" may also start with a bracket.
const STARTS_AS_JSON = /^\s*(?:\{|\[\s*(?:[[\]{"]|-?[\d.]+\s*[,\]]|null|true|false|$)|$)/;
const HAS_JSON_LINE = new RegExp(String.raw`^(?:[ \t]*|${LOG_STAMP.source})\{\s*"`, "m");

/** The layout of a CSV text, or null for JSON. The text alone decides: content types and file names are often wrong. */
export function detectCsv(text: string, options: FileOptions): Layout | null {
  if (STARTS_AS_JSON.test(text)) return null;
  const layout = findLayout(text, options);
  if (!layout?.known && HAS_JSON_LINE.test(text.slice(0, HEAD_LENGTH))) return null;
  if (!layout) throw noKnownColumn(null);
  return layout;
}
