"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { Panel } from "@/components/panels/panel";
import { Row, RowList } from "./row";
import { RuleLines } from "./rule-row";
import { LastFigures, RuleBadge } from "./rule-status";
import { useRules } from "./use-alerts";

/** How each objective's alert stands. Objectives are made and changed on their own page. */
export function ObjectivesPanel(): ReactNode {
  const query = useRules();
  const { objectives = [], destinations = [] } = query.data ?? {};
  if (objectives.length === 0) return null;
  return (
    <Panel
      title="Objectives"
      description="Each fires when its error budget burns too fast."
      flush
      minHeight={56}
      queries={[query]}
    >
      <RowList label="Objectives">
        {objectives.map((rule) => (
          <Row
            key={rule.id}
            title={
              <Link href={`/objectives/${rule.id}`} prefetch={false} className="hover:underline">
                {rule.name}
              </Link>
            }
            badges={<RuleBadge rule={rule} />}
            aside={<LastFigures rule={rule} />}
          >
            <RuleLines {...{ rule, destinations }} />
          </Row>
        ))}
      </RowList>
    </Panel>
  );
}
