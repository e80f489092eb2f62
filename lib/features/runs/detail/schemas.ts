import { z } from "zod";
import { count } from "@/lib/base/reply-schemas";
import { apiRowSchema } from "@/lib/trace/row-schemas";
import { runSchema, toolsSchema } from "../schemas";

export const runParamsSchema = z.object({
  lookup: z.string().optional().describe("For an id that a path cannot hold, such as `..`. The path then ends in `-`."),
});

const identitySchema = apiRowSchema.pick({ id: true, retry_count: true });

const findingSchema = z.object({
  kind: z.enum(["context_grew", "cache_broke", "tool_looped"]),
  sentence: z.string(),
  evidence: z.array(z.string()).describe("More sentences, with the figures behind it."),
  row: identitySchema.describe("Where to start looking."),
});
export type RunFinding = z.infer<typeof findingSchema>;

const turnSchema = identitySchema.extend({
  turn: count.describe("Counts from 1, in the order in which the calls began."),
  ...apiRowSchema.pick({ model: true, input_tokens: true, cached_input_tokens: true }).shape,
  cached_share: z.number().nullable().describe("Null if either count is unknown."),
});
export type RunTurn = z.infer<typeof turnSchema>;

// prettier-ignore
const outlineSchema = apiRowSchema.pick({
  id: true, retry_count: true, parent_id: true, timestamp: true, kind: true, name: true, model: true, status: true,
  duration_ms: true,
});

export const runDetailSchema = runSchema.extend({
  findings: z.array(findingSchema).describe("At most three of each kind, the largest first."),
  by_turn: z
    .array(turnSchema)
    .describe("Every turn. Of over 200, the one with the most input in each of up to 200 equal stretches."),
  ...toolsSchema.shape,
  rows: z.array(outlineSchema).describe("Its oldest 10,000 rows, in outline. The other fields cover all of them."),
  row_count: count,
});
export type RunDetail = z.infer<typeof runDetailSchema>;
