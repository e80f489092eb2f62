import { endpoint } from "@/lib/base/endpoint";
import { resolveRange } from "@/lib/base/time-range";
import { scopeParamsSchema } from "@/lib/query/list-schema";
import { confinementOf, rows } from "@/lib/rows";
import { toolsSchema } from "./schemas";
import { tallyTools, type ToolCalls } from "./tally-tools";

/** From 0.1 ms to over 10 hours, each 2% above the last. */
const DURATION_EDGES = Array.from({ length: 1000 }, (_, at) => 0.1 * 1.02 ** at);

// A query's `duration_ms_p95` leaves errors out, and a tool that hangs and then fails is the one to look for.
export const listTools = endpoint({
  route: "GET /api/v1/tools",
  access: "read",
  summary: "Each tool's calls, failures and times, with failed calls counted in the times.",
  query: scopeParamsSchema,
  reply: toolsSchema,
  async handle({ caller, query: { filters = [], ...times } }) {
    const counts = await rows.count(confinementOf(caller), {
      range: resolveRange(times, Date.now()),
      conditions: [...filters, { field: "kind", in: ["tool"] }],
      by: ["name", "status", { field: "duration_ms", edges: DURATION_EDGES }],
      least: "duration_ms",
      among: "all",
    });
    return tallyTools(
      counts.map(
        ({ group: [name, status], rows: calls, least }) => ({ name, status, calls, duration_ms: least }) as ToolCalls,
      ),
    );
  },
});
