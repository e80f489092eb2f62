import { groupBy } from "@/lib/base/group-by";
import { sumOf } from "@/lib/base/sum-of";
import type { StoredRow } from "@/lib/trace/row";
import type { Tool, Tools } from "./schemas";
import { hasFailed } from "./summarise";

/** Calls of one tool that ended alike. */
export type ToolCalls = Pick<StoredRow, "name" | "status" | "duration_ms"> & { calls: number };

const MOST_TOOLS = 100;

const callsIn = (groups: ToolCalls[]): number => sumOf(groups, ({ calls }) => calls);

/** By nearest rank. The groups are timed, and in order of duration. */
function percentileOf(groups: ToolCalls[], percent: number): number | null {
  let left = Math.ceil((callsIn(groups) * percent) / 100);
  return groups.find(({ calls }) => (left -= calls) <= 0)?.duration_ms ?? null;
}

function toolOf(groups: [ToolCalls, ...ToolCalls[]]): Tool {
  const [calls, failures] = [callsIn(groups), callsIn(groups.filter(hasFailed))];
  const timed = groups
    .filter(({ duration_ms }) => duration_ms !== null)
    .sort((a, b) => a.duration_ms! - b.duration_ms!);
  return {
    name: groups[0].name,
    calls,
    failures,
    failure_rate: failures / calls,
    duration_ms_p50: percentileOf(timed, 50),
    duration_ms_p95: percentileOf(timed, 95),
  };
}

export function tallyTools(groups: ToolCalls[]): Tools {
  const tools = [...groupBy(groups, ({ name }) => [name]).values()].map(toolOf);
  tools.sort((a, b) => b.calls - a.calls || (a.name ?? "").localeCompare(b.name ?? "", "en"));
  return { tools: tools.slice(0, MOST_TOOLS), tool_count: tools.length };
}
