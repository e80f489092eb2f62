import { Check, CircleDashed, MoveRight } from "lucide-react";
import type { ReactElement } from "react";
import { HintText } from "@/components/panels/panel-message";
import { checkedNoun, isRuledOut, OUTCOME_LABELS } from "@/lib/features/diagnosis/labels";
import type { RuledOut } from "@/lib/features/diagnosis/schemas";
import { formatValue } from "@/lib/query/format-value";

/** What a question looked at and found no cause in, and what the rows could not answer. */
export function RuledOutList({ checks }: { checks: RuledOut[] }): ReactElement {
  return (
    <ul aria-label="Other checks" className="border-t px-4 py-1.5 sm:px-5">
      {checks.map((check) => {
        const { label, title, outcome, before, samples } = check;
        const Icon = isRuledOut(check) ? Check : outcome === "moved" ? MoveRight : CircleDashed;
        const color = isRuledOut(check) ? "text-good" : outcome === "moved" ? "text-warn" : "text-ink-muted";
        return (
          <li key={`${check.check} ${label}`} className="flex flex-wrap items-baseline gap-x-3 py-1.5">
            <Icon aria-hidden className={`mt-0.5 size-4 self-start ${color}`} />
            <p className="min-w-0 flex-1 basis-64 text-ink-soft">
              <span className="sr-only">{OUTCOME_LABELS[outcome]}: </span>
              <HintText hint={title} />
            </p>
            {outcome !== "too_few" && before !== null && (
              <p className="text-xs text-ink-muted tabular-nums max-lg:w-full max-lg:pl-7">
                {formatValue("count", samples.before)} → {formatValue("count", samples.after)}{" "}
                {checkedNoun(check.check)}s
              </p>
            )}
          </li>
        );
      })}
    </ul>
  );
}
