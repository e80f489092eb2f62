import { clsx } from "clsx";
import type { ReactElement, ReactNode } from "react";
import { Panel } from "@/components/panels/panel";
import { RequestsLink } from "@/components/view/requests-link";
import type { TrackedObjective } from "@/lib/features/objectives/schemas";
import type { Filters } from "@/lib/query/filters";
import { formatExact } from "@/lib/query/format-value";
import { FAILED_STATUSES } from "@/lib/query/measures";
import { BOUNDED_FIGURES, type BoundedFigure, FIGURE_LABELS } from "@/lib/query/objective";
import { boundText } from "@/lib/query/objective-text";

/** A call that does not stream is judged by its duration alone, whatever other timings it reports. */
const overBound = (figure: BoundedFigure, bound: number): Filters => ({
  status: "ok",
  [figure]: { gt: bound },
  ...(figure !== "call_duration_ms" && { streaming: { not: false } }),
});

interface LineProps {
  count: number;
  /** Which last attempts these are, for a part of the bad calls. */
  behind?: Filters;
  children: ReactNode;
}

function Line({ count, behind, children }: LineProps): ReactElement {
  return (
    <li className={clsx("flex justify-between gap-3 py-1.5", behind ? "pl-4 text-ink-soft" : "border-t font-medium")}>
      {behind && count > 0 ? (
        <span className="text-accent-ink">
          <RequestsLink filters={{ ...behind, last_attempt: true }}>{children}</RequestsLink>
        </span>
      ) : (
        <span>{children}</span>
      )}
      <span className="tabular-nums">{formatExact("count", count)}</span>
    </li>
  );
}

export function CallsPanel({ objective: { status, good, bad_calls } }: { objective: TrackedObjective }): ReactElement {
  return (
    <Panel title="Calls" description="Each counts once, by how its last attempt ended." className="self-start">
      <ul aria-label="Calls">
        <Line count={status.good}>Good</Line>
        <Line count={status.bad}>Bad</Line>
        <Line count={bad_calls.failed} behind={{ status: FAILED_STATUSES }}>
          Failed
        </Line>
        {BOUNDED_FIGURES.map(
          (figure) =>
            good[figure] && (
              <Line key={figure} count={bad_calls.over[figure] ?? 0} behind={overBound(figure, good[figure])}>
                {FIGURE_LABELS[figure]} over {boundText(good[figure])}
              </Line>
            ),
        )}
        <Line count={status.unjudged}>Unjudged</Line>
      </ul>
      <p className="text-xs text-ink-muted">
        Unjudged calls lack a timing that has a limit. They and cancelled calls are neither good nor bad.
        {Object.keys(good).length > 1 && " A bad call can be over several limits."}
      </p>
    </Panel>
  );
}
