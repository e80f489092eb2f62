"use client";

import type { ReactNode } from "react";
import { diagnoseLink, trafficFilters } from "@/components/features/diagnosis/diagnose-link";
import { useViewSource } from "@/components/view/use-view";
import { ViewContext } from "@/components/view/view-context";
import { DEFAULT_VIEW } from "@/components/view/view-state";
import type { TimeRange } from "@/lib/base/time-range";
import type { TrackedObjective } from "@/lib/features/objectives/schemas";

/** Links inside it lead to the objective's own calls, whatever range and filters the address or a dashboard has. */
export function ObjectiveScope({ of, children }: { of: TrackedObjective; children: ReactNode }): ReactNode {
  const outer = useViewSource();
  const { filters, period } = of;
  const state = { ...DEFAULT_VIEW, timezone: outer.state.timezone, from: period.from, to: period.to, filters };
  return <ViewContext value={{ ...outer, state, fixed: {} }}>{children}</ViewContext>;
}

/** The address of a diagnosis of the scope's calls in a range, against the range before it. */
export function useDiagnoseLink(): (range: TimeRange) => string {
  const { state } = useViewSource();
  return (range) => diagnoseLink({ ...state, filters: trafficFilters(state.filters) }, range);
}
