"use client";

import type { ReactElement } from "react";
import { CartesianGrid, Scatter, ScatterChart, type ScatterShapeProps, Tooltip, XAxis, YAxis } from "recharts";
import { formatTime } from "@/components/ui/format-time";
import { FLOATING } from "@/components/ui/styles";
import { DISTRIBUTION_INFO } from "@/lib/query/distribution-metrics";
import { formatTick, formatValue } from "@/lib/query/format-value";
import type { RowDistribution } from "@/lib/query/measures";
import { AXIS_STYLE, axisWidth, GRID_COLOR } from "./axis-style";
import { logTicks, type ScatterPoint } from "./prepare-scatter";
import { Swatch } from "./swatch";
import { useSize } from "./use-size";

interface Props {
  points: ScatterPoint[];
  x: RowDistribution;
  y: RowDistribution;
  timezone: string;
  onOpen(point: ScatterPoint): void;
}

function Dot({ cx, cy, payload }: ScatterShapeProps): ReactElement {
  const { color } = payload as ScatterPoint;
  // The clear stroke widens what the pointer can hit.
  return (
    <circle
      cx={cx}
      cy={cy}
      r={2.5}
      fill={color}
      fillOpacity={0.65}
      stroke="transparent"
      strokeWidth={6}
      className="cursor-pointer"
    />
  );
}

/** One dot for each call, on log scales, so that a long tail does not flatten the rest. A click opens the call. */
export function ScatterPlot({ points, timezone, onOpen, ...fields }: Props): ReactElement {
  const [ref, { width, height }] = useSize();
  const info = { x: DISTRIBUTION_INFO[fields.x], y: DISTRIBUTION_INFO[fields.y] };

  function axis(key: "x" | "y"): object {
    const ticks = logTicks(points.map((point) => point[key]));
    const tickFormatter = (tick: number): string => formatTick(info[key].unit, tick).replace(" ", "\u00a0");
    return {
      ...AXIS_STYLE,
      dataKey: key,
      type: "number",
      scale: "log",
      domain: [ticks[0], ticks.at(-1)],
      ticks,
      tickFormatter,
      interval: 0,
    };
  }

  function reading(point: ScatterPoint | undefined): ReactElement | null {
    if (!point) return null;
    return (
      <div className={`${FLOATING} space-y-1 px-2.5 py-2 *:text-xs`}>
        <p className="flex items-center gap-1.5 font-medium">
          <Swatch color={point.color} />
          {point.model}
        </p>
        {(["y", "x"] as const).map((key) => (
          <p key={key} className="flex justify-between gap-4 text-ink-soft">
            {info[key].label}
            <span className="font-medium text-ink">{formatValue(info[key].unit, point[key])}</span>
          </p>
        ))}
        <p className="text-ink-muted">{formatTime(point.timestamp, timezone, "second")}</p>
      </div>
    );
  }

  const caption = { ...AXIS_STYLE.tick, value: `${info.x.label} (${info.x.unit})`, position: "insideBottom" } as const;
  return (
    <div
      ref={ref}
      role="img"
      aria-label={`${info.y.label} against ${info.x.label.toLowerCase()}`}
      className="relative min-h-0 flex-1 tabular-nums select-none"
    >
      <div className="absolute inset-0 overflow-hidden **:outline-none">
        {width > 0 && (
          <ScatterChart
            {...{ width, height }}
            margin={{ top: 8, right: 16, bottom: 0, left: 0 }}
            accessibilityLayer={false}
          >
            <CartesianGrid stroke={GRID_COLOR} syncWithTicks />
            <XAxis {...axis("x")} height={38} label={caption} />
            <YAxis {...axis("y")} width={axisWidth(["100 ms"])} />
            <Tooltip cursor={false} isAnimationActive={false} content={({ payload }) => reading(payload[0]?.payload)} />
            <Scatter
              data={points}
              shape={Dot}
              isAnimationActive={false}
              onClick={({ payload }) => onOpen(payload as ScatterPoint)}
            />
          </ScatterChart>
        )}
      </div>
    </div>
  );
}
