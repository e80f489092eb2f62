"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useEffect } from "react";
import { api } from "@/components/data/api";
import { Panel } from "@/components/panels/panel";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { formatTime } from "@/components/ui/format-time";
import { useView } from "@/components/view/use-view";
import type { Erasure } from "@/lib/features/retention/erasures/schemas";
import { NO_TENANT } from "@/lib/features/statements/schemas";
import { formatCount, formatExact } from "@/lib/query/format-value";
import { EraseUser } from "./erase-user";
import { ErasureForm } from "./erasure-form";

const ERASURES = "erasures";
const POLL_MS = 700;

const isRunning = ({ finished_at }: Erasure): boolean => finished_at === null;

/** A user's id is forgotten when the erasure ends. */
function subjectOf(erasure: Erasure): string {
  const tenant = erasure.tenant ?? NO_TENANT;
  if (erasure.user_id === null) return tenant;
  const user = isRunning(erasure) ? `User ${erasure.user_id}` : "A user";
  return erasure.every_tenant ? user : `${user} of ${tenant}`;
}

function ErasureRow({ erasure }: { erasure: Erasure }): ReactElement {
  const { rows_erased, rows_total, finished_at } = erasure;
  const subject = subjectOf(erasure);
  const { timezone } = useView();
  // Rows that arrive meanwhile go too.
  const total = rows_total === null ? null : Math.max(rows_total, rows_erased);
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1.5 border-t border-line px-4 py-3">
      <span className="min-w-0 flex-1 basis-32 font-medium wrap-anywhere">{subject}</span>
      <span className="text-ink-muted tabular-nums">
        {finished_at === null && total !== null
          ? `${formatExact("count", rows_erased)} of ${formatCount(total, "row")}`
          : formatCount(rows_erased, "row")}
        {finished_at && ` · ${formatTime(finished_at, timezone)}`}
      </span>
      {!finished_at ? (
        <Badge tone="accent">Erasing…</Badge>
      ) : rows_erased > 0 ? (
        <Badge tone="good">Erased</Badge>
      ) : (
        <Badge tone="warn">No rows matched</Badge>
      )}
      {!finished_at && (
        <progress
          aria-label={`Erasing ${subject}`}
          value={total === null ? undefined : rows_erased}
          max={total || 1}
          className="block h-1.5 w-full overflow-hidden rounded-full bg-accent/15 [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-transparent [&::-webkit-progress-value]:bg-accent"
        />
      )}
    </li>
  );
}

export function ErasurePanel(): ReactElement {
  const client = useQueryClient();
  const query = useQuery({
    queryKey: [ERASURES],
    queryFn: async ({ signal }) => (await api("GET /api/v1/erasures", { signal })).erasures,
    refetchInterval: ({ state }) => (state.data?.some(isRunning) ? POLL_MS : false),
    gcTime: 0,
  });
  const running = query.data?.filter(isRunning).length ?? 0;
  useEffect(() => {
    // When one ends, any figure that this tab has read may have moved.
    if (running > 0)
      return () => void client.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== ERASURES });
  }, [client, running]);

  return (
    <Panel
      title="Erased tenants and users"
      description="Erasing deletes their rows, totals and alerts. A tenant’s name stays only here, in the audit log and on closed statements. A user’s id is not kept."
      queries={[query]}
      empty={query.data?.length === 0 && "No tenant or user has been erased."}
      minHeight={44}
      flush
      actions={
        <div className="flex flex-wrap gap-2">
          <EraseUser />
          <FormDialog
            title="Erase a tenant"
            description="This cannot be undone. Stop its senders first: rows that arrive afterwards are stored as usual."
            trigger={<Button size="sm">Erase a tenant…</Button>}
          >
            {(close) => <ErasureForm onClose={close} />}
          </FormDialog>
        </div>
      }
    >
      <ul>
        {query.data?.map((erasure) => (
          <ErasureRow key={erasure.id} erasure={erasure} />
        ))}
      </ul>
    </Panel>
  );
}
