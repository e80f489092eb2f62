"use client";

import { Pause, Pencil, Play } from "lucide-react";
import type { ReactElement } from "react";
import { useMay } from "@/components/data/caller";
import { ErrorText } from "@/components/data/form/error-text";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import type { AlertRule, DestinationName } from "@/lib/features/alerts/schemas";
import { ruleText, unpricedText } from "@/lib/features/alerts/wording";
import { ConfirmDelete } from "./confirm-delete";
import { Row } from "./row";
import { LastFigures, RuleBadge } from "./rule-status";
import { useSend } from "./use-alerts";

interface Props {
  rule: AlertRule;
  destinations: DestinationName[];
  onEdit(): void;
}

/** What a rule watches, whom it tells, and what its last check could not see. */
export function RuleLines({ rule, destinations }: Omit<Props, "onEdit">): ReactElement {
  const { condition, destination_ids, last_check } = rule;
  const told = destinations.filter((each) => destination_ids.includes(each.id)).map((each) => each.name);
  return (
    <>
      <p>
        {ruleText(condition)} · {told.length > 0 ? `Notifies ${told.join(", ")}` : "Notifies nobody"}
      </p>
      {last_check?.error && <p className="text-xs text-warn">{last_check.error}</p>}
      {last_check?.unpriced_requests ? (
        <p className="text-xs text-warn">{unpricedText(last_check.unpriced_requests)}</p>
      ) : null}
    </>
  );
}

export function RuleRow({ rule, destinations, onEdit }: Props): ReactElement {
  const { id, name, condition, paused } = rule;
  const mayEdit = useMay("edit");
  const send = useSend();
  const change = useAction(() => send("PATCH /api/v1/alerts/rules/{id}", { path: { id }, body: { paused: !paused } }));
  const [verb, Icon] = paused ? (["Resume", Play] as const) : (["Pause", Pause] as const);
  return (
    <Row
      title={name}
      badges={<RuleBadge rule={rule} />}
      aside={<LastFigures rule={rule} />}
      actions={
        mayEdit && (
          <>
            <Button variant="ghost" size="icon" aria-label={`Edit ${name}`} title="Edit" onClick={onEdit}>
              <Pencil aria-hidden />
            </Button>
            <Button
              variant="ghost"
              size="icon"
              aria-label={`${verb} ${name}`}
              title={verb}
              onClick={() => change.run()}
            >
              <Icon aria-hidden />
            </Button>
            <ConfirmDelete
              noun={condition.type === "budget" ? "budget" : "rule"}
              name={name}
              route="DELETE /api/v1/alerts/rules/{id}"
              id={id}
              consequence="Its alerts end, and whoever was told of them is told so. Its history stays."
            />
          </>
        )
      }
    >
      <RuleLines {...{ rule, destinations }} />
      <ErrorText error={change.error} />
    </Row>
  );
}
