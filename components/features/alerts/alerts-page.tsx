import type { ReactElement } from "react";
import { PageHeader } from "@/components/ui/page-header";
import { FiringPanel } from "./firing-panel";
import { HistoryPanel } from "./history-panel";
import { ObjectivesPanel } from "./objectives-panel";
import { RulesPanel } from "./rules-panel";
import { SilencesPanel } from "./silences-panel";

export function AlertsPage(): ReactElement {
  return (
    <div className="space-y-4">
      <PageHeader
        title="Alerts"
        description="One message when something goes wrong, with its diagnosis, and one when it recovers."
      />
      <FiringPanel />
      <RulesPanel kind="rule" />
      <RulesPanel kind="budget" />
      <ObjectivesPanel />
      <SilencesPanel />
      <HistoryPanel />
    </div>
  );
}
