"use client";

import { BellOff } from "lucide-react";
import Link from "next/link";
import { type ReactElement, useState } from "react";
import { useMay } from "@/components/data/caller";
import { Panel } from "@/components/panels/panel";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import type { FiringAlert } from "@/lib/features/alerts/schemas";
import { DiagnosisLine } from "./diagnosis-line";
import { NewSilence } from "./new-silence";
import { Row, RowList, Time } from "./row";
import { useFiring } from "./use-alerts";

const SHOWN_AT_FIRST = 8;

function FiringRow({ alert }: { alert: FiringAlert }): ReactElement {
  const { title, summary, path, rule, group, fired_at, unknown_since, silenced_until, diagnosis } = alert;
  const mayEdit = useMay("edit");
  const silence = (
    <Button size="sm" variant="ghost" aria-label={`Silence ${title}`}>
      <BellOff aria-hidden />
      Silence
    </Button>
  );
  return (
    <Row
      title={
        rule.condition.type === "objective" ? (
          <Link href={`/objectives/${rule.id}`} prefetch={false} className="hover:underline">
            {title}
          </Link>
        ) : (
          title
        )
      }
      badges={
        <>
          {alert.covers === "warning" ? <Badge tone="warn">Near its limit</Badge> : <Badge tone="bad">Firing</Badge>}
          {unknown_since && (
            <Badge tone="warn">
              Not judged since <Time at={unknown_since} />
            </Badge>
          )}
          {silenced_until && (
            <Badge>
              Silenced until <Time at={silenced_until} />
            </Badge>
          )}
        </>
      }
      aside={
        <>
          Since <Time at={fired_at} />
        </>
      }
      actions={
        <>
          {mayEdit && !silenced_until && <NewSilence trigger={silence} ruleId={rule.id} group={group} />}
          {path !== "/alerts" && (
            <Button asChild size="sm">
              <Link href={path} prefetch={false} aria-label={`Investigate ${title}`}>
                Investigate
              </Link>
            </Button>
          )}
        </>
      }
    >
      <p className="text-ink-soft">{unknown_since ? `When last judged: ${summary}` : summary}</p>
      <DiagnosisLine diagnosis={diagnosis} />
    </Row>
  );
}

export function FiringPanel(): ReactElement {
  const query = useFiring();
  const [showsAll, setShowsAll] = useState(false);
  const alerts = query.data ? [...query.data.alerts, ...query.data.warnings] : [];
  const shown = showsAll ? alerts : alerts.slice(0, SHOWN_AT_FIRST);
  return (
    <Panel title="Firing" flush minHeight={56} queries={[query]} empty={alerts.length === 0 && "Nothing is firing."}>
      <RowList label="Firing alerts">
        {shown.map((alert) => (
          <FiringRow key={alert.alert_id} alert={alert} />
        ))}
      </RowList>
      {shown.length < alerts.length && (
        <div className="border-t px-2 py-1.5">
          <Button size="sm" variant="ghost" onClick={() => setShowsAll(true)}>
            Show all {alerts.length}
          </Button>
        </div>
      )}
    </Panel>
  );
}
