import { z } from "zod";
import { endpoint } from "@/lib/base/endpoint";
import { groupBy } from "@/lib/base/group-by";
import { resolveRange } from "@/lib/base/time-range";
import { inReadTurn } from "@/lib/db/read-turns";
import { cursorOf, readCursor } from "@/lib/query/cursor";
import { storableText } from "@/lib/query/filter-schema";
import { type Confinement, confinementOf, type RankedRun, rows } from "@/lib/rows";
import { type Run, runListParamsSchema, runPageSchema } from "./schemas";
import { RUN_COLUMNS, summariseRun } from "./summarise";

const ROWS_AT_ONCE = 5000;

const positionSchema = z.tuple([z.number().min(0).nullable(), storableText]);

function inBatches(ranked: RankedRun[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const { traceId, rows: size } of ranked) {
    if (size > room) {
      batches.push([]);
      room = ROWS_AT_ONCE;
    }
    batches.at(-1)!.push(traceId);
    room -= size;
  }
  return batches;
}

/** A run that has been erased since it was ranked is left out. */
async function summarise(confinement: Confinement, ranked: RankedRun[]): Promise<Run[]> {
  const runs: Run[] = [];
  for (const traceIds of inBatches(ranked)) {
    const found = await inReadTurn(() => rows.find(confinement, { traceIds, columns: RUN_COLUMNS }));
    const byTrace = groupBy(found, ({ trace_id }) => [trace_id]);
    const summaries = new Map(Array.from(byTrace.values(), (own) => [own[0].trace_id, summariseRun(own)]));
    runs.push(...traceIds.flatMap((id) => summaries.get(id) ?? []));
  }
  return runs;
}

export const listRuns = endpoint({
  route: "GET /api/v1/runs",
  access: "read",
  summary: "List agent runs, a page at a time.",
  query: runListParamsSchema,
  reply: runPageSchema,
  async handle({ caller, query: { filters = [], sort, limit, cursor, ...times } }) {
    const confinement = confinementOf(caller);
    const position = cursor ? readCursor(cursor, sort, positionSchema) : undefined;
    const after = position && { value: position[0], traceId: position[1] };
    // One more than the page holds tells whether another page follows.
    const ranking = { range: resolveRange(times, Date.now()), conditions: filters, sort, after, limit: limit + 1 };
    const ranked = await rows.snapshot(confinement, ({ rankRuns }) => rankRuns(ranking));
    const last = ranked.length > limit ? ranked[limit - 1] : undefined;
    return {
      rows: await summarise(confinement, ranked.slice(0, limit)),
      next_cursor: last ? cursorOf(sort, [last.value, last.traceId]) : null,
    };
  },
});
