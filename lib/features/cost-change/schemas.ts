import { z } from "zod";
import { count, periodSchema } from "@/lib/base/reply-schemas";
import { EFFECTS } from "./effects";

const name = z.string().nullable();
const cost = z.number().nullable().describe("In USD. Null when there are unpriced attempts and no priced one.");
const counts = z.object({ before: count, after: count });

const movementSchema = z.object({
  before: cost,
  after: cost,
  change: cost,
  effects: z.record(z.enum(EFFECTS), z.number()).describe("In USD. A contributor's are its parts of the whole's."),
});
export type Movement = z.infer<typeof movementSchema>;

const contributorSchema = z.discriminatedUnion("dimension", [
  movementSchema.extend({ dimension: z.literal("tenant"), tenant: name }),
  movementSchema.extend({ dimension: z.literal("prompt_version"), prompt_name: name, prompt_version: name }),
]);
export type Contributor = z.infer<typeof contributorSchema>;

export const costChangeSchema = movementSchema.extend({
  window: periodSchema,
  baseline: periodSchema,
  summary: z.string(),
  requests: counts,
  unpriced_requests: counts,
  contributors: z.array(contributorSchema),
  notes: z.array(z.string()),
});
export type CostChange = z.infer<typeof costChangeSchema>;
