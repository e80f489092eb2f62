"use client";

import type { ReactElement } from "react";
import { useScoped } from "@/components/view/use-scoped";
import { needsAttention } from "@/lib/features/advice/timeouts";
import { AdvicePanels } from "./advice-panels";
import { TimeoutTable } from "./timeout-table";
import { TimeoutTrial } from "./timeout-trial";

export function TimeoutPanels(): ReactElement {
  const query = useScoped("GET /api/v1/advice/timeouts");
  return (
    <AdvicePanels
      title="Tail against budget"
      description="How long the slow attempts take, beside the timeout that they are given."
      empty="No timed attempts in this view. Send `duration_ms` and `timeout_ms` with each attempt."
      query={query}
      rows={query.data?.rows ?? []}
      isUrgent={needsAttention}
      table={(chosen, choose) => query.data && <TimeoutTable report={query.data} chosen={chosen} onChoose={choose} />}
      trialTitle="Try a timeout"
      Trial={TimeoutTrial}
    />
  );
}
