"use client";

import Link from "next/link";
import type { ReactElement } from "react";
import { diagnoseLink } from "@/components/features/diagnosis/diagnose-link";
import { DiagnosisSkeleton } from "@/components/features/diagnosis/diagnosis-skeleton";
import { DiagnosisView } from "@/components/features/diagnosis/diagnosis-view";
import { PanelError } from "@/components/panels/panel-message";
import { BackLink } from "@/components/ui/back-link";
import { formatTime } from "@/components/ui/format-time";
import { PageHeader } from "@/components/ui/page-header";
import { CARD } from "@/components/ui/styles";
import { useView, useViewSource } from "@/components/view/use-view";
import { rangeOf } from "@/lib/base/time-range";
import type { Incident } from "@/lib/features/incidents/schemas";
import { IncidentActions } from "./incident-actions";
import { useIncident } from "./use-incidents";

function SavedIncident({ incident }: { incident: Incident }): ReactElement {
  const { timezone } = useView();
  const { state } = useViewSource();
  const { diagnosis, charts } = incident.snapshot;
  const { window, baseline, filters } = diagnosis;
  return (
    <>
      <PageHeader
        title={incident.title}
        description={
          <>
            Figures as saved on {formatTime(incident.created_at, timezone)}.{" "}
            <Link
              href={diagnoseLink({ ...state, filters }, rangeOf(window), rangeOf(baseline))}
              prefetch={false}
              className="underline decoration-line-strong underline-offset-4 hover:text-ink"
            >
              Diagnose again
            </Link>
          </>
        }
        actions={<IncidentActions incident={incident} />}
      />
      <DiagnosisView {...{ diagnosis, charts }}>
        {incident.notes.trim() && (
          <section aria-label="Notes" className={`${CARD} px-4 py-3.5 sm:px-5`}>
            <h2 className="font-semibold">Notes</h2>
            <p className="mt-1 max-w-3xl leading-6 wrap-anywhere whitespace-pre-wrap text-ink-soft">{incident.notes}</p>
          </section>
        )}
      </DiagnosisView>
    </>
  );
}

export function IncidentPage({ id }: { id: string }): ReactElement {
  const { href } = useView();
  const { data, error, isPending, refetch } = useIncident(id);
  return (
    <div aria-busy={isPending} className="grid grid-cols-1 gap-4">
      <BackLink href={href("/incidents")} className="-mb-1 justify-self-start">
        Incidents
      </BackLink>
      {data ? <SavedIncident incident={data} /> : <PageHeader title="Incident" description={"\u00a0"} />}
      {isPending && <DiagnosisSkeleton />}
      {error && !data && (
        <div className={`${CARD} flex min-h-56`}>
          <PanelError error={error} retry={refetch} />
        </div>
      )}
    </div>
  );
}
