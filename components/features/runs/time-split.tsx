import clsx from "clsx";
import type { ReactNode } from "react";
import { KIND_LOOKS } from "@/components/features/requests/tree/tree-row";
import type { Run } from "@/lib/features/runs/schemas";
import { formatValue } from "@/lib/query/format-value";

export const TIME_PARTS = [
  { key: "model_ms", label: "Model", fill: KIND_LOOKS.llm.fill, meaning: "A model call was under way" },
  { key: "tool_ms", label: "Tools", fill: KIND_LOOKS.tool.fill, meaning: "A tool ran, and no model call" },
  { key: "waiting_ms", label: "Waiting", fill: "bg-(--series-other)", meaning: "Back-off, people or your own code" },
] as const;

/** A run's duration as one bar. */
export function TimeSplit({ run, className }: { run: Run; className: string }): ReactNode {
  if (!run.duration_ms) return null;
  const text = TIME_PARTS.map(({ key, label }) => `${label} ${formatValue("ms", run[key])}`).join(", ");
  return (
    <span role="img" aria-label={text} title={text} className={clsx("flex overflow-hidden rounded-xs", className)}>
      {TIME_PARTS.map(({ key, fill }) => (
        <span key={key} className={fill} style={{ width: `${(run[key]! / run.duration_ms!) * 100}%` }} />
      ))}
    </span>
  );
}
