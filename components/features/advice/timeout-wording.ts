import type { Tone } from "@/components/ui/badge";
import type { TimeoutAdvice, TimeoutVerdict, TriedTimeout } from "@/lib/features/advice/schemas";
import { FEWEST_CALLS, STEADY_CALLS } from "@/lib/features/advice/timeouts";
import { formatCount, formatExact, formatValue } from "@/lib/query/format-value";

export const VERDICTS: Record<TimeoutVerdict, { label: string; tone: Tone }> = {
  too_few: { label: "Too few attempts", tone: "neutral" },
  hidden_tail: { label: "Tail hidden", tone: "warn" },
  keep: { label: "Keep", tone: "good" },
  raise: { label: "Raise", tone: "warn" },
  lower: { label: "Can lower", tone: "accent" },
  set: { label: "Suggested", tone: "accent" },
};

/** A setting, so it keeps its digits: "2.5 s", "90 s". */
export function timeoutText(ms: number | null): string {
  return ms === null || ms < 1000 ? formatExact("ms", ms) : `${formatExact("count", ms / 1000)} s`;
}

export const floorText = (ms: number | null, isFloor: boolean): string =>
  `${isFloor ? "≥ " : ""}${formatValue("ms", ms)}`;

export function shareText({ at_least, at_most }: TriedTimeout, calls: number): string {
  const [least, most] = [at_least, at_most].map((count) => formatValue("ratio", count / calls));
  return least === most ? `${least}` : `${least} to ${most}`;
}

function verdictReason(advice: TimeoutAdvice): string {
  const { verdict, calls, cut, stalled, p99_ms, p99_is_floor, budget, suggested_ms } = advice;
  const p99 = `p99 (${floorText(p99_ms, p99_is_floor)})`;
  const [now, next] = [timeoutText(budget.timeout_ms), timeoutText(suggested_ms)];
  switch (verdict) {
    case "too_few":
      return `${formatCount(calls, "attempt")} cannot show a tail. A suggestion needs ${FEWEST_CALLS} with a duration: widen the range.`;
    case "hidden_tail":
      if (p99_ms === null) return "No attempt finished, so nothing shows how long one needs.";
      if (stalled > cut)
        return `${formatValue("ratio", stalled / calls)} of attempts outlasted ${p99} and were then cancelled or failed, so the true p99 is unknown. If they hang, a timeout frees their callers sooner; if they are only slow, it loses their answers.`;
      return `Timeouts cut ${formatValue("ratio", cut / calls)} of attempts, so the true p99 is unknown. ${
        suggested_ms === budget.timeout_ms
          ? `${now} is at least twice the p99 seen: keep it, and check a range with fewer cuts.`
          : `Try ${next}, at least twice the p99 seen, and look again. If as many are cut, they hang and more time will not help.`
      }`;
    case "keep":
      return `${now} leaves room above ${p99} without waiting long on a stuck attempt.`;
    case "raise":
      return `${now} is under 1.5 times ${p99}, so a small slowdown would cut attempts. ${next} is twice p99, rounded up.`;
    case "lower":
      return `${next} is twice ${p99}, rounded up. It gives up on a stuck attempt sooner than ${now} does.`;
    case "set":
      return `${next} is twice ${p99}, rounded up. ${
        budget.calls_read > 0
          ? "Send `timeout_ms` to compare it with yours."
          : "Filter to this route to read its budget."
      }`;
  }
}

export function timeoutReason(advice: TimeoutAdvice): string {
  const isRough = advice.verdict !== "too_few" && advice.calls < STEADY_CALLS;
  return `${verdictReason(advice)}${isRough ? ` With ${formatCount(advice.calls, "attempt")}, p99 is rough.` : ""}`;
}
