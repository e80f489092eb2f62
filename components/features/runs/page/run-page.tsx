"use client";

import { usePathname, useSearchParams } from "next/navigation";
import type { ReactElement } from "react";
import { api, ApiError } from "@/components/data/api";
import { useRead } from "@/components/data/use-read";
import { StatusBadge } from "@/components/features/requests/status-badge";
import { PanelEmpty, PanelError } from "@/components/panels/panel-message";
import { formatTime } from "@/components/ui/format-time";
import { BackLink } from "@/components/ui/back-link";
import { PageHeader } from "@/components/ui/page-header";
import { Skeleton } from "@/components/ui/skeleton";
import { CARD } from "@/components/ui/styles";
import { isDotSegment, nameInPath } from "@/components/view/addresses";
import { useView } from "@/components/view/use-view";
import { RunView } from "./run-view";

function NoRun({ error, retry }: { error: Error | null; retry(): void }): ReactElement {
  const isMissing = error instanceof ApiError && error.status === 404;
  return (
    <div aria-busy={!error} className={`${CARD} flex min-h-64`}>
      {!error && <Skeleton className="m-4 flex-1" />}
      {error && (isMissing ? <PanelEmpty hint={error.message} /> : <PanelError {...{ error, retry }} />)}
    </div>
  );
}

export function RunPage(): ReactElement {
  const id = nameInPath("/runs/", usePathname(), useSearchParams());
  const { href, timezone } = useView();
  const place = isDotSegment(id) ? { path: { trace_id: "-" }, query: { lookup: id } } : { path: { trace_id: id } };
  const {
    data: run,
    error,
    refetch,
  } = useRead({
    queryKey: ["GET /api/v1/runs/{trace_id}", id],
    read: (asking) => api("GET /api/v1/runs/{trace_id}", { ...place, ...asking }),
  });

  return (
    <div className="grid grid-cols-1 gap-4">
      <div>
        <BackLink href={href("/runs")} className="mb-1">
          Runs
        </BackLink>
        <PageHeader
          title={run?.name ?? <span className="font-mono text-lg">{id}</span>}
          description={
            run ? (
              <span className="flex flex-wrap items-center gap-2">
                <StatusBadge status={run.status} />
                <time dateTime={run.timestamp}>{formatTime(run.timestamp, timezone, "full")}</time>
              </span>
            ) : (
              "\u00a0"
            )
          }
        />
      </div>
      {run ? <RunView key={id} run={run} /> : <NoRun error={error} retry={refetch} />}
    </div>
  );
}
