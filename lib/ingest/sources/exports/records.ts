import { createDataScanner } from "../csv/data-rows";
import type { Layout } from "../csv/layout";
import { createJsonScanner } from "../json-scanner";
import type { FileRow } from "../source-row";

/** Reads a file as its maker wrote it, for a format to judge. `layout` is null for JSON. */
export function createExportScanner(
  layout: Layout | null,
  envelopes: string[] = [],
): (part: string, isLast: boolean) => Generator<FileRow> {
  if (!layout) return createJsonScanner(envelopes);
  const { names } = layout;
  const scan = createDataScanner(layout);
  const width = names.findLastIndex(Boolean) + 1;

  function recordOf(cells: string[], line: number): FileRow {
    // A program writes every cell, so a line with more or fewer has been cut or shifted.
    if (cells.length < width || cells.slice(names.length).some(Boolean))
      return { line, problem: `The row has ${cells.length} cells and the header ${width}. Export it again.` };
    return { line, value: Object.fromEntries(names.flatMap((name, at) => (cells[at] ? [[name, cells[at]]] : []))) };
  }

  return function* (part, isLast) {
    for (const found of scan(part, isLast)) yield "cells" in found ? recordOf(found.cells, found.line) : found;
  };
}
