import { errorText } from "@/lib/trace/error-body";
import { REMOVED } from "@/lib/trace/mask";
import type { Json } from "@/lib/trace/row";

/** The names that providers and runtimes give to kinds of error. */
const CODE = new RegExp(
  `\\b(?:${[
    '(?<=^|^{"type":")[A-Z][A-Za-z]{1,30}(?:Error|Exception)',
    "(?:api|authentication|billing|invalid_request|not_found|overloaded|permission|rate_limit|server|timeout)_error",
    "request_too_large|(?:context_length|rate_limit)_exceeded|insufficient_quota|usage_(?:limit_reached|not_included)",
    "invalid_(?:api_key|prompt)|model_not_found|server_is_overloaded|slow_down",
    "RESOURCE_EXHAUSTED|INVALID_ARGUMENT|FAILED_PRECONDITION|PERMISSION_DENIED|DEADLINE_EXCEEDED|UNAUTHENTICATED",
    "UNAVAILABLE|NOT_FOUND|E(?:CONN(?:RESET|REFUSED|ABORTED)|TIMEDOUT|NOTFOUND|PIPE|NOENT|ACCES|PERM|ISDIR)",
  ].join("|")})\\b`,
  "g",
);
const MOST_CODES = 3;

/** What is stored of an event's error. Its sentences can repeat a prompt, a file or a command with nothing to mark them. */
export function errorCodes(error: Json): string {
  return [...new Set(errorText(error).match(CODE))].slice(0, MOST_CODES).join(" ") || REMOVED;
}
