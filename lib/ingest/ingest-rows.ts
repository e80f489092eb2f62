import { countRows } from "@/lib/base/own-metrics";
import { giveWay, ROWS_PER_TURN } from "@/lib/base/right-of-way";
import { settings } from "@/lib/base/settings";
import { horizonText } from "@/lib/query/horizon";
import { isExpired } from "@/lib/rows";
import { createNormaliser } from "@/lib/trace/normalise";
import type { TraceRow } from "@/lib/trace/row";
import { noteArrival } from "./health/arrivals";
import { noteProblems } from "./health/note-problems";
import type { IngestOptions } from "./ingest-options";
import { type Commit, priceAndCommit } from "./price-and-commit";
import type { IngestReply, RejectedRow } from "./reply-schema";
import type { SourceRow } from "./sources/source-row";

const reusedIdentity = (field: string): string =>
  `This id and retry_count already belong to a call with another ${field}. Give each call its own id, and each retry its own retry_count; an id shared by several calls belongs in trace_id.`;

const expiredTime = (horizon: number): string =>
  `timestamp is before the retention horizon, ${horizonText(horizon)}, and nothing so old is kept. Check the sender's clock, or have an admin lengthen retention and lift the horizon.`;

/** The one path from any source into the store. When it returns, every accepted row is committed. */
export async function ingestRows(
  sent: SourceRow[],
  options: IngestOptions = {},
  commit?: Commit,
): Promise<IngestReply> {
  const normaliser = createNormaliser({ ...options, now: Date.now(), keepErrorBodies: settings.keepErrorBodies });
  const rejected: RejectedRow[] = [];
  const rows: TraceRow[] = [];
  const indexes: number[] = [];
  for (const [index, source] of sent.entries()) {
    if (index % ROWS_PER_TURN === ROWS_PER_TURN - 1) await giveWay();
    const result =
      "problem" in source
        ? { field: source.field ?? null, message: source.problem }
        : normaliser.normalise(source.value, index);
    if ("row" in result) {
      rows.push(Object.assign(result.row, options.stamp?.(index)));
      indexes.push(index);
    } else rejected.push({ index, field: result.field, message: result.message });
  }

  const reply: IngestReply = { accepted: 0, duplicates: 0, rejected, warnings: normaliser.warnings() };
  const outcomes = await priceAndCommit(rows, commit);
  outcomes.forEach((outcome, at) => {
    if (outcome === "inserted") reply.accepted++;
    else if (outcome === "duplicate") reply.duplicates++;
    else if (isExpired(outcome))
      rejected.push({ index: indexes[at]!, field: "timestamp", message: expiredTime(outcome.horizon) });
    else {
      const message = "conflict" in outcome ? outcome.conflict : reusedIdentity(outcome.differsIn);
      rejected.push({ index: indexes[at]!, field: "id", message });
    }
  });
  rejected.sort((a, b) => a.index - b.index);
  if (options.isPreview) return reply;
  countRows(reply.accepted, reply.duplicates, rejected.length);
  if (options.skipHealth) return reply;
  const stored = rows.filter((_, at) => outcomes[at] === "inserted" || outcomes[at] === "duplicate");
  const example = stored.find(({ kind }) => kind === "llm") ?? stored[0];
  if (example) noteArrival("stored", example.id);
  const { requestWarnings, rowWarnings } = options;
  const hasProblems = rejected.length || reply.warnings.length || requestWarnings?.length || rowWarnings?.size;
  if (hasProblems) await noteProblems(sent, rejected, normaliser, options);
  return reply;
}
