"use client";

import { Flame, Stethoscope } from "lucide-react";
import Link from "next/link";
import type { ReactElement, ReactNode } from "react";
import { useStatus } from "@/components/data/use-status";
import { Panel } from "@/components/panels/panel";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { TrackedObjective } from "@/lib/features/objectives/schemas";
import { BURN_SPANS, BURN_TESTS } from "@/lib/query/objective";
import { burnText, SPAN_NAMES, windowText } from "@/lib/query/objective-text";
import { useDiagnoseLink } from "../objective-scope";
import { burnTone, Meter } from "../standing";
import { lastingText } from "../wording";

interface Props {
  objective: TrackedObjective;
}

export function BurningNotice({ objective: { burning, window, period } }: Props): ReactNode {
  const diagnoseLink = useDiagnoseLink();
  if (!burning) return null;
  const { long, long_rate, short } = burning;
  const to = Date.parse(period.to);
  return (
    <Notice
      tone={burnTone(burning)}
      icon={Flame}
      action={
        <Button asChild size="sm">
          <Link href={diagnoseLink({ from: to - BURN_SPANS[long], to })} prefetch={false}>
            <Stethoscope aria-hidden />
            Diagnose the last {SPAN_NAMES[long]}
          </Link>
        </Button>
      }
    >
      <p className="font-medium">
        In the last {SPAN_NAMES[long]}, calls went bad at {burnText(long_rate)} the rate that the target allows.
      </p>
      <p className="text-ink-soft">
        It went on in the last {SPAN_NAMES[short]}. At this pace, a whole budget for {windowText(window)} lasts{" "}
        {lastingText(long_rate, window)}.
      </p>
    </Notice>
  );
}

export function BurnPanel({ objective: { status, window, paused } }: Props): ReactElement {
  const hasDemo = useStatus().data?.has_demo;
  return (
    <Panel
      title="Burn rate"
      description={`How fast the budget is going. At 1× it lasts exactly ${windowText(window)}, and at 2× half as long.`}
    >
      <ul aria-label="Burn rates" className="grid gap-4 tabular-nums">
        {BURN_TESTS.map((test) => {
          const { long, short, threshold } = test;
          const rate = status.burn_rate[long];
          return (
            <li key={long} className="grid gap-1.5">
              <p className="flex items-baseline justify-between">
                <span className="text-ink-soft">Last {SPAN_NAMES[long]}</span>
                <span className="text-base font-semibold">{burnText(rate)}</span>
              </p>
              <Meter share={rate && rate / threshold} tone={(rate ?? 0) >= threshold ? burnTone(test) : "accent"} />
              <p className="text-xs text-ink-muted">
                Alerts if this and the last {SPAN_NAMES[short]} pass {burnText(threshold)}
              </p>
            </li>
          );
        })}
      </ul>
      <p className="mt-auto pt-4 text-xs text-ink-muted">
        {paused ? "Its alerts are off. Edit it to turn them on." : "One bad call among a handful never alerts."}
        {hasDemo && !paused && " Demo data counts here, and not in alerts."}
      </p>
    </Panel>
  );
}
