import clsx from "clsx";
import type { ReactNode } from "react";
import { formatExact, formatValue } from "@/lib/query/format-value";
import type { Segment, SegmentKind } from "@/lib/trace/timing/segments";
import { barStyle, shareOf, TimeAxis } from "./time-axis";

const LOOKS: Record<SegmentKind, { label: string; fill: string }> = {
  queue: { label: "Queue", fill: "bg-(--series-amber)" },
  first_token: { label: "First token", fill: "bg-(--series-indigo)" },
  decode: { label: "Decode", fill: "bg-(--series-sky)" },
  delivered: { label: "Delivered", fill: "rounded-r-none border-r-2 border-bad bg-(--series-sky)" },
  unsplit: { label: "Duration", fill: "bg-(--series-slate)" },
  unseen: { label: "Never seen", fill: "border border-dashed border-ink-muted" },
};

/** A timeout further off than this many times the call would squeeze the bars too thin to see. */
const FURTHEST_TIMEOUT = 3;

export function Waterfall({ segments, timeoutMs }: { segments: Segment[]; timeoutMs: number | null }): ReactNode {
  const last = segments.at(-1)?.to ?? 0;
  const ruled = timeoutMs !== null && timeoutMs <= last * FURTHEST_TIMEOUT;
  const end = Math.max(last, ruled ? timeoutMs : 0);
  const track = "right-16 left-21";
  return (
    <div className={clsx("relative", timeoutMs !== null && "pt-5")}>
      <ul>
        {segments.map(({ kind, from, to }, at) => (
          <li key={kind} className="flex h-7 items-center text-xs">
            <span className="w-21 text-ink-soft">{kind === "unsplit" && at > 0 ? "The rest" : LOOKS[kind].label}</span>
            <span className="relative h-3.5 flex-1 rounded-sm bg-subtle">
              <span
                style={barStyle(from, to, end)}
                className={clsx("absolute inset-y-0 rounded-sm", LOOKS[kind].fill)}
              />
            </span>
            <span title={formatExact("ms", to - from)} className="w-16 text-right tabular-nums">
              {formatValue("ms", to - from)}
            </span>
          </li>
        ))}
      </ul>
      <TimeAxis end={end} className="mt-1 mr-16 ml-21" />
      {timeoutMs !== null && (
        <div
          className={clsx("pointer-events-none absolute top-0 bottom-6 text-[11px] leading-4 whitespace-nowrap", track)}
        >
          {ruled ? (
            <div
              style={{ left: shareOf(timeoutMs, end) }}
              className="absolute inset-y-0 border-l border-dashed border-bad"
            >
              <span className={clsx("absolute font-medium text-bad", timeoutMs > end / 2 ? "right-1.5" : "left-1.5")}>
                Timeout {formatValue("ms", timeoutMs)}
              </span>
            </div>
          ) : (
            <p className="text-right text-ink-muted">Timeout {formatValue("ms", timeoutMs)}, off the axis →</p>
          )}
        </div>
      )}
    </div>
  );
}
