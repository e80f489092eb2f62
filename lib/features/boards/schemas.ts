import { z } from "zod";
import { count, time } from "@/lib/base/reply-schemas";
import { keptDimensionSchema, keptFiltersReplySchema } from "@/lib/query/kept-filters-schema";
import { INTERVALS } from "@/lib/query/query";
import { metricSchema } from "@/lib/query/query-schema";

// Boards and views as they are stored and given back. What may be sent is looser, and is checked beside this file.

export const QUERY_KINDS = ["time_series", "table", "figure"] as const;
export const CHART_TYPES = ["line", "bar", "area"] as const;

const querySchema = z.object({
  metrics: z.array(metricSchema),
  group_by: z.array(keptDimensionSchema).optional(),
  filters: keptFiltersReplySchema.optional(),
  interval: z.enum([...INTERVALS, "auto", "hour_of_week"]).optional(),
  order_by: z.string().optional(),
  limit: count.optional(),
});
export type BoardQuery = z.infer<typeof querySchema>;

const frameSchema = z.object({
  id: z.string(),
  title: z.string(),
  width: count.describe("In columns, of 12."),
  height: count.describe("In rows."),
});

const queryPanelSchema = frameSchema.extend({
  kind: z.enum(QUERY_KINDS),
  query: querySchema.describe("A query less its range and time zone, which are the dashboard's."),
  chart: z.enum(CHART_TYPES).optional().describe("How a time series is drawn. Default: lines."),
  labels: z
    .partialRecord(z.union([metricSchema, keptDimensionSchema]), z.string())
    .optional()
    .describe("Shorter names for its metrics and groups."),
});
export type QueryPanel = z.infer<typeof queryPanelSchema>;

/** It holds nothing of the objective but its id, so a board's readers learn only what they may ask for themselves. */
const objectivePanelSchema = frameSchema.extend({ kind: z.literal("objective"), objective_id: z.string() });

const panelSchema = z.discriminatedUnion("kind", [queryPanelSchema, objectivePanelSchema]);
export type BoardPanel = z.infer<typeof panelSchema>;
export type PanelKind = BoardPanel["kind"];
export type PanelSize = Pick<BoardPanel, "width" | "height">;
type Unplaced<Panel> = Panel extends unknown ? Omit<Panel, "id" | keyof PanelSize> : never;
/** What a panel shows. */
export type PanelContent = Unplaced<BoardPanel>;
export type QueryContent = Unplaced<QueryPanel>;

/** All of a board that people write, and that an export holds. */
export const contentSchema = z.object({
  title: z.string(),
  description: z.string(),
  defaults: z
    .object({
      from: z.string(),
      to: z.string(),
      timezone: z.string().nullable().describe("Null follows the reader's browser."),
      filters: keptFiltersReplySchema,
      compare: z.boolean(),
      refresh: z.number().describe("Seconds between refreshes; 0 is off."),
    })
    .describe("The view that it opens with, where its URL says nothing."),
  panels: z.array(panelSchema),
});
export type BoardContent = z.infer<typeof contentSchema>;
export type BoardDefaults = BoardContent["defaults"];

const storedSchema = z.object({
  id: z.string(),
  tenant: z.string().nullable().describe("The one tenant that it is filtered to, and so can be shared with."),
  shared: z.boolean().describe("Whether that tenant's confined callers see it."),
  revision: count,
});
export type Sharing = Pick<z.infer<typeof storedSchema>, "tenant" | "shared">;

export const boardSchema = storedSchema.extend({
  ...contentSchema.shape,
  built_in: z.boolean().describe("It comes with Tokenscope, has no dates, and can only be copied."),
  created_at: time.nullable(),
  updated_at: time.nullable(),
});
export type Board = z.infer<typeof boardSchema>;

export const summarySchema = boardSchema.omit({ panels: true });
export type BoardSummary = z.infer<typeof summarySchema>;

export const viewSchema = storedSchema.extend({
  title: z.string(),
  url: z.string().describe("A page's path and query."),
  created_at: time,
  updated_at: time,
});
export type SavedView = z.infer<typeof viewSchema>;

export const contentOf = ({ title, description, defaults, panels }: BoardContent): BoardContent => ({
  title,
  description,
  defaults,
  panels,
});

const naturally = new Intl.Collator("en", { numeric: true }).compare;

/** Sorted here, because the two databases collate differently. */
export const byTitle = (a: { title: string }, b: { title: string }): number => naturally(a.title, b.title);
