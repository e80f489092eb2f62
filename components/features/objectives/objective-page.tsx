"use client";

import { Pencil } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactElement, useState } from "react";
import { api, ApiError } from "@/components/data/api";
import { useMay } from "@/components/data/caller";
import { DeleteDialog } from "@/components/data/form/delete-dialog";
import { AlertHistory } from "@/components/features/alerts/history-panel";
import { PanelEmpty, PanelError } from "@/components/panels/panel-message";
import { BackLink } from "@/components/ui/back-link";
import { Button } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { Loading } from "@/components/ui/read-progress";
import { CARD } from "@/components/ui/styles";
import { useView } from "@/components/view/use-view";
import type { Objective, TrackedObjective } from "@/lib/features/objectives/schemas";
import { BudgetPanel } from "./detail/budget-panel";
import { BurningNotice, BurnPanel } from "./detail/burn-panel";
import { CallsPanel } from "./detail/calls-panel";
import { TenantsPanel } from "./detail/tenants-panel";
import { ObjectiveDialog } from "./form/objective-dialog";
import { ObjectiveScope } from "./objective-scope";
import { StandingBadges } from "./standing";
import { useObjective } from "./use-objectives";
import { objectiveText } from "./wording";

function Actions({ objective }: { objective: Objective }): ReactElement {
  const router = useRouter();
  const { href } = useView();
  const [isEditing, setEditing] = useState(false);
  async function remove(): Promise<void> {
    await api("DELETE /api/v1/objectives/{id}", { path: { id: objective.id } });
    router.replace(href("/objectives"));
  }
  return (
    <>
      <Button size="sm" onClick={() => setEditing(true)}>
        <Pencil aria-hidden />
        Edit
      </Button>
      <DeleteDialog
        noun="objective"
        name={objective.name}
        consequence="Its alert ends, and dashboards that show it will say that it is gone."
        onDelete={remove}
      />
      {isEditing && <ObjectiveDialog objective={objective} onClose={() => setEditing(false)} />}
    </>
  );
}

function Heading({ objective }: { objective: TrackedObjective }): ReactElement {
  const mayEdit = useMay("edit");
  return (
    <PageHeader
      title={
        <span className="flex flex-wrap items-center gap-x-2.5">
          {objective.name}
          <StandingBadges of={objective} />
        </span>
      }
      description={<span className="wrap-anywhere">{objectiveText(objective)}</span>}
      actions={mayEdit && <Actions objective={objective} />}
    />
  );
}

function Panels({ objective }: { objective: TrackedObjective }): ReactElement {
  return (
    <ObjectiveScope of={objective}>
      <BurningNotice objective={objective} />
      <div className="grid grid-cols-1 gap-4 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <BudgetPanel objective={objective} />
        <BurnPanel objective={objective} />
        <TenantsPanel objective={objective} />
        <CallsPanel objective={objective} />
      </div>
      <AlertHistory title="Recent alerts" ruleId={objective.id} />
    </ObjectiveScope>
  );
}

export function ObjectivePage({ id }: { id: string }): ReactElement {
  const { href } = useView();
  const { data, error, isPending, progress, refetch } = useObjective(id);
  const isGone = error instanceof ApiError && error.status === 404;
  return (
    <div aria-busy={isPending} className="grid grid-cols-1 gap-4">
      <BackLink href={href("/objectives")} className="-mb-1 justify-self-start">
        Objectives
      </BackLink>
      {/* It stays through a failed refresh, which would otherwise close the form. */}
      {data && !isGone ? <Heading objective={data} /> : <PageHeader title="Objective" description={"\u00a0"} />}
      {isPending && <Loading progress={progress} className="h-96" />}
      {data && !error && <Panels objective={data} />}
      {error && (
        <div className={`${CARD} flex min-h-56`}>
          {isGone ? (
            <PanelEmpty hint="There is no such objective. It may have been deleted." />
          ) : (
            <PanelError error={error} retry={refetch} />
          )}
        </div>
      )}
    </div>
  );
}
