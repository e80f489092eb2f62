// A coding agent can report one call in three ways. A row's `metadata.source` says which it came by.
import type { TraceRow } from "./row";
import { SNAPSHOT_SOURCE } from "./snapshots";

export const AGENT_EVENT = "agent-event";
export const AGENT_SPAN = "agent-span";
export const CODEX_LOG = "codex-log";
/** No agent's report: such an event is settled within its trace, as spans are. */
export const GEN_AI_EVENT = "genai-event";

export const REPORT_SOURCES = { event: [AGENT_EVENT], span: [AGENT_SPAN], log: [SNAPSHOT_SOURCE, CODEX_LOG] };
export type Way = keyof typeof REPORT_SOURCES;
export const WAYS = Object.keys(REPORT_SOURCES) as Way[];

export function wayOf({ kind, metadata }: Pick<TraceRow, "kind" | "metadata">): Way | undefined {
  const source = metadata?.source;
  if (kind === "step" || typeof source !== "string") return undefined;
  return WAYS.find((way) => REPORT_SOURCES[way].includes(source));
}
