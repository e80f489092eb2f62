"use client";

import clsx from "clsx";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { rowKey } from "@/components/view/addresses";
import { formatCount } from "@/lib/query/format-value";
import { TimeAxis } from "../timing/time-axis";
import { type RowOutline, type TreeLine, visibleLines } from "./build-tree";
import { FAILED_FILL, KIND_LOOKS, TRACK_WIDTH, TreeRow } from "./tree-row";

const LEGEND = [...Object.values(KIND_LOOKS), { label: "Failed", fill: FAILED_FILL }];

interface Props<Row extends RowOutline> {
  lines: TreeLine<Row>[];
  currentKey: string;
  linesAtOnce?: number;
  onSelect(row: Row): void;
}

export function TraceTree<Row extends RowOutline>(props: Props<Row>): ReactNode {
  const { lines, currentKey, linesAtOnce = 1200, onSelect } = props;
  const [collapsed, setCollapsed] = useState<string[]>([]);
  const [drawn, setDrawn] = useState({ from: 0, to: linesAtOnce, placedFor: "" });
  const list = useRef<HTMLUListElement>(null);
  const end = lines.reduce((latest, { start, row }) => Math.max(latest, start + (row.duration_ms ?? 0)), 0);
  const visible = visibleLines(lines, ({ row }) => collapsed.includes(rowKey(row)));
  const from = drawn.from < visible.length ? drawn.from : 0;
  const shown = visible.slice(from, drawn.to);
  const later = visible.length - from - shown.length;

  // Drawing every line up to a late row would take seconds, so the drawn part moves to it.
  const at = visible.findIndex(({ row }) => rowKey(row) === currentKey);
  if (at >= 0 && drawn.placedFor !== currentKey) {
    const start = Math.max(0, at - linesAtOnce / 2);
    const part = at >= from && at < drawn.to ? drawn : { from: start, to: start + linesAtOnce };
    setDrawn({ ...part, placedFor: currentKey });
  }

  // Scrolls the list alone: scrollIntoView would move the page too.
  useEffect(() => {
    const [box, item] = [list.current, list.current?.querySelector("[aria-current]")?.closest("li")];
    if (!box || !item) return;
    const top = item.offsetTop - box.scrollTop;
    if (top < 0 || top + item.offsetHeight > box.clientHeight) box.scrollTop = item.offsetTop - box.clientHeight / 2;
  }, [drawn.placedFor]);

  return (
    <div className="@container -mx-1.5">
      {from > 0 && (
        <Button variant="ghost" size="sm" onClick={() => setDrawn({ ...drawn, from: Math.max(0, from - linesAtOnce) })}>
          Show more of the {formatCount(from, "earlier row")}
        </Button>
      )}
      <ul ref={list} className="relative max-h-104 overflow-y-auto [scrollbar-gutter:stable]">
        {shown.map((line) => {
          const key = rowKey(line.row);
          const isCollapsed = collapsed.includes(key);
          return (
            <TreeRow
              key={key}
              line={line}
              end={end}
              current={key === currentKey}
              collapsed={isCollapsed}
              onToggle={() =>
                setCollapsed(isCollapsed ? collapsed.filter((other) => other !== key) : [...collapsed, key])
              }
              onSelect={() => onSelect(line.row)}
            />
          );
        })}
      </ul>
      <div className="mt-1 flex items-start overflow-hidden [scrollbar-gutter:stable]">
        <p aria-hidden className="flex flex-1 flex-wrap gap-x-3 pt-1 pl-1.5 text-[11px] text-ink-muted">
          {LEGEND.map(({ label, fill }) => (
            <span key={label} className="flex items-center gap-1">
              <span className={clsx("size-2 rounded-xs", fill)} />
              {label}
            </span>
          ))}
        </p>
        <TimeAxis end={end} className={clsx("mr-16", TRACK_WIDTH)} />
      </div>
      {later > 0 && (
        <Button variant="ghost" size="sm" onClick={() => setDrawn({ ...drawn, to: drawn.to + linesAtOnce })}>
          Show more of the {formatCount(later, "later row")}
        </Button>
      )}
    </div>
  );
}
