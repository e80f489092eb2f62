// As code.claude.com/docs/en/monitoring-usage describes its events.
import { toNumber } from "@/lib/trace/values";
import { textAt } from "../dialect";
import { withoutWindow } from "../dialects/claude-code";
import { servingProvider } from "../read-provider";
import type { LogRecord } from "../span";
import { type Agent, type EventFields, httpStatusIn, isNamed, pick, toolResult } from "./agent";

const METADATA = {
  query_source: "query_source",
  effort: "effort",
  agent: "agent.name",
  skill: "skill.name",
  organization_id: "organization.id",
};

function requestOf(record: LogRecord): EventFields {
  const { attributes } = record;
  const model = withoutWindow(textAt(record, "model"));
  return {
    model,
    provider: /claude|^arn:aws/i.test(model) ? servingProvider("anthropic", undefined, model) : undefined,
    service_tier: attributes.get("speed") === "fast" ? "fast" : undefined,
    ...pick(attributes, { duration_ms: "duration_ms", provider_request_id: "request_id" }),
    metadata: pick(attributes, METADATA),
  };
}

/**
 * The event does not say how long a cache write is kept, which its own estimate of the cost takes into account.
 * For another maker's model behind a gateway, that estimate is at a Claude model's prices.
 */
function estimatedCost({ attributes }: LogRecord, { provider }: EventFields): number | undefined {
  const cost = toNumber(attributes.get("cost_usd")) || toNumber(attributes.get("cost_usd_micros")) / 1e6;
  return provider !== undefined && cost > 0 ? cost : undefined;
}

function readRequest(record: LogRecord): EventFields {
  const request = requestOf(record);
  const counts = pick(record.attributes, {
    uncached_input_tokens: "input_tokens",
    cached_input_tokens: "cache_read_tokens",
    cache_write_tokens: "cache_creation_tokens",
    output_tokens: "output_tokens",
    ttft_ms: "ttft_ms",
  });
  return { ...request, ...counts, cost_usd: estimatedCost(record, request) };
}

/** It is sent for a request's last attempt alone. `api_retries_exhausted` repeats it. */
const readError = (record: LogRecord): EventFields => ({
  ...requestOf(record),
  status: "failed",
  error: textAt(record, "error"),
  http_status: httpStatusIn(record.attributes, "status_code"),
  retry_count: Math.max(toNumber(record.attributes.get("attempt")) - 1, 0) || 0,
});

export const claudeCode: Agent = {
  sent: isNamed(/^claude-code/, /^com\.anthropic\.claude_code/),
  prefix: "claude_code.",
  events: {
    api_request: readRequest,
    api_error: readError,
    tool_result: ({ attributes }) => toolResult(attributes, "tool_name", { tool_call_id: "tool_use_id" }),
  },
  person: ["user.account_uuid", "user.account_id", "user.id"],
  session: ["session.id"],
  turn: ["prompt.id"],
};
