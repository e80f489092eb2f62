import { DAY } from "@/lib/base/time-range";
import { metadataKey } from "@/lib/trace/dimensions";
import { blankDraft } from "@/lib/trace/draft";
import { CONTEXT_FIELDS } from "@/lib/trace/fields";
import { readMetadata } from "@/lib/trace/metadata";
import type { TraceRow } from "@/lib/trace/row";
import type { SpanLink } from "@/lib/trace/span-nodes";
import { cut, MAX_TEXT_LENGTH, storable } from "@/lib/trace/text";
import { asId, fillFromMetadata, isPersonalField } from "@/lib/trace/user-and-session";
import { isBlank, MAX_MILLISECONDS } from "@/lib/trace/values";
import type { ReadSpan } from "./read-spans";
import type { SpanFields } from "./span";

const EARLIEST = Date.UTC(2020, 0, 1);

const isWithin = (value: unknown, least: number, most: number): value is number =>
  typeof value === "number" && value >= least && value <= most;

const metadataIn = (defaults: SpanFields): SpanFields =>
  Object.fromEntries(
    Object.entries(defaults).flatMap(([name, value]) => (metadataKey(name) ? [[metadataKey(name), value]] : [])),
  );

/** Never refuses: a gap in the chain would let a wrapper count beside its inner call. */
export function linkOf({ value: fields, ownLabels, failure }: ReadSpan, defaults: SpanFields, now: number): SpanLink {
  const { id, trace_id, parent_id, kind, timestamp, duration_ms, metadata } = fields;
  const link: SpanLink = {
    id,
    trace_id,
    parent_id,
    kind: kind === "tool" ? "tool" : "step",
    name: null,
    timestamp: isWithin(timestamp, EARLIEST, now + DAY) ? Math.floor(timestamp) : now,
    duration_ms: isWithin(duration_ms, 0, MAX_MILLISECONDS) ? duration_ms : null,
    status: failure ? "error" : "ok",
    metadata: readMetadata({ ...metadataIn(defaults), ...(metadata as SpanFields | undefined) }, () => {}),
    own_labels: ownLabels,
  };
  for (const field of ["name", ...CONTEXT_FIELDS] as const) {
    const value = fields[field] ?? defaults[field];
    if (isPersonalField(field) && asId(value) === null) continue;
    if (!isBlank(value) && typeof value !== "object") link[field] = storable(cut(String(value), MAX_TEXT_LENGTH));
  }
  fillFromMetadata(link);
  return link;
}

export const rowOfLink = (link: SpanLink, now: number): TraceRow =>
  Object.assign(blankDraft().row, link, { received_at: now });
