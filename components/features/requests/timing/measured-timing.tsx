import type { ReactNode } from "react";
import { Panel } from "@/components/panels/panel";
import { HintText } from "@/components/panels/panel-message";
import type { ApiRow } from "@/lib/trace/present";
import { measuredSegments, timingsConflict } from "@/lib/trace/timing/segments";
import { Waterfall } from "./waterfall";

function caveat(row: ApiRow): string | null {
  if (timingsConflict(row))
    return "`queue_ms`, `ttft_ms` and `duration_ms` are out of order, so the attempt is not split.";
  if (row.kind !== "llm") return null;
  if (row.streaming === false) return "Not streamed: the caller saw nothing until the end.";
  if (row.ttft_ms === null)
    return row.status === "ok"
      ? "Send `ttft_ms` to split this attempt at its first token."
      : "No first token was recorded.";
  if (row.duration_ms === null) return "The end was not measured. Send `duration_ms` to see the decode.";
  return row.queue_ms === null ? "No queue was measured, so any queueing is inside the first token." : null;
}

export function MeasuredTiming({ row }: { row: ApiRow }): ReactNode {
  const segments = measuredSegments(row);
  const note = caveat(row);
  return (
    <Panel
      title="Where the time went"
      description={note && segments.length > 0 && <HintText hint={note} />}
      minHeight={0}
      empty={segments.length === 0 && "There is nothing to draw. Send `duration_ms` and `ttft_ms`."}
    >
      <Waterfall segments={segments} timeoutMs={row.timeout_ms} />
    </Panel>
  );
}
