import { clsx } from "clsx";
import { BellOff, Flame } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { formatTime } from "@/components/ui/format-time";
import { useView } from "@/components/view/use-view";
import type { Attainment, Covered, Standing } from "@/lib/features/objectives/schemas";
import type { BurnSpan } from "@/lib/query/objective";
import { targetText } from "@/lib/query/objective-text";
import { allowanceText, attainedText, budgetText } from "./wording";

const LOW_BUDGET = 0.25;

export const isMissed = ({ attained }: Attainment, target: number): boolean => attained !== null && attained < target;

/** Over days, a burn can wait for the morning. */
export const burnTone = ({ long }: { long: BurnSpan }): "warn" | "bad" => (long === "3d" ? "warn" : "bad");

export function StandingBadges({ of }: { of: Standing & { target: number; paused?: boolean } }): ReactElement {
  const { status, burning, target, paused } = of;
  const missed = isMissed(status, target);
  return (
    <span className="inline-flex flex-wrap gap-1.5 tracking-normal">
      {status.attained === null ? (
        <Badge>No calls to judge</Badge>
      ) : (
        <Badge tone={missed ? "bad" : "good"}>{missed ? "Missed" : "Met"}</Badge>
      )}
      {burning && (
        <Badge tone={burnTone(burning)}>
          <Flame aria-hidden />
          {burnTone(burning) === "bad" ? "Burning fast" : "Burning slowly"}
        </Badge>
      )}
      {paused && (
        <Badge>
          <BellOff aria-hidden />
          Alerts off
        </Badge>
      )}
    </span>
  );
}

const FILLS = { good: "bg-good", warn: "bg-warn", bad: "bg-bad", accent: "bg-accent" };

/** Only pictures a figure that stands beside it. */
export function Meter({ share, tone }: { share: number | null; tone: keyof typeof FILLS }): ReactElement {
  return (
    <div aria-hidden className="h-1.5 overflow-hidden rounded-full bg-line">
      <div className={clsx("h-full max-w-full", FILLS[tone])} style={{ width: `${Math.max(0, share ?? 0) * 100}%` }} />
    </div>
  );
}

function Figure({ label, note, children }: { label: string; note: string; children: ReactNode }): ReactElement {
  return (
    <div role="group" aria-label={label} className="min-w-0 tabular-nums">
      <p className="text-xs font-medium text-ink-soft">{label}</p>
      <div className="flex items-center gap-2.5 text-lg leading-7 font-semibold tracking-tight text-ink">
        {children}
      </div>
      <p className="text-xs text-ink-muted">{note}</p>
    </div>
  );
}

export function StandingFigures({ status, target }: { status: Attainment; target: number }): ReactElement {
  const { attained, budget_left } = status;
  const tint = clsx(isMissed(status, target) && "text-bad");
  return (
    <div className="grid max-w-md grid-cols-[2fr_3fr] gap-x-4">
      <Figure label="Good calls" note={`Target ${targetText(target)}`}>
        <span className={tint}>{attainedText(attained, target)}</span>
      </Figure>
      <Figure label="Budget left" note={allowanceText(status, target)}>
        <span className={clsx("min-w-20 shrink-0", tint)}>{budgetText(budget_left)}</span>
        {budget_left !== null && (
          <div className="flex-1">
            <Meter share={budget_left} tone={budget_left < LOW_BUDGET ? "warn" : "good"} />
          </div>
        )}
      </Figure>
    </div>
  );
}

export function ClampedNote({ period }: { period: Covered }): ReactNode {
  const { timezone } = useView();
  return (
    period.clamped && (
      <p className="text-xs text-warn">
        Counted from {formatTime(period.from, timezone)}: retention keeps no older calls.
      </p>
    )
  );
}
