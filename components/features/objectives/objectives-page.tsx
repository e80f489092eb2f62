"use client";

import { Plus, Target } from "lucide-react";
import Link from "next/link";
import { type ReactElement, type ReactNode, useState } from "react";
import { useMay } from "@/components/data/caller";
import { PanelError } from "@/components/panels/panel-message";
import { Button } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { Loading } from "@/components/ui/read-progress";
import { CARD } from "@/components/ui/styles";
import { useView } from "@/components/view/use-view";
import type { TrackedObjective } from "@/lib/features/objectives/schemas";
import { ObjectiveDialog } from "./form/objective-dialog";
import { ClampedNote, StandingBadges, StandingFigures } from "./standing";
import { objectivePath, useObjectives } from "./use-objectives";
import { objectiveText } from "./wording";

function ObjectiveRow({ objective }: { objective: TrackedObjective }): ReactElement {
  const { href } = useView();
  return (
    <li className="relative grid items-center gap-x-8 gap-y-3 px-4 py-3.5 first:rounded-t-xl last:rounded-b-xl hover:bg-subtle/50 lg:grid-cols-[minmax(0,1fr)_24rem]">
      <div className="min-w-0 space-y-1 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Link
            href={href(objectivePath(objective.id))}
            prefetch={false}
            className="min-w-0 font-medium after:absolute after:inset-0"
          >
            {objective.name}
          </Link>
          <StandingBadges of={objective} />
        </div>
        <p className="text-ink-muted">{objectiveText(objective)}</p>
        <ClampedNote period={objective.period} />
      </div>
      <StandingFigures {...objective} />
    </li>
  );
}

function NoObjectives({ mayEdit }: { mayEdit: boolean }): ReactElement {
  return (
    <div className={`${CARD} grid justify-items-center gap-2 px-6 py-12 text-center`}>
      <Target aria-hidden strokeWidth={1.5} className="size-6 text-ink-muted" />
      <h2 className="font-semibold">No objectives yet</h2>
      <p className="max-w-lg leading-6 text-ink-muted">
        An objective is a promise, such as “99% of chat calls start answering within 2 s”. The other 1% is its budget
        for bad calls. You see how much is left, and get an alert when it goes too fast.
      </p>
      <p className="max-w-lg leading-6 text-ink-muted">
        {mayEdit ? "Try one against the last 28 days before you save it." : "A member or an admin can add one."}
      </p>
    </div>
  );
}

export function ObjectivesPage(): ReactElement {
  const { data, error, isPending, progress, refetch } = useObjectives();
  const mayEdit = useMay("edit");
  const [isAdding, setAdding] = useState(false);

  function body(): ReactNode {
    if (error)
      return (
        <div className={`${CARD} flex min-h-56`}>
          <PanelError error={error} retry={refetch} />
        </div>
      );
    if (!data) return <Loading progress={progress} className="h-56" />;
    if (data.objectives.length === 0) return <NoObjectives mayEdit={mayEdit} />;
    return (
      <ul aria-label="Objectives" className={`${CARD} divide-y`}>
        {data.objectives.map((objective) => (
          <ObjectiveRow key={objective.id} objective={objective} />
        ))}
      </ul>
    );
  }

  return (
    <div aria-busy={isPending} className="grid grid-cols-1 gap-4">
      <PageHeader
        title="Objectives"
        description="What you promise users, and how much room is left for bad calls."
        actions={
          mayEdit && (
            <Button variant="primary" onClick={() => setAdding(true)}>
              <Plus aria-hidden />
              New objective
            </Button>
          )
        }
      />
      {body()}
      {isAdding && <ObjectiveDialog objective={null} onClose={() => setAdding(false)} />}
    </div>
  );
}
