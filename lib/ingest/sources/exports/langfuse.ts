import { Rejection } from "@/lib/trace/rejection";
import type { Kind } from "@/lib/trace/row";
import { parseIfJson, toNumber } from "@/lib/trace/values";
import type { Warn } from "@/lib/trace/warnings";
import { jsonOrText } from "../csv/read-cell";
import { totalCost, USAGE_FIELDS, USAGE_ITEMS, type UsageReaders } from "../langfuse-usage";
import { storableName } from "../otlp/free-text";
import { httpStatusOf } from "../otlp/read-failure";
import { outputCap } from "../output-cap";
import { removeEchoes } from "../remove-echoes";
import type { CallFormat, ExportRecord, RefusedFormat } from "./format";
import {
  fractionOf,
  hasValues,
  joinRow,
  labelsIn,
  type Lookup,
  lookupIn,
  objectIn,
  type Row,
  startOf,
  textOf,
  timeOf,
  wholeOf,
} from "./values";
import { createWrapperFinder } from "./wrappers";

/** Any other type, such as SPAN or AGENT, is a step: what it may total is on the generations below it. */
const KINDS = new Map<unknown, Kind>([
  ["GENERATION", "llm"],
  ["EMBEDDING", "llm"],
  ["TOOL", "tool"],
]);
const OTHER_TYPES = /^(?:SPAN|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;
const HAS_SECONDS = /\d:\d\d:\d\d|^[\d.,]+$/;

/** Some releases write a CSV cell as JSON, so that a time or a text comes in quotes of its own. */
function lookupUnquoted(record: ExportRecord): Lookup {
  const unquoted = (value: unknown): unknown =>
    typeof value === "string" && value[0] === '"' ? jsonOrText(value) : value;
  return lookupIn(Object.fromEntries(Object.entries(record).map(([key, value]) => [key, unquoted(value)])));
}

/** ClickHouse writes a 64-bit count in quotes. */
const detailsIn = (value: unknown): ExportRecord =>
  Object.fromEntries(
    Object.entries(objectIn(value)).map(([key, amount]) => [
      key,
      Number.isNaN(toNumber(amount)) ? amount : toNumber(amount),
    ]),
  );

function usageOf(get: Lookup): ExportRecord {
  const details = detailsIn(get("usageDetails"));
  if (Object.keys(details).length > 0) return details;
  const { input, output, unit = get("unit") } = objectIn(get("usage"));
  if ((unit ?? "TOKENS") !== "TOKENS") return {};
  return {
    input: wholeOf(input ?? get("inputUsage", "promptTokens"), "input_tokens"),
    output: wholeOf(output ?? get("outputUsage", "completionTokens"), "output_tokens"),
  };
}

function readTokens(get: Lookup): Row {
  const usage = usageOf(get);
  // Langfuse writes zeros where nothing was counted.
  if (!Object.values(usage).some(Boolean)) return {};
  const read = (readers: UsageReaders): [string, unknown][] =>
    Object.entries(readers).flatMap(([name, reader]) => (reader(usage) === undefined ? [] : [[name, reader(usage)]]));
  const items = read(USAGE_ITEMS);
  return {
    ...(get("type") === "EMBEDDING" && { output_tokens: 0 }),
    ...Object.fromEntries(read(USAGE_FIELDS)),
    billed_items: items.length > 0 ? Object.fromEntries(items) : undefined,
  };
}

/** A cost of 0 means that Langfuse had no price. */
const costOf = (get: Lookup): number | undefined =>
  fractionOf(totalCost(detailsIn(get("costDetails"))) ?? get("totalCost", "calculatedTotalCost"), "cost_usd") ||
  undefined;

/** From the times where it can be, since `latency` is in seconds in some releases and in milliseconds in others. */
function readTiming(get: Lookup, start: number): { duration_ms?: number; ttft_ms?: number } {
  // A spreadsheet may have cut the times to minutes.
  const isExact = HAS_SECONDS.test(String(get("startTime")));
  const until = (name: string): number | undefined => {
    const elapsed = isExact ? (timeOf(get(name)) ?? NaN) - start : NaN;
    return elapsed >= 0 ? elapsed : undefined;
  };
  const duration = until("endTime");
  const scale = duration && toNumber(get("latency")) === duration ? 1 : 1000;
  const stated = (name: string, field: string): number | undefined => {
    const amount = wholeOf(get(`${name}Ms`), field) ?? (fractionOf(get(name), field) ?? NaN) * scale;
    return amount > 0 ? Math.round(amount * 1000) / 1000 : undefined;
  };
  return {
    duration_ms: duration ?? stated("latency", "duration_ms"),
    ttft_ms: until("completionStartTime") ?? stated("timeToFirstToken", "ttft_ms"),
  };
}

function readFailure(get: Lookup): Row {
  const message = textOf(get("statusMessage"));
  if (!message) return { status: "failed" };
  const output = get("output");
  // Some integrations copy the error to the output.
  const content = [get("input"), String(output).includes(message) ? null : output].map(parseIfJson);
  return { error: removeEchoes(message, content), http_status: httpStatusOf(message.split(":", 1)[0]!, message) };
}

function readCall(get: Lookup, ttft: number | undefined, failed: boolean): Row {
  const parameters = lookupIn(objectIn(get("modelParameters")));
  return {
    // The counts of a call that failed before any output are Langfuse's own guess, and nobody was billed for them.
    ...(!(failed && ttft === undefined) && { ...readTokens(get), cost_usd: costOf(get) }),
    model: textOf(get("providedModelName", "model")),
    max_output_tokens: outputCap(parameters("max_completion_tokens", "max_output_tokens", "max_tokens")),
    streaming: ttft === undefined ? undefined : true,
    ttft_ms: ttft,
    ...(!failed && { status: "ok" }),
  };
}

/** An observation's id need only be unique in its trace. */
function keyOf(get: Lookup, name: string): string | undefined {
  const id = textOf(get(name));
  return id && `${textOf(get("traceId"))} ${id}`;
}

function readObservation(record: ExportRecord, warn: Warn, wrappers?: ReadonlySet<string>): Row | null {
  const get = lookupUnquoted(record);
  if (get("type") === "EVENT") return null;
  const kind = wrappers?.has(keyOf(get, "id") ?? "") ? "step" : (KINDS.get(get("type")) ?? "step");
  const timestamp = startOf(get("startTime"), "startTime");
  const { duration_ms, ttft_ms } = readTiming(get, timestamp);
  const failed = get("level") === "ERROR";
  const [name, environment] = [textOf(get("name")), textOf(get("environment"))];
  return joinRow(
    warn,
    labelsIn(objectIn(get("metadata"))),
    kind === "llm" ? readCall(get, ttft_ms, failed) : { cost_usd: kind === "tool" ? costOf(get) : undefined },
    failed ? readFailure(get) : {},
    {
      id: get("id"),
      trace_id: get("traceId"),
      parent_id: get("parentObservationId"),
      kind,
      name: name && storableName(name),
      timestamp,
      duration_ms,
      user_id: get("userId"),
      session_id: get("sessionId"),
      environment: environment === "default" ? undefined : environment,
      release: get("release"),
      prompt_name: get("promptName"),
      prompt_version: textOf(get("promptVersion")),
    },
  );
}

function hasCounts(get: Lookup): boolean {
  try {
    return Object.values(usageOf(get)).some(Boolean);
  } catch (error) {
    // The record is rejected when it is read.
    if (error instanceof Rejection) return false;
    throw error;
  }
}

/** Two integrations often report one call, one generation inside the other. As with spans, the innermost counts. */
const createSurvey: CallFormat["createSurvey"] = () => {
  const { add, wrappers } = createWrapperFinder();
  return {
    add(record) {
      const get = lookupUnquoted(record);
      const [id, kind = "step"] = [keyOf(get, "id"), KINDS.get(get("type"))];
      const isCounted = get("type") === "GENERATION" && hasCounts(get);
      if (id) add(id, keyOf(get, "parentObservationId"), kind, isCounted);
    },
    createReader: (warn) => (record) => readObservation(record, warn, wrappers),
  };
};

function recognises(record: ExportRecord): boolean {
  if (!hasValues(record, "id", "traceId", "startTime")) return false;
  const get = lookupUnquoted(record);
  const type = textOf(get("type")) ?? "";
  return type === "GENERATION" || (OTHER_TYPES.test(type) && get("level", "projectId") !== undefined);
}

export const langfuse: CallFormat = {
  name: "Langfuse's observations",
  envelopes: ["data"],
  recognises,
  createReader: (warn) => (record) => readObservation(record, warn),
  createSurvey,
};

export const langfuseTraces: RefusedFormat = {
  name: "Langfuse's traces or scores",
  envelopes: ["data"],
  recognises: (record) =>
    hasValues(record, "id", "timestamp", "bookmarked", "public") ||
    hasValues(record, "id", "timestamp", "name", "source", "dataType", ["traceId", "sessionId"]),
  refusal: "They do not hold the model calls. Export Langfuse's observations instead.",
};
