"use client";

import clsx from "clsx";
import { CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import { Panel } from "@/components/panels/panel";
import { Badge, type Tone } from "@/components/ui/badge";
import { formatValue } from "@/lib/query/format-value";
import { LIMIT_ADVICE } from "@/lib/trace/limits/advice";
import type { ApiRow } from "@/lib/trace/present";
import { RowCost } from "../cost/row-cost";
import { rowTitle } from "../row-title";
import { StatusBadge } from "../status-badge";
import { useRequestRows } from "../use-request-rows";
import { describeCall } from "./describe-call";
import { type JudgedAttempt, judgeRetries, type RetryVerdict } from "./judge-retries";

const VERDICTS: Record<NonNullable<RetryVerdict>, [Tone, string]> = {
  early: ["warn", "Retried too early"],
  futile: ["bad", "Waiting could not help"],
  failover: ["neutral", "Failed over"],
  overlapped: ["neutral", "Sent before it ended"],
};

function Wait({ row, waitedMs, verdict }: JudgedAttempt): ReactNode {
  return (
    <p className="flex flex-wrap items-center gap-x-2 gap-y-1 py-1.5 pl-3 text-xs text-ink-muted">
      <CornerDownRight aria-hidden className="size-3" />
      <span>
        {waitedMs === null ? "Wait unknown" : `Waited ${formatValue("ms", waitedMs)}`} ·{" "}
        {row.retry_after_ms === null ? "none stated" : `stated ${formatValue("ms", row.retry_after_ms)}`}
      </span>
      {verdict && <Badge tone={VERDICTS[verdict][0]}>{VERDICTS[verdict][1]}</Badge>}
    </p>
  );
}

export function Attempts({ row: current, onSelect }: { row: ApiRow; onSelect(row: ApiRow): void }): ReactNode {
  const query = useRequestRows(current.id);
  const attempts = judgeRetries(query.data?.rows.filter(({ id }) => id === current.id) ?? []);
  if (attempts.length < 2 && current.retry_count === 0 && !query.error) return null;
  const missing = (attempts.at(-1)?.row.retry_count ?? -1) + 1 - attempts.length;
  // Of a list that was cut, the last attempt is not known.
  const call = query.data?.truncated ? null : describeCall(attempts.map(({ row }) => row));
  return (
    <Panel
      title="Attempts"
      description={missing > 0 && `${missing} of the earlier attempts did not reach Tokenscope under this id.`}
      queries={[query]}
      minHeight={48}
    >
      {call && (
        <p className="mb-3 text-ink-soft">
          <span className="font-medium text-ink">{call.outcome}</span> {call.wait}
        </p>
      )}
      <ol>
        {attempts.map((attempt, at) => {
          const { row } = attempt;
          const isCurrent = row.retry_count === current.retry_count;
          return (
            <li key={row.retry_count}>
              <button
                type="button"
                aria-current={isCurrent || undefined}
                onClick={() => onSelect(row)}
                className={clsx(
                  "flex h-9 w-full items-center gap-2 rounded-lg border px-2.5 text-left whitespace-nowrap tabular-nums",
                  isCurrent ? "border-accent/40 bg-accent-wash" : "hover:bg-subtle",
                )}
              >
                <span className="font-medium">
                  <span className="sr-only">Attempt </span>
                  {row.retry_count + 1}
                </span>
                <StatusBadge status={row.status} />
                <span className="mr-auto truncate text-ink-soft normal-nums">
                  {rowTitle(row)}
                  {row.limit_class && ` · ${LIMIT_ADVICE[row.limit_class].label}`}
                </span>
                <span className="text-xs">{formatValue("ms", row.duration_ms)}</span>
                <span className="min-w-16 text-right text-xs">
                  <RowCost row={row} />
                </span>
              </button>
              {at < attempts.length - 1 && <Wait {...attempt} />}
            </li>
          );
        })}
      </ol>
    </Panel>
  );
}
