import { GEN_AI_EVENT } from "@/lib/trace/reports";
import type { Warn } from "@/lib/trace/warnings";
import { hasAny } from "../dialect";
import { RESPONSE } from "../dialects/gen-ai";
import { readCall } from "../read-call";
import { readFailure } from "../read-failure";
import type { LogRecord, Span } from "../span";
import type { EventFields } from "./agent";

/** The conventions' other events hold only content or evaluations. */
export const OPERATION_DETAILS = "gen_ai.client.inference.operation.details";
const OUTCOME = [...RESPONSE, "gen_ai.response.id", "gen_ai.response.finish_reasons", "error.type"];

/** The event has the attributes of a call's span, and is read as one with no times. */
export function readOperation(record: LogRecord, warn: Warn): EventFields | undefined {
  if (!hasAny(record, OUTCOME)) return undefined;
  // prettier-ignore
  const span: Span = {
    ...record, parentId: "", name: OPERATION_DETAILS, start: 0n, end: 0n,
    events: [], droppedEvents: 0, hasErrorStatus: false, statusMessage: "",
  };
  const call = readCall(span, warn);
  const failure = readFailure(span);
  return {
    ...call,
    error: failure?.evidence,
    http_status: call.http_status ?? failure?.httpStatus,
    status: failure?.isCancelled ? "cancelled" : call.status,
    metadata: { source: GEN_AI_EVENT },
  };
}
