import { endpoint } from "@/lib/base/endpoint";
import { AppError } from "@/lib/base/errors";
import { gate } from "@/lib/base/gate";
import { inReadTurn } from "@/lib/db/read-turns";
import { isStorable } from "@/lib/query/filter-schema";
import { formatCount } from "@/lib/query/format-value";
import { horizonText, NO_HORIZON } from "@/lib/query/horizon";
import { type Confinement, confinementOf, rows } from "@/lib/rows";
import { describeRun } from "./describe-run";
import { type RunDetail, runDetailSchema, runParamsSchema } from "./schemas";
import { DETAIL_COLUMNS } from "./turns";

/** A run is read whole, so these two bound the memory that runs take. */
const MOST_ROWS = 100_000;
const RUNS_AT_ONCE = { name: "runs", room: 2, mostWaiting: 100 };

async function readRun(confinement: Confinement, traceId: string): Promise<RunDetail | null> {
  const lookup = { anyId: traceId, columns: DETAIL_COLUMNS, limit: MOST_ROWS + 1 };
  const found = await inReadTurn(() => rows.find(confinement, lookup));
  if (found.length > MOST_ROWS)
    throw new AppError(
      422,
      "too_long",
      `Over ${formatCount(MOST_ROWS, "row")} have this id, which is too many to open as one run. Give each task a trace_id of its own.`,
    );
  return describeRun(found.filter((row) => row.trace_id === traceId));
}

export const getRun = endpoint({
  route: "GET /api/v1/runs/{trace_id}",
  access: "read",
  summary: "Open one run: its totals, findings, turns, tools and rows.",
  query: runParamsSchema,
  reply: runDetailSchema,
  async handle({ caller, path, query }) {
    const confinement = confinementOf(caller);
    const traceId = (path.trace_id === "-" && query.lookup) || path.trace_id;
    const run = isStorable(traceId) && (await gate(RUNS_AT_ONCE)(() => readRun(confinement, traceId)));
    if (run) return run;
    const { horizon } = await rows.extent(confinement);
    const expiry = horizon === NO_HORIZON ? "" : ` Retention keeps nothing before ${horizonText(horizon)}.`;
    throw new AppError(
      404,
      "not_found",
      `No model call has this trace id. Ids match exactly, letter case too.${expiry}`,
    );
  },
});
