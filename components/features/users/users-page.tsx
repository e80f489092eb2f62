"use client";

import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactElement } from "react";
import { Panel } from "@/components/panels/panel";
import { HintText } from "@/components/panels/panel-message";
import { SharedMetrics, usePanelMetrics } from "@/components/panels/shared-metrics";
import { TimeSeriesPanel } from "@/components/panels/time-series-panel";
import { CodeBlock } from "@/components/ui/code-block";
import { PageHeader } from "@/components/ui/page-header";
import { Segmented } from "@/components/ui/segmented";
import { RankedTable } from "./ranked-table";

const COUNTS = ["users", "sessions"] as const;

const TABLES = {
  users: { field: "user_id", title: "Top users", description: "Open one for its sessions." },
  sessions: { field: "session_id", title: "Top sessions", description: "Open one for its timeline." },
} as const;

const WAYS_TO_SEND = [
  ["In a row", '{"model": "gpt-4o", "user_id": "u-7", "session_id": "s-31"}'],
  ["With the SDK", 'tracer.withContext({ user_id: "u-7", session_id: "s-31" }, answer)'],
  ["With OpenTelemetry", 'span.setAttributes({ "user.id": "u-7", "session.id": "s-31" })'],
  ["With LiteLLM", 'completion(model, messages, user="u-7", metadata={"session_id": "s-31"})'],
] as const;

function HowToSend(): ReactElement {
  return (
    <Panel title="No call in this view names its user or session" className="max-w-3xl">
      <p className="leading-6 text-ink-soft">
        <HintText hint="Send `user_id` and `session_id` to see who your heaviest users are, and to follow a conversation from call to call. Ids are stored as sent, so prefer one of your own to a name or an email address." />
      </p>
      <dl className="mt-3 mb-1 grid items-baseline gap-x-4 gap-y-2 sm:grid-cols-[auto_minmax(0,1fr)]">
        {WAYS_TO_SEND.map(([way, code]) => (
          <div key={way} className="contents">
            <dt className="text-ink-muted">{way}</dt>
            <dd>
              <CodeBlock code={code} className="rounded-md bg-subtle px-2.5 py-1.5" />
            </dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}

function Figures(): ReactElement {
  const [chosen, setChosen] = useQueryState("top", parseAsStringLiteral(COUNTS));
  const totals = usePanelMetrics({ metrics: [...COUNTS] }).data?.rows[0];
  if (totals?.users === null && totals.sessions === null && totals.requests) return <HowToSend />;

  const top = chosen ?? (totals?.users === null ? "sessions" : "users");
  const options = [
    { value: "users", label: "Users" },
    { value: "sessions", label: "Sessions" },
  ] as const;
  return (
    <div className="space-y-3">
      <div className="grid gap-3 lg:grid-cols-2">
        <TimeSeriesPanel
          metrics={["users"]}
          type="bar"
          description="Each counts once in a bar, and once in the total."
        />
        <TimeSeriesPanel metrics={["sessions"]} type="bar" description="Conversations or visits with a model call." />
      </div>
      <RankedTable
        {...TABLES[top]}
        actions={<Segmented label="Rank" value={top} options={options} onChange={(next) => void setChosen(next)} />}
      />
    </div>
  );
}

export function UsersPage(): ReactElement {
  return (
    <div className="space-y-4">
      <PageHeader title="Users" description="The people behind the calls, what they cost, and whose calls failed." />
      <SharedMetrics metrics={[...COUNTS]}>
        <Figures />
      </SharedMetrics>
    </div>
  );
}
