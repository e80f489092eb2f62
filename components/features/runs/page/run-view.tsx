"use client";

import { useRouter } from "next/navigation";
import { type ReactElement, useMemo, useRef, useState } from "react";
import { buildTree } from "@/components/features/requests/tree/build-tree";
import { TraceTree } from "@/components/features/requests/tree/trace-tree";
import { Panel } from "@/components/panels/panel";
import { rowKey, rowLink } from "@/components/view/addresses";
import { useView } from "@/components/view/use-view";
import type { RunDetail, RunFinding } from "@/lib/features/runs/detail/schemas";
import { formatCount, formatValue } from "@/lib/query/format-value";
import { TIME_PARTS, TimeSplit } from "../time-split";
import { ToolTable } from "../tool-table";
import { Findings } from "./findings";
import { RunFacts } from "./run-facts";
import { TurnPanels } from "./turn-panels";

type RowIdentity = RunFinding["row"];

const WATERFALL_LINES = 200;
const STACK = "flex min-w-0 flex-col gap-3";

function TimePanel({ run }: { run: RunDetail }): ReactElement {
  return (
    <Panel
      title="Where the time went"
      minHeight={0}
      empty={!run.duration_ms && "No time to split. Send `duration_ms` with each call and tool."}
    >
      <TimeSplit run={run} className="h-3" />
      <dl className="mt-3 grid gap-x-4 gap-y-2 sm:grid-cols-3">
        {TIME_PARTS.map(({ key, label, fill, meaning }) => (
          <div key={key}>
            <dt className="flex items-center gap-1.5 text-xs text-ink-soft">
              <span aria-hidden className={`size-2 rounded-xs ${fill}`} />
              {label}
            </dt>
            <dd className="tabular-nums">
              <span className="text-[15px] font-semibold">{formatValue("ms", run[key])}</span>{" "}
              <span className="text-xs text-ink-muted">{formatValue("ratio", run[key]! / run.duration_ms!)}</span>
            </dd>
            <dd className="text-xs text-ink-muted">{meaning}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}

export function RunView({ run }: { run: RunDetail }): ReactElement {
  const router = useRouter();
  const { href } = useView();
  const lines = useMemo(() => buildTree(run.rows), [run.rows]);
  const [markedKey, setMarkedKey] = useState("");
  const waterfall = useRef<HTMLDivElement>(null);
  const open = (row: RowIdentity): void => router.push(rowLink(row, href("")));

  function show(row: RowIdentity): void {
    if (!run.rows.some((one) => rowKey(one) === rowKey(row))) return open(row);
    setMarkedKey(rowKey(row));
    waterfall.current?.scrollIntoView({ block: "nearest" });
  }

  const extent =
    run.row_count > lines.length
      ? `The oldest ${formatValue("count", lines.length)} of ${formatCount(run.row_count, "row")}. The other panels cover them all.`
      : `${formatCount(run.row_count, "row")}.`;
  return (
    <div className="grid grid-cols-1 items-start gap-3 xl:grid-cols-[minmax(0,1fr)_22rem] xl:grid-rows-[auto_1fr]">
      <Findings findings={run.findings} onShow={show} />
      <div className="min-w-0 xl:row-span-2">
        <RunFacts run={run} />
      </div>
      <div className={STACK}>
        <TimePanel run={run} />
        <TurnPanels run={run} onShow={show} />
        <div ref={waterfall} className="scroll-my-16">
          <Panel title="Waterfall" description={`${extent} Click a row to open it.`} minHeight={0}>
            <TraceTree lines={lines} currentKey={markedKey} linesAtOnce={WATERFALL_LINES} onSelect={open} />
          </Panel>
        </div>
        {run.tool_count > 0 && (
          <Panel title="Tools" flush minHeight={0}>
            <ToolTable tools={run.tools} tool_count={run.tool_count} />
          </Panel>
        )}
      </div>
    </div>
  );
}
