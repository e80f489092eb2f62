import { download } from "@/lib/base/endpoint";
import { streamOf } from "@/lib/base/streamed";
import { EXPORT_WRITERS } from "@/lib/ingest/sources/export-formats";
import type { ExportFormat } from "@/lib/query/list-schema";
import { type Confinement, type PageRequest, rows } from "@/lib/rows";
import { presentRow } from "@/lib/trace/present";
import type { StoredRow } from "@/lib/trace/row";

/** Streams every match, reading a page only when the one before has been taken. */
export async function exportTraces(
  confinement: Confinement,
  request: PageRequest,
  format: ExportFormat,
): Promise<Response> {
  const { contentType, head, line } = EXPORT_WRITERS[format];
  const linesOf = (page: StoredRow[]): string => page.map((row) => line(presentRow(row))).join("");

  const pages = rows.everyPage(confinement, request);
  // Read before the status is sent, so that a refusal is an ordinary error.
  const first = await pages.next();
  async function* pieces(): AsyncGenerator<string> {
    yield head + linesOf(first.done ? [] : first.value);
    for await (const page of pages) yield linesOf(page);
  }
  return download(streamOf(pieces()), contentType, `requests.${format}`);
}
