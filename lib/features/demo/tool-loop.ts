import type { Random, Weighted } from "@/lib/base/random";
import { attempts } from "./attempts";
import { EPISODES, isDuring } from "./calendar";
import { type DemoCall, type DemoRow, origin } from "./call";

export const FAILING_TOOL = "crm_lookup";
export const LOOPED_TOOL = "run_report";

/** How an agent behaves. */
interface Script {
  name: string;
  turns: [least: number, most: number];
  tools: Weighted<{ name: string; medianMs: number }>;
  /** Later turns miss the cache. */
  cachedTurns: number;
  /** Whether a turn that fails, or is refused, ends the run. */
  givesUp: boolean;
}

const ORDINARY: Script = {
  name: "resolve_account_question",
  turns: [3, 6],
  tools: [
    [{ name: FAILING_TOOL, medianMs: 240 }, 4],
    [{ name: "search_docs", medianMs: 420 }, 3],
    [{ name: LOOPED_TOOL, medianMs: 1500 }, 2],
    [{ name: "draft_email", medianMs: 130 }, 1],
  ],
  cachedTurns: Infinity,
  givesUp: true,
};

/** It asks for one report again and again, and keeps every result in its context. */
export const RUNAWAY: Script = {
  name: "reconcile_accounts",
  turns: [165, 165],
  tools: [[{ name: LOOPED_TOOL, medianMs: 4000 }, 1]],
  cachedTurns: 30,
  givesUp: false,
};

function toolRow(call: DemoCall, { tools }: Script, time: number, random: Random): DemoRow {
  const { name, medianMs } = random.pick(tools);
  const isDown = name === FAILING_TOOL && isDuring(EPISODES.failingTool, time);
  const fails = random.chance(isDown ? 0.7 : 0.01);
  return {
    id: `tool_${random.hex(20)}`,
    kind: "tool",
    name,
    timestamp: time,
    ...origin(call, time),
    duration_ms: Math.round(random.logNormal(fails && isDown ? 3000 : medianMs, 0.5)),
    status: fails ? "error" : "ok",
    ...(fails && { http_status: 502, error: `${name} got a bad gateway reply from its backend` }),
  };
}

function endOf(row: DemoRow): number {
  return row.timestamp + row.duration_ms;
}

/** A step that holds model turns, each but the last calling a tool whose result feeds the next. */
export function toolLoop(first: DemoCall, start: number, random: Random, script = ORDINARY): DemoRow[] {
  const traceId = random.hex(32);
  const stepId = `step_${random.hex(20)}`;
  const turns = random.integer(...script.turns);
  const rows: DemoRow[] = [];
  let call = first;
  let time = start + random.integer(5, 30);
  let isDone = false;

  for (let turn = 1; turn <= turns; turn++) {
    const tries = attempts({ ...call, finishReason: turn < turns ? "tool_calls" : "stop" }, time, random);
    rows.push(...tries.map((row) => ({ ...row, parent_id: stepId, tool_schema_version: "tools-4" })));
    time = Math.max(...tries.map(endOf)) + random.integer(3, 20);
    const finishReason = tries.at(-1)?.finish_reason;
    isDone = finishReason !== undefined;
    if (turn === turns || (script.givesUp && finishReason !== "tool_calls")) break;

    const tool = toolRow(call, script, time, random);
    rows.push({ ...tool, parent_id: call.id });
    time = endOf(tool) + random.integer(3, 20);
    call = {
      ...call,
      id: `call_${random.hex(20)}`,
      prefixTokens: call.prefixTokens + call.freshTokens,
      freshTokens: Math.ceil(random.logNormal(call.workload.freshTokens, 0.7)),
      cacheHitChance: turn < script.cachedTurns ? 1 : 0,
    };
  }

  const step: DemoRow = {
    id: stepId,
    kind: "step",
    name: script.name,
    timestamp: start,
    ...origin(first, start),
    duration_ms: time - start,
    status: isDone ? "ok" : "error",
  };
  return [step, ...rows].map((row) => ({ ...row, trace_id: traceId }));
}
