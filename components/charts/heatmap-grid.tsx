"use client";

import Link from "next/link";
import { Fragment, type KeyboardEvent, type ReactElement, useState } from "react";
import type { TimeRange } from "@/lib/base/time-range";
import { formatValue } from "@/lib/query/format-value";
import { type MetricName, METRICS } from "@/lib/query/metrics";
import { caveatsOf, sampleText } from "./companions";
import { type Heatmap, WEEKDAYS } from "./prepare-heatmap";
import { hueColor } from "./series-colors";

const HOURS = Array.from({ length: 24 }, (_, hour) => hour);
const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -24, ArrowDown: 24 };

const shade = (heat: number): string =>
  `color-mix(in oklab, ${hueColor("indigo")} ${14 + 86 * heat}%, var(--color-surface))`;

interface Props {
  heatmap: Heatmap;
  metric: MetricName;
  hrefOf(hour: TimeRange): string;
}

/** A week of hours. It is one tab stop, walked with the arrow keys, and each hour links to its latest requests. */
export function HeatmapGrid({ heatmap, metric, hrefOf }: Props): ReactElement {
  const { cells, low, high } = heatmap;
  const [pointed, setPointed] = useState(-1);
  const { unit } = METRICS[metric];
  const highest = cells.findIndex(({ value }) => value === high);
  const current = cells[pointed]?.value == null ? highest : pointed;
  const shown = cells[current];
  const notes = [sampleText(metric, shown?.row), ...caveatsOf(metric, shown?.row).map(({ text }) => text)];

  function onKeyDown(event: KeyboardEvent): void {
    const move = MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    let next = current + move;
    while (cells[next]?.value === null) next += move;
    event.currentTarget.querySelector<HTMLElement>(`[data-position="${next}"]`)?.focus();
  }

  function square(position: number): ReactElement {
    const cell = cells[position];
    if (!cell?.latest || cell.value === null)
      return <span key={position} className="h-6 rounded-[3px] border border-line/60" />;
    return (
      <Link
        key={position}
        data-position={position}
        href={hrefOf(cell.latest)}
        prefetch={false}
        tabIndex={position === current ? 0 : -1}
        aria-label={`${cell.label}: ${formatValue(unit, cell.value)}`}
        title={`${cell.label}: ${formatValue(unit, cell.value)}. Opens the attempts of the latest such hour.`}
        onFocus={() => setPointed(position)}
        onPointerEnter={() => setPointed(position)}
        className="h-6 rounded-[3px] ring-ink hover:ring-1"
        style={{ background: shade(cell.heat) }}
      />
    );
  }

  return (
    <>
      <div className="-m-1 overflow-x-auto p-1" onKeyDown={onKeyDown} onPointerLeave={() => setPointed(-1)}>
        <div className="grid min-w-max grid-cols-[2.25rem_repeat(24,minmax(24px,1fr))] gap-0.5 text-[11px] text-ink-muted tabular-nums">
          {WEEKDAYS.map((weekday, day) => (
            <Fragment key={weekday}>
              <span className="sticky -left-1 bg-surface leading-6">{weekday}</span>
              {HOURS.map((hour) => square(day * 24 + hour))}
            </Fragment>
          ))}
          <span />
          {HOURS.filter((hour) => hour % 3 === 0).map((hour) => (
            <span key={hour} className="col-span-3">
              {String(hour).padStart(2, "0")}:00
            </span>
          ))}
        </div>
      </div>
      <div className="mt-auto flex flex-wrap items-center justify-between gap-x-4 pt-2 text-xs leading-6 text-ink-muted tabular-nums">
        <p className="truncate max-sm:w-full">
          {current === highest && "Highest: "}
          {shown?.label} <span className="font-medium text-ink">{formatValue(unit, shown?.value)}</span> ·{" "}
          {notes.join(" · ")}
        </p>
        <p className="flex items-center gap-2">
          {formatValue(unit, low)}
          <span
            aria-hidden
            className="h-2 w-24 rounded-xs"
            style={{ background: `linear-gradient(to right, ${shade(0)}, ${shade(1)})` }}
          />
          {formatValue(unit, high)}
        </p>
      </div>
    </>
  );
}
