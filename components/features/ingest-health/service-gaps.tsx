"use client";

import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ReactElement } from "react";
import { HintText } from "@/components/panels/panel-message";
import { Badge } from "@/components/ui/badge";
import { useViewSource } from "@/components/view/use-view";
import { writeView } from "@/components/view/view-state";
import type { Coverage, Gap, ServiceCoverage } from "@/lib/features/ingest-health/schemas";
import { formatCount, formatValue } from "@/lib/query/format-value";
import { ServiceName } from "./service-name";

type Range = Pick<Coverage, "from" | "to">;

const HEAD =
  "grid grid-cols-[0.875rem_1fr_auto] items-baseline gap-x-2.5 gap-y-1.5 px-4 py-2.5 md:grid-cols-[0.875rem_12rem_1fr_auto]";
const BADGES = "flex flex-wrap gap-1 max-md:order-1 max-md:col-span-2 max-md:col-start-2";

function GapRow({ gap, range: { from, to } }: { gap: Gap; range: Range }): ReactElement {
  const { state } = useViewSource();
  const { field, missing, expected, sampled, consequence, fix, filters } = gap;
  const share = `${missing.toLocaleString("en-US")} of ${formatCount(expected, sampled ? "sampled attempt" : "attempt")}`;
  return (
    <li className="grid gap-x-2.5 gap-y-1 py-2 md:grid-cols-[12rem_1fr]">
      <div>
        <code className="block font-mono text-xs leading-5">{field}</code>
        <span className="text-xs text-ink-muted tabular-nums">
          {filters ? (
            // The page has no view bar, so the filters of the page before must not narrow the list unseen.
            <Link
              href={`/requests${writeView({ ...state, from, to, filters }, [])}`}
              prefetch={false}
              className="inline-block py-1 text-accent-ink hover:underline"
            >
              {share}
            </Link>
          ) : (
            share
          )}
        </span>
      </div>
      <div className="min-w-0 space-y-1 wrap-anywhere">
        <p>
          <HintText hint={consequence} />
        </p>
        <p className="text-ink-muted">
          <HintText hint={fix} />
        </p>
      </div>
    </li>
  );
}

interface Props {
  coverage: ServiceCoverage;
  range: Range;
  startsOpen: boolean;
}

export function ServiceGaps({ coverage: { service, requests, gaps }, range, startsOpen }: Props): ReactElement {
  const calls = <span className="text-right text-ink-muted tabular-nums">{formatCount(requests, "attempt")}</span>;
  if (gaps.length === 0) {
    return (
      <div className={`${HEAD} border-t`}>
        <span />
        <ServiceName service={service} />
        <span className={BADGES}>
          <Badge tone="good">Nothing missing</Badge>
        </span>
        {calls}
      </div>
    );
  }
  return (
    <details open={startsOpen} className="group border-t">
      <summary className={`${HEAD} cursor-pointer list-none -outline-offset-2 hover:bg-subtle/60`}>
        <ChevronRight aria-hidden className="size-3.5 translate-y-0.5 text-ink-muted group-open:rotate-90" />
        <ServiceName service={service} />
        <span className={BADGES}>
          {gaps.map(({ field, missing, expected }) => (
            <Badge key={field} tone={missing * 2 >= expected ? "warn" : "neutral"} className="font-mono">
              {field}
              <span className="font-sans font-normal tabular-nums">{formatValue("ratio", missing / expected)}</span>
            </Badge>
          ))}
        </span>
        {calls}
      </summary>
      <ul className="divide-y divide-line/60 pr-4 pb-1 pl-10">
        {gaps.map((gap) => (
          <GapRow key={gap.field} gap={gap} range={range} />
        ))}
      </ul>
    </details>
  );
}
