"use client";

import type { ReactElement } from "react";
import { ApiError } from "@/components/data/api";
import { useMay } from "@/components/data/caller";
import { PanelError } from "@/components/panels/panel-message";
import { BackLink } from "@/components/ui/back-link";
import { PageHeader } from "@/components/ui/page-header";
import { Skeleton } from "@/components/ui/skeleton";
import { CARD } from "@/components/ui/styles";
import { useBoard } from "../use-boards";
import { keptDraft } from "./kept-draft";
import { OpenBoard } from "./open-board";

export function BoardPage({ id }: { id: string }): ReactElement {
  const { data, error, isPending, refetch } = useBoard(id);
  const mayEdit = useMay("edit");
  const deleted = error instanceof ApiError && error.status === 404;
  // Unsaved work on a deleted board can still become a new one.
  const board = data ?? (deleted && mayEdit ? keptDraft(id)?.base : undefined);
  if (board) return <OpenBoard key={id} {...{ board, deleted }} />;
  return (
    <div aria-busy={isPending} className="grid grid-cols-1 gap-4">
      <div className="-mb-1 flex">
        <BackLink href="/dashboards">Dashboards</BackLink>
      </div>
      <PageHeader title="Dashboard" description={"\u00a0"} />
      {error ? (
        <div className={`${CARD} flex min-h-56`}>
          <PanelError error={error} retry={refetch} />
        </div>
      ) : (
        <Skeleton className="h-96" />
      )}
    </div>
  );
}
