"use client";

import { Check, Clock, type LucideIcon, Minus, X } from "lucide-react";
import Link from "next/link";
import { type ReactElement, type ReactNode, useState } from "react";
import { Panel } from "@/components/panels/panel";
import { Badge, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/select";
import type { AlertEvent, Delivery, EventType } from "@/lib/features/alerts/schemas";
import { formatCount } from "@/lib/query/format-value";
import { DiagnosisLine } from "./diagnosis-line";
import { Row, RowList, Time } from "./row";
import { useHistory, useWatchers } from "./use-alerts";

const EVENTS: Record<EventType, [label: string, Tone]> = {
  warning: ["Warned", "warn"],
  firing: ["Fired", "bad"],
  recovered: ["Recovered", "good"],
  ended: ["Ended", "neutral"],
};

const STATUSES: Record<Delivery["status"], [words: string, LucideIcon, className: string]> = {
  delivered: ["Delivered to", Check, "text-good"],
  pending: ["Waiting for", Clock, "text-warn"],
  failed: ["Not delivered to", X, "text-bad"],
  cancelled: ["Not sent to", Minus, ""],
};

function DeliveryLine({ delivery }: { delivery: Delivery }): ReactElement {
  const { status, destination_name, attempts, result, next_attempt_at } = delivery;
  const [words, Icon, className] = STATUSES[status];
  return (
    <p className="flex gap-1.5 text-xs">
      <Icon aria-hidden className={`mt-px size-3.5 shrink-0 ${className}`} />
      <span>
        {words} {destination_name}
        {attempts > 1 && `, after ${formatCount(attempts, "attempt")}`}. {status !== "delivered" && result}
        {result && next_attempt_at && (
          <>
            {" "}
            Next attempt: <Time at={next_attempt_at} />.
          </>
        )}
      </span>
    </p>
  );
}

function EventRow({ event }: { event: AlertEvent }): ReactElement {
  const { type, at, title, summary, path, silenced, diagnosis, deliveries } = event;
  const [label, tone] = EVENTS[type];
  return (
    <Row
      title={
        path === "/alerts" ? (
          title
        ) : (
          <Link href={path} prefetch={false} className="hover:underline">
            {title}
          </Link>
        )
      }
      badges={
        <>
          <Badge tone={tone}>{label}</Badge>
          {silenced && <Badge>Silenced</Badge>}
        </>
      }
      aside={<Time at={at} />}
    >
      <p>{summary}</p>
      <DiagnosisLine diagnosis={diagnosis} />
      {deliveries.map((delivery) => (
        <DeliveryLine key={delivery.id} delivery={delivery} />
      ))}
    </Row>
  );
}

interface HistoryProps {
  /** Null for every rule and objective. */
  ruleId: string | null;
  title: string;
  actions?: ReactNode;
}

export function AlertHistory({ ruleId, title, actions }: HistoryProps): ReactElement {
  const query = useHistory(ruleId);
  const events = query.data?.pages.flatMap((page) => page.events) ?? [];
  return (
    <Panel
      {...{ title, actions }}
      description="The last 90 days, with the result of each message."
      flush
      minHeight={56}
      queries={[query]}
      empty={events.length === 0 && "Nothing has fired."}
    >
      <RowList label={title}>
        {events.map((event) => (
          <EventRow key={event.id} event={event} />
        ))}
      </RowList>
      {query.hasNextPage && (
        <div className="border-t px-2 py-1.5">
          <Button
            size="sm"
            variant="ghost"
            disabled={query.isFetchingNextPage}
            onClick={() => void query.fetchNextPage()}
          >
            Show older
          </Button>
        </div>
      )}
    </Panel>
  );
}

export function HistoryPanel(): ReactElement {
  const rules = useWatchers();
  const [chosen, setChosen] = useState("");
  const ruleId = rules.some(({ id }) => id === chosen) ? chosen : "";
  const options = [{ value: "", label: "All rules" }, ...rules.map(({ id, name }) => ({ value: id, label: name }))];
  return (
    <AlertHistory
      title="History"
      ruleId={ruleId || null}
      actions={rules.length > 1 && <Select label="History of" value={ruleId} options={options} onChange={setChosen} />}
    />
  );
}
