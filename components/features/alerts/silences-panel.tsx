"use client";

import { BellOff } from "lucide-react";
import type { ReactElement } from "react";
import { useMay } from "@/components/data/caller";
import { ErrorText } from "@/components/data/form/error-text";
import { useAction } from "@/components/data/use-action";
import { Panel } from "@/components/panels/panel";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import type { ListedSilence } from "@/lib/features/alerts/schemas";
import { groupText } from "@/lib/features/alerts/wording";
import { NewSilence } from "./new-silence";
import { Row, RowList, Time } from "./row";
import { useSend, useSilences, useWatchers } from "./use-alerts";

function SilenceRow({ silence }: { silence: ListedSilence }): ReactElement {
  const { id, rule_id, group, starts_at, ends_at, reason, created_by, rule_ids } = silence;
  const mayEdit = useMay("edit");
  const send = useSend();
  const end = useAction(() => send("DELETE /api/v1/alerts/silences/{id}", { path: { id } }));
  const rules = useWatchers();
  const rule = rules.find((each) => each.id === rule_id);
  const missed = rule_id === null ? rules.filter((each) => !rule_ids.includes(each.id)) : [];
  const title = [rule_id === null ? "Every rule and budget" : rule?.name, groupText(group)].filter(Boolean).join(" · ");
  return (
    <Row
      title={title}
      badges={rule_ids.length === 0 && <Badge tone="warn">Silences nothing</Badge>}
      aside={
        <>
          <Time at={starts_at} /> – <Time at={ends_at} />
        </>
      }
      actions={
        mayEdit && (
          <Button size="sm" aria-label={`End now: ${title}`} disabled={end.isPending} onClick={() => end.run()}>
            End now
          </Button>
        )
      }
    >
      <p>{[reason, `Set by ${created_by}`].filter(Boolean).join(" · ")}</p>
      {missed.length > 0 && (
        <p className="line-clamp-2 text-xs">It does not apply to {missed.map(({ name }) => name).join(", ")}.</p>
      )}
      <ErrorText error={end.error} />
    </Row>
  );
}

export function SilencesPanel(): ReactElement {
  const query = useSilences();
  const mayEdit = useMay("edit");
  const silences = query.data?.silences ?? [];
  const trigger = (
    <Button>
      <BellOff aria-hidden />
      New silence
    </Button>
  );
  return (
    <Panel
      title="Silences"
      description="For maintenance, or trouble that is already known."
      actions={mayEdit && <NewSilence trigger={trigger} />}
      flush
      minHeight={56}
      queries={[query]}
      empty={silences.length === 0 && "Nothing is silenced."}
    >
      <RowList label="Silences">
        {silences.map((silence) => (
          <SilenceRow key={silence.id} silence={silence} />
        ))}
      </RowList>
    </Panel>
  );
}
