import { createWarningLog } from "@/lib/trace/warnings";
import type { IngestOptions } from "./ingest-options";
import { ingestRows } from "./ingest-rows";
import type { Commit } from "./price-and-commit";
import type { ExportResult } from "./sources/otlp/encodings";
import type { SpanFields } from "./sources/otlp/span";

const MAX_MESSAGES = 5;

/** Stores the rows that an OTLP export claims, and words its partial success. */
export async function ingestExport<Claim extends { value: SpanFields; warnings: string[] }>(
  claims: (Claim | { problem: string })[],
  nameOf: (claim: Claim) => string,
  { defaults, requestWarnings = [] }: IngestOptions,
  commit: Commit,
): Promise<ExportResult> {
  const log = createWarningLog();
  for (const claim of claims) {
    log.nextRow();
    if ("value" in claim) claim.warnings.forEach(log.warn);
  }
  const reply = await ingestRows(
    claims,
    { defaults, source: "otlp", requestWarnings, rowWarnings: log.rows() },
    commit,
  );

  const rejections = reply.rejected.slice(0, MAX_MESSAGES).map(({ index, message }) => {
    const claim = claims[index]!;
    return "value" in claim ? `${nameOf(claim)}: ${message}` : message;
  });
  const messages = [...new Set(rejections), ...requestWarnings, ...log.list(), ...reply.warnings];
  return { rejected: reply.rejected.length, errorMessage: messages.slice(0, 2 * MAX_MESSAGES).join("\n") };
}
