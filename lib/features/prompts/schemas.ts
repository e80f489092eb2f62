import { z } from "zod";
import { count, periodSchema } from "@/lib/base/reply-schemas";
import { filtersSchema, storableText } from "@/lib/query/filter-schema";
import { keptFiltersReplySchema } from "@/lib/query/kept-filters-schema";
import { UNITS } from "@/lib/query/metric";
import { instantSchema } from "@/lib/query/query-schema";

const name = storableText.min(1);

export const comparisonRequestSchema = z
  .strictObject({
    prompt_name: name,
    baseline: name.nullish().describe("A version. Default: the one before the candidate."),
    candidate: name.nullish().describe("A version. Default: the newest."),
    from: instantSchema,
    to: instantSchema,
    filters: filtersSchema.nullish().describe("Filters on prompt_name and prompt_version are ignored."),
  })
  .refine(({ baseline, candidate }) => baseline == null || baseline !== candidate, {
    path: ["candidate"],
    error: "is the same version as baseline. Name two different versions, or leave one out",
  });

export type ComparisonRequest = z.output<typeof comparisonRequestSchema>;

export const COMPARED_METRICS = [
  "queue_ms",
  "ttft_ms",
  "itl_ms",
  "duration_ms",
  "input_tokens",
  "output_tokens",
  "cache_hit_ratio",
  "failure_rate",
  "truncation_rate",
  "refusal_rate",
  "cost_per_request_usd",
] as const;
export type ComparedMetric = (typeof COMPARED_METRICS)[number];

const basisSchema = z
  .enum(["same_time", "different_times", "no_common_model", "missing_version"])
  .describe(
    "same_time: attempts to one model at the same times were compared. different_times: all attempts to each shared model. Otherwise nothing was.",
  );
export type Basis = z.infer<typeof basisSchema>;

const outcomeSchema = z
  .enum(["higher", "lower", "negligible", "no_clear_difference", "skewed", "too_few", "not_measured"])
  .describe(
    "higher, lower: the interval leaves out 0. negligible: so it does, but the difference is under smallest_effect. no_clear_difference: it holds 0. skewed: the candidate looks better, but lost clearly more attempts. too_few: under 30 attempts, or too few to show a large change. not_measured: a version does not report it, or their shares of unknown costs differ.",
  );
export type ComparisonOutcome = z.infer<typeof outcomeSchema>;

const versionSchema = z.object({ version: z.string(), calls: count });

const comparedVersionSchema = versionSchema.extend({
  compared_calls: count.describe("Those of its attempts that had a like among the other version's."),
  period: periodSchema.nullable().describe("When those ran."),
});
export type ComparedVersion = z.infer<typeof comparedVersionSchema>;

const modelWeightSchema = z.object({
  provider: z.string().nullable(),
  model: z.string().nullable(),
  weight: z.number().describe("Its share of both versions' figures."),
});
export type ModelWeight = z.infer<typeof modelWeightSchema>;

const figureSchema = z.object({ value: z.number().nullable(), calls: count });

const differenceSchema = z.object({ value: z.number(), low: z.number(), high: z.number() });

const metricComparisonSchema = z.object({
  metric: z.enum(COMPARED_METRICS),
  label: z.string(),
  unit: z.enum(UNITS),
  baseline: figureSchema,
  candidate: figureSchema,
  difference: differenceSchema.nullable().describe("The candidate less the baseline, in the metric's unit."),
  smallest_effect: z.number().nullable().describe("A smaller difference is negligible."),
  outcome: outcomeSchema,
  filters: keptFiltersReplySchema.describe("Narrows a version's attempts to those behind the figure."),
});
export type MetricComparison = z.infer<typeof metricComparisonSchema>;

export const comparisonSchema = z.object({
  prompt_name: z.string(),
  versions: z.array(versionSchema).describe("Those with attempts in the range, oldest first."),
  baseline: comparedVersionSchema.nullable(),
  candidate: comparedVersionSchema.nullable(),
  basis: basisSchema,
  models: z.array(modelWeightSchema),
  summary: z.string().describe("What happened, over all of both versions' attempts."),
  overall: z.array(metricComparisonSchema).describe("The figures behind summary. Empty if a version has no attempts."),
  like_for_like: z
    .string()
    .nullable()
    .describe("What is left of that between like attempts. Null if a version has no attempts."),
  notes: z.array(z.string()).describe("What was compared and what was left out, a sentence each."),
  metrics: z
    .array(metricComparisonSchema)
    .describe("The figures behind like_for_like. Empty if there is nothing to compare."),
});
export type PromptComparison = z.infer<typeof comparisonSchema>;
