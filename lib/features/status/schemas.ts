import { z } from "zod";
import { clickHouseStatusSchema, count, time } from "@/lib/base/reply-schemas";

export const instanceStatusSchema = z.object({
  first_row_at: time.nullable().describe("The time of the oldest stored row; null while there is none."),
  last_row_at: time.nullable().describe("The time of the newest."),
  has_demo: z.boolean(),
  local_mode: z.boolean(),
  disk_full: z
    .literal(true)
    .optional()
    .describe("The database has just refused this replica a write for lack of room."),
});
export type InstanceStatus = z.infer<typeof instanceStatusSchema>;

export const rollupStatusSchema = z.object({
  pending_rows: count.describe("At most this many rows have yet to reach the rollups. Every read counts them."),
  rebuilding_before: time.nullable().describe("During a rebuild, the time before which queries read raw rows."),
  clickhouse: clickHouseStatusSchema.optional().describe("Only while the rows are in ClickHouse."),
});
export type RollupStatus = z.infer<typeof rollupStatusSchema>;
