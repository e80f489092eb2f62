import type { SpanLink } from "@/lib/trace/span-nodes";
import { quote } from "@/lib/trace/text";
import { toNumber } from "@/lib/trace/values";
import type { Warn } from "@/lib/trace/warnings";
import { firstOf, type SpanRole } from "./dialect";
import { DIALECTS } from "./dialects/all";
import { labelAgentSpan } from "./events/agent-spans";
import { storableName } from "./free-text";
import { labelNames } from "./inherit-labels";
import { readCall, readCost } from "./read-call";
import { type Failure, readFailure } from "./read-failure";
import { type Labels, readLabels, readResourceLabels } from "./read-labels";
import { type Attributes, durationOf, type SentSpan, type Span, type SpanFields } from "./span";

export const TRACE_ID = /^(?!0+$)[\da-f]{32}$/;
export const SPAN_ID = /^(?!0+$)[\da-f]{16}$/;
const NO_PARENT = /^0*$/;
/** Below this, the normaliser would take a number of milliseconds for seconds. */
const LEAST_EPOCH_MS = 1e11;
const SPEND = ["input_tokens", "uncached_input_tokens", "output_tokens", "cost_usd"];
const TOOL_NAMES = DIALECTS.flatMap(({ toolName }) => toolName ?? []);

type PlacedFields = SpanFields & Pick<SpanLink, "id" | "trace_id" | "parent_id" | "name">;

export interface ReadSpan {
  /** A row as a sender would post it. */
  value: PlacedFields;
  spanId: string;
  /** The labels that the span itself states, which pass to the spans below it. */
  ownLabels: string[];
  isPlain: boolean;
  failure: Failure | undefined;
  warnings: string[];
}

function idProblem({ traceId, spanId, parentId }: Span): string | undefined {
  const wrong = (name: string, id: string, bytes: number): string =>
    `${name} is ${quote(id)}. Send ${bytes} bytes, not all zero; in JSON, as ${2 * bytes} hex digits.`;
  if (!TRACE_ID.test(traceId)) return wrong("traceId", traceId, 16);
  if (!SPAN_ID.test(spanId)) return wrong("spanId", spanId, 8);
  return SPAN_ID.test(parentId) || NO_PARENT.test(parentId) ? undefined : wrong("parentSpanId", parentId, 8);
}

const hasSpend = (fields: SpanFields): boolean => SPEND.some((name) => toNumber(fields[name]) > 0);

function roleOf(span: Span, { fields }: Labels): SpanRole {
  if (fields.kind !== undefined) return fields.kind === "tool" || fields.kind === "step" ? fields.kind : "llm";
  for (const dialect of DIALECTS) {
    const role = dialect.roleOf?.(span);
    if (role) return role;
  }
  return hasSpend(fields) || fields.usage !== undefined ? "llm" : "plain";
}

/** An agent that reports spend stands for its calls, until one of them is seen below it. */
function readByRole(span: Span, role: SpanRole, labels: Labels, warn: Warn): SpanFields {
  if (role === "llm") return { kind: "llm", ...readCall(span, warn) };
  if (role === "tool") return { kind: "tool", ...readCost(span, warn) };
  const total = role === "agent" ? readCall(span, warn) : {};
  const isSpent = role === "agent" && (hasSpend(total) || hasSpend(labels.fields));
  return isSpent ? { ...total, kind: "llm", summed: true } : { kind: "step" };
}

export function timestampOf(nanoseconds: bigint): number | string | undefined {
  if (nanoseconds === 0n) return undefined;
  const at = Number(nanoseconds / 1_000_000n);
  return at < LEAST_EPOCH_MS ? new Date(at).toISOString() : at;
}

function readSpan(span: Span, shared: Labels): ReadSpan {
  const { traceId, spanId, parentId } = span;
  const labels = readLabels(span.attributes);
  const role = roleOf(span, labels);
  const toolName = role === "tool" ? firstOf(span.attributes, TOOL_NAMES) : undefined;
  const value: PlacedFields = {
    id: traceId + spanId,
    trace_id: traceId,
    parent_id: NO_PARENT.test(parentId) || parentId === spanId ? null : traceId + parentId,
    name: storableName(typeof toolName === "string" ? toolName : span.name),
    timestamp: timestampOf(span.start),
    duration_ms: durationOf(span),
  };
  Object.assign(value, shared.fields);
  const warnings = [...labels.warnings];
  const read = readByRole(span, role, labels, (warning) => warnings.push(warning));
  for (const name in read) value[name] = read[name] ?? value[name];

  const failure = readFailure(span);
  if (failure) {
    value.error = failure.evidence;
    value.http_status ??= failure.httpStatus;
    if (failure.isCancelled) value.status = "cancelled";
  }
  Object.assign(value, labels.fields);
  value.metadata = shared.metadata ? { ...shared.metadata, ...labels.metadata } : labels.metadata;
  labelAgentSpan(span, value);
  return { value, spanId, ownLabels: labelNames(labels), isPlain: role === "plain", failure, warnings };
}

/** Each span as the row that it claims to be. Which calls only wrap others is settled against the stored trace. */
export function readSpans(spans: SentSpan[]): (ReadSpan | { problem: string })[] {
  const resources = new Map<Attributes, Labels>();
  return spans.map((span) => {
    if ("problem" in span) return span;
    const problem = idProblem(span);
    if (problem) return { problem };
    let shared = resources.get(span.resource);
    if (!shared) resources.set(span.resource, (shared = readResourceLabels(span.resource)));
    return readSpan(span, shared);
  });
}
