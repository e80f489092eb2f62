import { totalCost, USAGE_FIELDS, USAGE_ITEMS, type UsageReaders } from "../../langfuse-usage";
import { type Dialect, jsonAt, roleByWord, type SpanReader, textAt } from "../dialect";

const TYPE = "langfuse.observation.type";

const usage = jsonAt("langfuse.observation.usage_details");
const costs = jsonAt("langfuse.observation.cost_details");

const fromUsage = (readers: UsageReaders): Record<string, SpanReader[]> =>
  Object.fromEntries(Object.entries(readers).map(([name, read]) => [name, [(span) => read(usage(span))]]));

/** The time is JSON, so it comes in quotes. */
const firstToken: SpanReader = (span) => {
  const at = Date.parse(textAt(span, "langfuse.observation.completion_start_time").replaceAll('"', ""));
  return at >= Number(span.start / 1_000_000n) && at <= Number(span.end / 1_000_000n)
    ? at - Number(span.start / 1_000_000n)
    : undefined;
};

export const langfuse: Dialect = {
  roleOf: roleByWord(TYPE, { generation: "llm", embedding: "llm", tool: "tool", agent: "agent" }),
  isEmbedding: (span) => textAt(span, TYPE) === "embedding",
  call: {
    model: ["langfuse.observation.model.name"],
    ...fromUsage(USAGE_FIELDS),
    ttft_ms: [firstToken],
    status: [(span) => (textAt(span, "langfuse.observation.level") === "ERROR" ? "failed" : undefined)],
    cost_usd: [(span) => totalCost(costs(span))],
  },
  items: fromUsage(USAGE_ITEMS),
  place: {
    user_id: ["langfuse.user.id"],
    session_id: ["langfuse.session.id"],
    environment: ["langfuse.environment"],
    release: ["langfuse.release"],
    prompt_name: ["langfuse.observation.prompt.name"],
    prompt_version: ["langfuse.observation.prompt.version"],
  },
  labelPrefixes: ["langfuse.trace.metadata.", "langfuse.observation.metadata."],
};
