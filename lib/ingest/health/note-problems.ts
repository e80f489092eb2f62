import { isAppError } from "@/lib/base/errors";
import type { Normaliser } from "@/lib/trace/normalise";
import { isRecord } from "@/lib/trace/values";
import type { IngestOptions, IngestSource } from "../ingest-options";
import type { RejectedRow } from "../reply-schema";
import type { SourceRow } from "../sources/source-row";
import { noteArrival } from "./arrivals";
import { tally } from "./tally";
import { storableMessage, subjectOf } from "./wording";
import { writeProblemsSoon } from "./write-problems";

/** Each row's service. A row that cannot be read is put down to the service of the others, if they have just one. */
function servicesOf(sent: SourceRow[], normaliser: Normaliser, fallback: string | null): (string | null)[] {
  const own = sent.map((row) =>
    "value" in row && isRecord(row.value) ? (normaliser.serviceOf(row.value) ?? fallback) : undefined,
  );
  const [first = null, ...others] = new Set(own.filter((service) => service !== undefined));
  const shared = fallback ?? (others.length === 0 ? first : null);
  return own.map((service) => (service === undefined ? shared : service));
}

function countByService(indexes: Iterable<number>, services: (string | null)[]): Map<string | null, number> {
  const counts = new Map<string | null, number>();
  for (const index of indexes) {
    const service = services[index] ?? null;
    counts.set(service, (counts.get(service) ?? 0) + 1);
  }
  return counts;
}

/** Keeps the rejections and warnings of one post for ingest health. */
export function noteProblems(
  sent: SourceRow[],
  rejected: RejectedRow[],
  normaliser: Normaliser,
  { source: named, defaults, requestWarnings = [], rowWarnings }: IngestOptions,
): Promise<void> {
  const now = Date.now();
  const source = named ?? null;
  const services = servicesOf(sent, normaliser, defaults?.service || null);
  const [first] = rejected;
  if (first) noteArrival("rejected", storableMessage(first.message, "rejection", first.field));
  for (const { index, field, message } of rejected) {
    tally({ service: services[index] ?? null, source, kind: "rejection", field, message, count: 1 }, now);
  }
  const ofEveryRow = requestWarnings.map((message): [string, Iterable<number>] => [message, sent.keys()]);
  for (const [message, indexes] of [...normaliser.warnedRows(), ...(rowWarnings ?? []), ...ofEveryRow]) {
    const field = subjectOf(message);
    for (const [service, count] of countByService(indexes, services)) {
      tally({ service, source, kind: "warning", field, message, count }, now);
    }
  }
  return writeProblemsSoon();
}

/** Runs `work`, and keeps the cause if it refuses the whole request for the sender's fault. */
export async function notingRefusal<Result>(
  source: IngestSource | null,
  service: string | null,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (isAppError(error) && error.status < 500) {
      noteArrival("rejected", storableMessage(error.message, "refusal", null));
      tally({ service, source, kind: "refusal", field: null, message: error.message, count: 1 }, Date.now());
      await writeProblemsSoon();
    }
    throw error;
  }
}
