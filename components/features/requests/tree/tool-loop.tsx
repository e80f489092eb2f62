"use client";

import Link from "next/link";
import { type ReactNode, useMemo } from "react";
import { Panel } from "@/components/panels/panel";
import { Button } from "@/components/ui/button";
import { rowKey, runLink } from "@/components/view/addresses";
import { useView } from "@/components/view/use-view";
import { formatCount } from "@/lib/query/format-value";
import type { ApiRow } from "@/lib/trace/present";
import { useRequestRows } from "../use-request-rows";
import { buildTree, type TreeLine } from "./build-tree";
import { TraceTree } from "./trace-tree";
import { hasFailed } from "./tree-row";

function summary(lines: TreeLine[], truncated: boolean): string {
  const ofKind = (kind: string): number =>
    new Set(lines.filter(({ row }) => row.kind === kind).map(({ row }) => row.id)).size;
  const failed = lines.filter(hasFailed).length;
  const counts = `${formatCount(ofKind("llm"), "model call")}, ${formatCount(ofKind("tool"), "tool call")}, ${formatCount(failed, "failure")}.`;
  return truncated ? `Only the oldest ${formatCount(lines.length, "row")}: ${counts}` : counts;
}

interface Props {
  traceId: string;
  current: ApiRow;
  onSelect(row: ApiRow): void;
}

/** Nothing is shown for a trace that is only this request. */
export function ToolLoop({ traceId, current, onSelect }: Props): ReactNode {
  const { href } = useView();
  const query = useRequestRows(traceId);
  const { data } = query;
  const lines = useMemo(
    () =>
      buildTree(
        data?.rows.filter((row) => row.trace_id === traceId || (row.id === traceId && row.trace_id === null)) ?? [],
      ),
    [data, traceId],
  );
  if (!query.error && lines.every(({ row, fault }) => row.id === current.id && !fault)) return null;
  return (
    <Panel
      title="Tool loop"
      description={data && summary(lines, data.truncated ?? false)}
      actions={
        lines.some(({ row }) => row.kind === "llm") && (
          <Button asChild size="sm">
            <Link href={href(...runLink(traceId))} prefetch={false}>
              Open the run
            </Link>
          </Button>
        )
      }
      queries={[query]}
      minHeight={0}
    >
      <TraceTree lines={lines} currentKey={rowKey(current)} onSelect={onSelect} />
    </Panel>
  );
}
