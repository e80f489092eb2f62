import { z } from "zod";
import { count, time } from "@/lib/base/reply-schemas";
import { PROBLEM_KINDS } from "@/lib/ingest/health/types";
import { INGEST_SOURCES } from "@/lib/ingest/ingest-options";
import { keptFiltersReplySchema } from "@/lib/query/kept-filters-schema";
import { MAX_TEXT_LENGTH, storable } from "@/lib/trace/text";

const COVERAGE_WINDOWS = ["1h", "24h", "7d", "30d"] as const;
export type CoverageWindow = (typeof COVERAGE_WINDOWS)[number];

export const healthParamsSchema = z.strictObject({
  window: z.enum(COVERAGE_WINDOWS).default("7d").describe("How far back coverage reaches from the newest row."),
  service: z
    .string()
    .max(2 * MAX_TEXT_LENGTH)
    .overwrite(storable)
    .optional()
    .describe("One service in place of all."),
});

const problemSchema = z.object({
  service: z.string().nullable(),
  source: z.enum(INGEST_SOURCES).nullable(),
  kind: z.enum(PROBLEM_KINDS).describe("A refusal is of a whole request; the others are of rows."),
  field: z.string().nullable(),
  message: z.string().describe("One example, less any text of the sender's that could be a prompt."),
  count,
  first_at: time,
  last_at: time,
});
export type ListedProblem = z.infer<typeof problemSchema>;

const gapSchema = z.object({
  field: z.string(),
  missing: count.describe("Attempts without the field, of the `expected` ones that should have it."),
  expected: count,
  sampled: z.boolean().describe("Whether those two were counted among the newest attempts alone."),
  consequence: z.string(),
  fix: z.string(),
  filters: keptFiltersReplySchema.nullable().describe("Lists attempts without the field, where a filter can."),
});
export type Gap = z.infer<typeof gapSchema>;

const serviceCoverageSchema = z.object({ service: z.string().nullable(), requests: count, gaps: z.array(gapSchema) });
export type ServiceCoverage = z.infer<typeof serviceCoverageSchema>;

const coverageSchema = z.object({
  from: time,
  to: time,
  sample_rows: count,
  services: z.array(serviceCoverageSchema),
  note: z.string().nullable().describe("Why services are missing from the list, if any are."),
});
export type Coverage = z.infer<typeof coverageSchema>;

export const ingestHealthSchema = z.object({ problems: z.array(problemSchema), coverage: coverageSchema });
export type IngestHealth = z.infer<typeof ingestHealthSchema>;
