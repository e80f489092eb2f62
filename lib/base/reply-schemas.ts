import { z } from "zod";

export const time = z.iso.datetime();
export const count = z.int();

/** `[from, to)`. */
export const periodSchema = z.object({ from: time, to: time });
export type Period = z.infer<typeof periodSchema>;

export const deletedSchema = z.object({ deleted: z.literal(true) });

const fieldFaultSchema = z.object({
  path: z.string().describe("Such as condition.amount_usd. Empty for the request as a whole."),
  message: z.string(),
});
export type FieldFault = z.infer<typeof fieldFaultSchema>;

export const errorReplySchema = z.object({
  error: z.object({
    code: z.string(),
    message: z.string(),
    fields: z.array(fieldFaultSchema).optional().describe("Each fault, worded to stand beside its field in a form."),
    current: z.looseObject({}).optional().describe("Of a stale revision: the thing as it now is."),
  }),
});

const progressSchema = z.object({
  step: count.describe("Counts from 1: an answer may take several reads."),
  done: z.number().describe("The share of this step that is done, from 0 to 1."),
});
export type Progress = z.infer<typeof progressSchema>;

export const progressLineSchema = z.union([
  z.object({
    progress: progressSchema,
    partial: z.unknown().optional().describe("The reply as far as it is known."),
  }),
  z.object({ status: count, result: z.unknown().describe("The reply. This line is the last.") }),
  errorReplySchema.extend({
    status: count.describe("The status of the failure. This line is the last."),
    retry_after: count.optional().describe("In seconds, as the header Retry-After."),
  }),
]);
export type ProgressLine = z.infer<typeof progressLineSchema>;

export const clickHouseStatusSchema = z.object({
  answers: z.boolean().describe("It has just answered a ping from this replica."),
  backlog_rows: count.describe("Rows that wait in Postgres for it. A change counts as two."),
  backlog_limit: count.describe("From this many on, senders get 503."),
  backlog_age_seconds: z.number().nullable().describe("How long the oldest has waited; null if none does."),
  days_amiss: count.describe("UTC days of which it holds more or less than it was given."),
});
export type ClickHouseStatus = z.infer<typeof clickHouseStatusSchema>;
