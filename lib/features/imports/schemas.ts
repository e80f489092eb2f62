// This reaches server code, so the pages, the command line and file/ import only its types.
import { z } from "zod";
import { count, time } from "@/lib/base/reply-schemas";
import { actorSchema } from "@/lib/features/audit";
import { ingestReplySchema } from "@/lib/ingest/reply-schema";
import { fileFormatSchema } from "@/lib/ingest/sources/file-options";
import { storable } from "@/lib/trace/text";
import { lineSchema, textSchema } from "@/lib/trace/text-schemas";

const MAX_NAMES = 2000;
const name = textSchema(1024).overwrite(storable);
const hash = z.string().regex(/^[\da-f]{64}$/, "expected a SHA-256 in hex");

const optionsSchema = fileFormatSchema.extend({
  renames: z
    .array(z.tuple([name, name]))
    .max(MAX_NAMES)
    .optional()
    .describe("Pairs of a column and its field."),
  ignored: z.array(name).max(MAX_NAMES).optional(),
  timezone: name.optional(),
  defaults: z.record(name, name).optional().describe("Dimensions for rows that have none."),
  replace: z.boolean().optional().describe("Take over the attempts that an earlier import stored."),
});

export const importedFileSchema = z.object({
  file_name: lineSchema(1024),
  format: z.enum(["csv", "json"]),
  content_hash: hash.describe("Of the file's bytes, decompressed."),
  first_row_hash: hash.describe("Files that start with the same row are versions of one."),
  options: optionsSchema,
});

export const importBatchSchema = z.object({
  rows: z.array(
    z.object({
      key: z
        .string()
        .regex(/^[\w-]{1,64}$/)
        .describe("Of the row's line."),
      row: z.unknown().describe("As POST /api/v1/traces takes it. A bad one is rejected alone."),
    }),
  ),
});

export const previewBatchSchema = importBatchSchema.extend({ file: importedFileSchema });

export const importListQuerySchema = z.object({
  before: z.string().max(64).optional().describe("The id of an import: lists those that started earlier."),
});

const callTotalsSchema = z.object({
  calls: count,
  cost_usd: z.number().nullable().describe("Null if no attempt has a cost."),
  unpriced: count,
  unmetered: count,
});

export const importSchema = z
  .object({
    id: z.string(),
    file_name: z.string(),
    options: optionsSchema,
    actor: actorSchema,
    started_at: time,
    state: z.enum(["unfinished", "finished", "replaced", "undoing", "undone"]),
    ...callTotalsSchema.shape,
    first_call_at: time.nullable(),
    last_call_at: time.nullable(),
    may_undo: z.boolean(),
  })
  .describe("The totals and the range are of the rows that it holds at present.");

export const importListSchema = z.object({ imports: z.array(importSchema), has_more: z.boolean() });

export const batchReplySchema = ingestReplySchema.extend({
  added: callTotalsSchema.describe("What the batch stores."),
  replaced: callTotalsSchema.describe("The attempts of earlier imports that make way for it."),
});

export type ImportOptions = z.infer<typeof optionsSchema>;
export type ImportedFile = z.infer<typeof importedFileSchema>;
export type ImportBatch = z.infer<typeof importBatchSchema>;
export type CallTotals = z.infer<typeof callTotalsSchema>;
export type Import = z.infer<typeof importSchema>;
export type ImportList = z.infer<typeof importListSchema>;
export type BatchReply = z.infer<typeof batchReplySchema>;
export type BatchEffect = Pick<BatchReply, "added" | "replaced">;
