import { findRequestId } from "@/lib/trace/headers";
import type { Counts } from "@/lib/trace/usage/counts";
import { readUsage } from "@/lib/trace/usage/read-usage";
import type { Row } from "../api";
import { fields, known, parseJson } from "../json";
import { ignore } from "../problems";
import { describeThrown, keptHeaders, redactError } from "../redact";
import type { BodyReader, ResponseHead } from "../reply/body-reader";
import { type Arrival, isTimed } from "../reply/pace";
import { billedItems } from "./billed-items";
import type { ModelRequest } from "./model-request";
import type { Ending } from "./relay";

export interface Ended {
  request: ModelRequest;
  response?: ResponseHead;
  body?: BodyReader;
  sentAt: number;
  ending: Ending;
  arrival: Arrival;
  abort?: { reason: unknown };
}

export const ERROR_LEFT_OUT = "The error was left out, because it may quote a request that could not be read.";
const TIMED_OUT = { name: "TimeoutError", message: "The client stopped waiting." };

/** A failure gets its evidence and no status: Tokenscope tells a limit, a timeout and a partial reply from that. */
function outcome({ request, response, body, sentAt, ending, arrival, abort }: Ended, context: Row): Row {
  const reply = body?.reply;
  if (response?.ok === false) {
    const isErrorStatus = response.status >= 400 && response.status <= 599;
    return { error: reply?.error, error_type: isErrorStatus ? undefined : "other" };
  }
  if (reply?.error !== undefined) return { error: reply.error };
  if (reply?.isOver || (reply?.isFinished && (abort || ending.by !== "failure"))) return { status: "ok" };
  if (abort || ending.by === "caller") {
    const reason = abort ? abort.reason : fields(ending).reason;
    const isTimeout = request.timeout.explains(reason, arrival.at - sentAt, response !== undefined, context.timeout_ms);
    return isTimeout ? { error: TIMED_OUT } : { status: "cancelled" };
  }
  if (ending.by === "failure") {
    return fields(ending.error).name === "AbortError"
      ? { status: "cancelled" }
      : { error: describeThrown(ending.error) };
  }
  if (!body) return { status: "ok" };
  if (body.isStream) return { error: "The stream ended before its final event.", error_type: "network" };
  return { error: "The reply is not complete JSON.", error_type: "other" };
}

/** Only a request that is JSON can be taken out of the provider's error. A limit's error quotes none. */
function cleaned(error: unknown, { request, response, body }: Ended): unknown {
  const mayQuote = body?.reply.error !== undefined && response?.status !== 429;
  const isUnreadable = mayQuote && request.body !== "" && parseJson(request.body) === undefined;
  return isUnreadable ? ERROR_LEFT_OUT : redactError(error, request.privateParts());
}

function countsOf(usage: object | undefined): Counts | undefined {
  try {
    return usage && readUsage(usage, ignore).counts;
  } catch {
    // A count that Tokenscope would reject must not cost the row its timings.
    return undefined;
  }
}

function fromHeaders(headers: Headers): Row {
  const number = (name: string): number | undefined => {
    const value = headers.get(name) ?? "";
    return /^\d{1,9}(?:\.\d+)?$/.test(value) ? Number(value) : undefined;
  };
  const [inputTokens, outputTokens] = ["input", "output"].map((side) => number(`x-amzn-bedrock-${side}-token-count`));
  const fireworksSeconds = number("fireworks-prefill-queue-duration");
  const kept = keptHeaders(headers);
  return {
    provider: headers.has("openai-version") ? "openai" : headers.has("x-groq-region") ? "groq" : undefined,
    service_tier: headers.get("x-amzn-bedrock-service-tier") ?? headers.get("x-gemini-service-tier") ?? undefined,
    queue_ms: number("x-queue-time") ?? (fireworksSeconds && fireworksSeconds * 1000),
    usage: inputTokens === undefined ? undefined : { inputTokens, outputTokens },
    provider_request_id: findRequestId(kept ?? null, "") ?? undefined,
    headers: kept,
  };
}

function fromBody(
  { reply, isStream }: BodyReader,
  { request, response, sentAt, arrival }: Ended,
  status: Row["status"],
): Row {
  const counts = countsOf(reply.usage);
  const isBroken = status !== "ok";
  const isCountFinal = !isBroken || !isStream || reply.isUsageFinal;
  return {
    ...reply.facts,
    billed_items: response?.ok ? billedItems(request, reply) : undefined,
    [isCountFinal ? "usage" : "running_usage"]: counts && reply.usage,
    ...(isStream && reply.pace.figures(sentAt, isCountFinal ? counts : undefined, isBroken ? arrival : undefined)),
  };
}

/** Everything that is known of an attempt but its identity. The caller's own fields outrank what was inferred. */
export function attemptRow(ended: Ended, context: Row): Row {
  const { request, response, body, sentAt, ending, arrival } = ended;
  const { provider, region, inferenceGeo } = request.endpoint;
  const { status, error, error_type } = outcome(ended, context);
  const headers = response ? fromHeaders(response.headers) : {};
  const reply = body ? fromBody(body, ended, status) : {};
  const timeoutMs = context.timeout_ms ?? (request.timeout.statedMs || undefined);
  // A failure that outlasted a rounded timeout would be taken for that timeout.
  const isMisleading = !status && error !== TIMED_OUT && arrival.at - sentAt >= (timeoutMs ?? Infinity);
  // Given no time between tokens, Tokenscope would derive one from a duration that a slow caller drew out.
  const isDrawnOut = ending.by === "provider" && !isTimed(arrival, sentAt) && reply.itl_ms === undefined;
  return {
    ...known(headers),
    ...known({ provider, region, inference_geo: inferenceGeo }),
    ...context,
    ...known(request.asked()),
    ...known(reply),
    ...(body?.hasBytes && response?.ok && { streaming: body.isStream }),
    provider_request_id: headers.provider_request_id ?? reply.provider_request_id,
    http_status: response && response.status <= 599 ? response.status : undefined,
    duration_ms: isDrawnOut ? undefined : arrival.at - sentAt,
    timeout_ms: isMisleading ? undefined : timeoutMs,
    status,
    error_type,
    error: error === undefined ? undefined : cleaned(error, ended),
  };
}
