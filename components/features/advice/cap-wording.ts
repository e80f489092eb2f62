import type { Tone } from "@/components/ui/badge";
import type { CapAdvice, CapVerdict } from "@/lib/features/advice/schemas";
import { FEWEST_CALLS } from "@/lib/features/advice/timeouts";
import { formatCount } from "@/lib/query/format-value";

export const CAP_BADGES: Record<CapVerdict, { label: string; tone: Tone }> = {
  too_few: { label: "Too few", tone: "neutral" },
  already_cut: { label: "Already cut", tone: "warn" },
  hidden_tail: { label: "Tail hidden", tone: "warn" },
  little_to_save: { label: "Little to save", tone: "neutral" },
  try: { label: "Try", tone: "accent" },
};

/** A setting, so it keeps its digits. */
export const capText = (tokens: number): string => tokens.toLocaleString("en-US");

export function capReason({ verdict, answers, truncated, unfinished, suggested }: CapAdvice): string {
  switch (verdict) {
    case "too_few":
      return `${formatCount(answers, "answer")} cannot show a tail. A suggestion needs ${FEWEST_CALLS}: widen the range.`;
    case "already_cut":
      return `${formatCount(truncated, "answer")} already stopped at a limit. Ask for shorter answers, or raise the limit.`;
    case "hidden_tail":
      return `A cap would save little on the answers, but ${formatCount(unfinished, "attempt")} broke off, timed out or were cancelled, and may have been the long ones.`;
    case "little_to_save":
      return "A cap that spares 99% of answers would save under 1% of the output.";
    case "try":
      return `${capText(suggested!.max_output_tokens)} spares at least 99% of answers, and the rest stop mid-sentence. Reasoning counts towards a cap.`;
  }
}
