// No row says which conversation it continues, so that is worked out from parents, labels, times and sizes.
// Where those leave doubt, turns are kept apart: a finding may be missed, and none is made up.
import { groupBy } from "@/lib/base/group-by";
import { endOf } from "../summarise";
import type { DetailRow, Turn } from "./turns";

export type SizedTurn = Turn & { input_tokens: number };

/** Names the agent that a row belongs to: the id of the row that holds its calls, or null at the top of the run. */
export type AgentOf = (row: DetailRow) => string | null;

/** Rows that overlap by less than this follow each other, on clocks that differ or round. */
const CLOCK_SLACK_MS = 50;
/** A conversation may drop its oldest messages. An input smaller than this share of the last starts another. */
const LEAST_KEPT = 0.8;
/** Inputs that differ by less than a quarter are too alike to tell conversations apart. */
const SAME_SIZE = Math.log(1.25);
/** How many conversations a turn may continue, which keeps the work linear. */
const MOST_OPEN = 8;

/** An agent is a tool with a model call inside it, or any other row with several calls directly under it. */
export function findAgents(rows: DetailRow[], turns: Turn[]): AgentOf {
  const byId = new Map(rows.map((row) => [row.id, row]));
  const callsUnder = new Map<string | null, number>();
  for (const { parent_id } of turns) callsUnder.set(parent_id, (callsUnder.get(parent_id) ?? 0) + 1);

  function isAgent(id: string, child: DetailRow): boolean {
    const row = byId.get(id);
    // Some senders hang each turn under the tool whose result it reads, which has ended by then.
    if (row?.kind === "tool" && (row.duration_ms === null || child.timestamp < Math.floor(endOf(row)))) return true;
    return row?.kind !== "llm" && (callsUnder.get(id) ?? 0) > 1;
  }

  const known = new Map<string, string | null>();
  return (start) => {
    const path = new Set<string>();
    let row: DetailRow | undefined = start;
    let agent: string | null | undefined;
    // The path ends a ring of parents.
    while (agent === undefined && row?.parent_id && !path.has(row.id)) {
      path.add(row.id);
      agent = isAgent(row.parent_id, row) ? row.parent_id : known.get(row.id);
      row = byId.get(row.parent_id);
    }
    for (const id of path) known.set(id, agent ?? null);
    return agent ?? null;
  };
}

/** Splits rows, which are in order of time, into those that were under way together. */
export function inRounds<Row extends DetailRow>(rows: Row[]): [Row, ...Row[]][] {
  const rounds: [Row, ...Row[]][] = [];
  let reached = -Infinity;
  for (const row of rows) {
    if (row.timestamp <= reached) rounds.at(-1)!.push(row);
    else rounds.push([row]);
    reached = Math.max(reached, endOf(row) - Math.min(CLOCK_SLACK_MS, (row.duration_ms ?? 0) / 2));
  }
  return rounds;
}

const distance = (a: SizedTurn, b: SizedTurn): number => Math.abs(Math.log(a.input_tokens / b.input_tokens));

function mayContinue(chain: SizedTurn[], turn: SizedTurn): boolean {
  const [first, last] = [chain[0]!, chain.at(-1)!];
  if (turn.input_tokens >= last.input_tokens) return true;
  // One that is back near the start is the same agent on a new task.
  return turn.input_tokens >= last.input_tokens * LEAST_KEPT && distance(last, turn) <= distance(first, turn);
}

/** Each turn continues the conversation that is nearest in size, so an agent's resumes after a sub-agent's. */
function chainBySize(turns: SizedTurn[]): SizedTurn[][] {
  const all: SizedTurn[][] = [];
  let open: SizedTurn[][] = [];
  for (const turn of turns) {
    const gap = (chain: SizedTurn[]): number => Math.max(SAME_SIZE, distance(chain.at(-1)!, turn));
    // The latest comes first, and wins a tie.
    const [nearest] = open.filter((chain) => mayContinue(chain, turn)).sort((a, b) => gap(a) - gap(b));
    const chain = nearest ?? [];
    if (!nearest) all.push(chain);
    chain.push(turn);
    open = [chain, ...open.filter((other) => other !== chain)].slice(0, MOST_OPEN);
  }
  return all;
}

/** An attempt that was refused read no cache, whatever it reports, and a sum of requests is no one's context. */
const isSized = (turn: Turn): turn is SizedTurn =>
  Boolean(turn.input_tokens) && !turn.summed && !["error", "rate_limited", "timeout"].includes(turn.status);

/** "turn 3" and "turn 4" are the same part of an agent. */
const unnumbered = (name: string | null | undefined): string | undefined => name?.replace(/\d+/g, "");

/** The turns that continue each other: of one agent, prompt and model, one after another. */
export function conversationsOf(rows: DetailRow[], turns: Turn[], agentOf: AgentOf): SizedTurn[][] {
  const stepNames = new Map<string | null, string | null>(
    rows.filter(({ kind }) => kind === "step").map(({ id, name }) => [id, name]),
  );
  const alike = groupBy(
    turns.filter(isSized).sort((a, b) => a.timestamp - b.timestamp),
    (turn) => [
      agentOf(turn),
      unnumbered(stepNames.get(turn.parent_id)),
      unnumbered(turn.name),
      turn.prompt_name,
      turn.provider,
      turn.model,
    ],
  );
  // Of calls that are alike and ran at once, there is no telling which continues which.
  return [...alike.values()].flatMap((group) =>
    chainBySize(inRounds(group).flatMap((round) => (round.length === 1 ? round : []))),
  );
}
