import { endpoint } from "@/lib/base/endpoint";
import { AppError } from "@/lib/base/errors";
import { resolveRange } from "@/lib/base/time-range";
import { EXPORT_WRITERS } from "@/lib/ingest/sources/export-formats";
import { withDefaultKind } from "@/lib/query/aggregation";
import { decodeCursor, encodeCursor } from "@/lib/query/cursor";
import { isStorable } from "@/lib/query/filter-schema";
import { horizonText, NO_HORIZON } from "@/lib/query/horizon";
import { listParamsSchema, sampleParamsSchema } from "@/lib/query/list-schema";
import { confinementOf, rows } from "@/lib/rows";
import { presentRow } from "@/lib/trace/present";
import { exportTraces } from "./export-traces";
import { findRows } from "./find-rows";
import { sampleSchema, tracePageSchema, traceRowsSchema } from "./schemas";

const EXPORT_PAGE_ROWS = 2000;

export const listTraces = endpoint({
  route: "GET /api/v1/traces",
  access: "read",
  summary: "List rows, a page at a time, or export every match as CSV or NDJSON.",
  query: listParamsSchema,
  reply: tracePageSchema,
  produces: Object.values(EXPORT_WRITERS).map(({ contentType }) => contentType),
  async handle({ caller, query: { filters = [], sort, limit, cursor, format, ...times }, request }) {
    const confinement = confinementOf(caller);
    const matches = { range: resolveRange(times, Date.now()), conditions: filters, sort };
    if (format !== "json") {
      const file = await exportTraces(confinement, { ...matches, limit: EXPORT_PAGE_ROWS }, format);
      if (cursor || request.url.searchParams.get("limit"))
        file.headers.set("tokenscope-warning", "An export holds every match: limit and cursor were ignored.");
      return file;
    }
    const after = cursor ? decodeCursor(cursor, sort) : undefined;
    const page = await rows.list(confinement, { ...matches, after, limit });
    return { rows: page.rows.map(presentRow), next_cursor: page.next && encodeCursor(page.next, sort) };
  },
});

export const findTraces = endpoint({
  route: "GET /api/v1/traces/{id}",
  access: "read",
  summary: "Find rows by request, provider request or trace id.",
  reply: traceRowsSchema,
  async handle({ caller, path: { id } }) {
    const confinement = confinementOf(caller);
    const found = isStorable(id) && (await findRows(confinement, id));
    if (found) return found;
    const { horizon } = await rows.extent(confinement);
    const expiry = horizon === NO_HORIZON ? "" : ` Retention keeps nothing before ${horizonText(horizon)}.`;
    throw new AppError(
      404,
      "not_found",
      `No row has this request, provider request or trace id. Ids match exactly, letter case too.${expiry}`,
    );
  },
});

export const sampleTraces = endpoint({
  route: "GET /api/v1/sample",
  access: "read",
  summary: "Sample attempts at model calls, spread as the traffic is.",
  query: sampleParamsSchema,
  reply: sampleSchema,
  async handle({ caller, query: { filters = [], limit, ...times } }) {
    const sampling = { range: resolveRange(times, Date.now()), conditions: withDefaultKind(filters), size: limit };
    return { rows: (await rows.sample(confinementOf(caller), sampling)).map(presentRow) };
  },
});
