import type { Cause } from "@/lib/query/causes";
import type { Filters } from "@/lib/query/filters";
import type { Unit } from "@/lib/query/metric";
import type { MetricName } from "@/lib/query/metrics";
import type { Question } from "./questions";
import { FAILURES, REFUSALS } from "./readings";
import type { DiagnosisCheck } from "./schemas";

interface CheckInfo {
  question: Question;
  cause: Cause;
  label: string;
  metric: MetricName;
  unit: Unit;
  /** What it is called when it explains another finding. */
  noun: string;
  /** Narrows a slice to the affected requests. */
  rows?: Filters;
  nextAction: string;
}

export const CHECKS: Record<DiagnosisCheck, CheckInfo> = {
  throttling: {
    question: "limits",
    cause: "limit",
    label: "Rate-limited share",
    metric: "limit_hit_rate",
    unit: "ratio",
    noun: "throttling",
    rows: { limited: true },
    nextAction: "Open a throttled attempt to see which limit it names.",
  },
  failures: {
    question: "limits",
    cause: "errors",
    label: "Share of errors, timeouts and broken streams",
    metric: "failure_rate",
    unit: "ratio",
    noun: "the failures",
    rows: { status: FAILURES, limit_class: null },
    nextAction:
      "Read the examples' errors. If they are the provider's, send it their request ids; if they are timeouts, compare the timeout with how long these attempts take.",
  },
  tool_failures: {
    question: "limits",
    cause: "errors",
    label: "Share of tool calls that fail",
    metric: "failure_rate",
    unit: "ratio",
    noun: "the failing tool",
    rows: { status: FAILURES },
    nextAction: "Read the examples' errors, and check the service behind the tool.",
  },
  queue: {
    question: "segment",
    cause: "queue",
    label: "Median queue wait",
    metric: "queue_ms_p50",
    unit: "ms",
    noun: "the longer queue",
    nextAction: "Add capacity behind this queue, or send it fewer calls at once.",
  },
  first_token: {
    question: "segment",
    cause: "first_token",
    label: "Median TTFT",
    metric: "ttft_ms_p50",
    unit: "ms",
    noun: "the slower first token",
    nextAction:
      "Queueing or routing at the provider is a hypothesis that these rows cannot prove. Test it by sending the same prompt to another region or account, and give the provider the examples' request ids.",
  },
  decode: {
    question: "segment",
    cause: "decode",
    label: "Median inter-token latency",
    metric: "itl_ms_p50",
    unit: "ms",
    noun: "the slower decoding",
    nextAction:
      "Check the load and batch size of the server, or give the provider the examples' request ids. Another region or model may be faster meanwhile.",
  },
  duration: {
    question: "segment",
    cause: "decode",
    label: "Median duration",
    metric: "duration_ms_p50",
    unit: "ms",
    noun: "the longer attempts",
    nextAction:
      "These attempts report no inter-token latency, so the segment is not certain. Send ttft_ms and itl_ms to settle it, and give the provider the examples' request ids.",
  },
  input_size: {
    question: "shape",
    cause: "input_size",
    label: "Median input size",
    metric: "input_tokens_p50",
    unit: "tokens",
    noun: "the larger prompts",
    nextAction: "Find what was added to these prompts (template, history or retrieved text), and trim or cache it.",
  },
  output_size: {
    question: "shape",
    cause: "output_size",
    label: "Median output size",
    metric: "output_tokens_p50",
    unit: "tokens",
    noun: "the longer answers",
    nextAction: "Look for a change in the instructions, the reasoning effort or the output cap.",
  },
  cache: {
    question: "shape",
    cause: "cache",
    label: "Cached share of input",
    metric: "cache_hit_ratio",
    unit: "ratio",
    noun: "the lost cache hits",
    nextAction:
      "Look for something that now varies near the start of the prompt, such as a time, an id or the order of tools, and move it after the shared prefix.",
  },
  mix: {
    question: "shape",
    cause: "mix",
    label: "Share of attempts",
    metric: "requests",
    unit: "ratio",
    noun: "the move in traffic",
    nextAction: "Check whether a routing rule, a fallback or a default changed, and whether that was meant.",
  },
  versions: {
    question: "model",
    cause: "model",
    label: "Share of attempts",
    metric: "requests",
    unit: "ratio",
    noun: "the new version",
    nextAction: "Compare it with the version that it replaced.",
  },
  refusals: {
    question: "model",
    cause: "model",
    label: "Share of answers refused or filtered",
    metric: "refusals",
    unit: "ratio",
    noun: "the refusals",
    rows: { finish_reason: REFUSALS },
    nextAction: "Replay the examples on the previous prompt and model version to see which one refuses them.",
  },
  truncation: {
    question: "model",
    cause: "model",
    label: "Share of answers cut at the output limit",
    metric: "truncated",
    unit: "ratio",
    noun: "the truncation",
    rows: { finish_reason: "length" },
    nextAction: "Check whether the output cap was lowered. Raise it, or ask for shorter answers.",
  },
};
