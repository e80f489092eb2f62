"use client";

import { clsx } from "clsx";
import { type ReactElement, useState } from "react";
import { HintText } from "@/components/panels/panel-message";
import { Badge } from "@/components/ui/badge";
import type { TimeoutAdvice, TriedTimeout } from "@/lib/features/advice/schemas";
import { formatCount } from "@/lib/query/format-value";
import { shareText, timeoutReason, timeoutText, VERDICTS } from "./timeout-wording";

/** From where most calls are cut, to just past the slowest call, the budget and the suggestion. */
function worthTrying({ trials, calls, budget, suggested_ms }: TimeoutAdvice): TriedTimeout[] {
  const isMarked = ({ timeout_ms }: TriedTimeout): boolean =>
    timeout_ms === budget.timeout_ms || timeout_ms === suggested_ms;
  const first = trials.findIndex((trial) => trial.at_least < calls * 0.9 || isMarked(trial));
  const last = trials.findLastIndex((trial) => trial.at_least > 0 || isMarked(trial));
  return trials.slice(Math.max(0, first - 1), last + 3);
}

function Bars({
  trials,
  calls,
  chosen,
}: {
  trials: TriedTimeout[];
  calls: number;
  chosen: TriedTimeout;
}): ReactElement {
  const height = (count: number): string => (count === 0 ? "0" : `max(2px, ${(count / calls) * 100}%)`);
  return (
    <div aria-hidden className="flex min-h-16 grow border-b border-line">
      {trials.map((trial) => (
        <div
          key={trial.timeout_ms}
          className={clsx("relative flex-1 rounded-t-sm", trial === chosen && "bg-accent-wash")}
        >
          <div className="absolute inset-x-px bottom-0 bg-(--series-amber)" style={{ height: height(trial.at_most) }} />
          <div
            className={clsx("absolute inset-x-px bottom-0", trial === chosen ? "bg-accent" : "bg-line-strong")}
            style={{ height: height(trial.at_least) }}
          />
        </div>
      ))}
    </div>
  );
}

/** The suggestion for one route and model, and what any other timeout would have cut. */
export function TimeoutTrial({ advice }: { advice: TimeoutAdvice }): ReactElement {
  const { calls, budget, suggested_ms, verdict } = advice;
  const [picked, setPicked] = useState<number>();
  const trials = worthTrying(advice);
  const wanted = picked ?? suggested_ms ?? budget.timeout_ms ?? advice.p99_ms ?? 0;
  const chosen = trials.find(({ timeout_ms }) => timeout_ms >= wanted) ?? trials.at(-1)!;
  const unseen = chosen.at_most - chosen.at_least;
  const margin = `${50 / trials.length}%`;

  return (
    <div className="flex grow flex-col gap-3">
      <p className="rounded-md bg-subtle px-3 py-2 text-xs leading-5 text-ink-soft">
        <Badge tone={VERDICTS[verdict].tone} className="mr-1.5">
          {VERDICTS[verdict].label}
        </Badge>
        <HintText hint={timeoutReason(advice)} />
      </p>
      <div role="status" className="tabular-nums">
        <p className="text-ink-soft">
          <b className="text-base font-semibold text-ink">{timeoutText(chosen.timeout_ms)}</b>
          {chosen.timeout_ms === budget.timeout_ms && " (in use)"} would cut{" "}
          <b className="text-base font-semibold text-ink">{shareText(chosen, calls)}</b>
        </p>
        <p className="mt-0.5 min-h-8 text-xs text-ink-muted">
          {chosen.at_least.toLocaleString("en-US")} of {formatCount(calls, "attempt")} ran this long.
          {unseen > 0 &&
            ` Up to ${unseen.toLocaleString("en-US")} more (amber) might have, but they were cut or dropped first.`}
        </p>
      </div>
      <div className="flex grow flex-col">
        <Bars {...{ trials, calls, chosen }} />
        <input
          type="range"
          aria-label="Timeout"
          aria-valuetext={timeoutText(chosen.timeout_ms)}
          min={0}
          max={trials.length - 1}
          value={trials.indexOf(chosen)}
          onChange={(event) => setPicked(trials[Number(event.target.value)]?.timeout_ms)}
          className="h-6 cursor-pointer accent-accent"
          style={{ marginInline: `calc(${margin} - 8px)` }}
        />
        <p aria-hidden className="flex justify-between text-xs text-ink-muted tabular-nums">
          <span>{timeoutText(trials[0]!.timeout_ms)}</span>
          <span>Share cut at each timeout</span>
          <span>{timeoutText(trials.at(-1)!.timeout_ms)}</span>
        </p>
      </div>
    </div>
  );
}
