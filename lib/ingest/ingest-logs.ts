import { rows as store } from "@/lib/rows";
import type { StoredRow } from "@/lib/trace/row";
import { ingestExport } from "./ingest-export";
import { readIngestOptions } from "./ingest-options";
import type { Commit } from "./price-and-commit";
import { settleReports } from "./reports/settle-reports";
import { spanTree } from "./settle-spans";
import type { ExportResult } from "./sources/otlp/encodings";
import { errorCodes } from "./sources/otlp/events/error-codes";
import { isOfKnownSender, type ReadEvent, readEvents } from "./sources/otlp/events/read-events";
import type { SentRecord } from "./sources/otlp/span";

const NOTHING_READ =
  "These log records were not stored. Only the events of Claude Code, Codex, Gemini CLI and the GenAI conventions are read.";

function commitWith(events: ReadEvent[]): Commit {
  const spanLabels = new Map(events.map((event) => [event.value.id, event.spanLabels]));
  // The row's verdict was reached on the whole error.
  const asStored = (row: StoredRow): StoredRow => ({
    ...row,
    error: row.error === null ? null : errorCodes(row.error),
    own_labels: spanLabels.get(row.id)!,
  });
  return async ({ rows: sent, priceVersion }, book) => {
    const rows = sent.map(asStored);
    const inSpans = rows.filter(({ own_labels }) => own_labels !== null);
    const others = rows.filter(({ own_labels }) => own_labels === null);
    const ofSpans = (await store.append({ rows: inSpans, priceVersion, tree: spanTree([], book) })).values();
    const ofOthers = (await store.append({ rows: others, priceVersion })).values();
    await settleReports(others);
    return rows.map(({ own_labels }) => (own_labels === null ? ofOthers : ofSpans).next().value!);
  };
}

/** Stores the calls and tools among an export's log records. When it returns, all but the rejected ones are committed. */
export async function ingestLogs(sent: SentRecord[], params: URLSearchParams): Promise<ExportResult> {
  const { options, warnings } = readIngestOptions(params);
  const events = readEvents(sent);
  if (sent.length > 0 && events.length === 0 && !sent.some(isOfKnownSender)) warnings.push(NOTHING_READ);
  const commit = commitWith(events.filter((event) => "value" in event));
  return ingestExport<ReadEvent>(events, ({ name }) => `Event ${name}`, options, commit);
}
