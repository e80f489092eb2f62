"use client";

import { type ReactElement, useState } from "react";
import { Panel } from "@/components/panels/panel";
import { Button } from "@/components/ui/button";
import { formatRange } from "@/components/ui/format-time";
import { Segmented } from "@/components/ui/segmented";
import { useView } from "@/components/view/use-view";
import { DAY } from "@/lib/base/time-range";
import type { PromptComparison } from "@/lib/features/prompts/schemas";
import { SIDES } from "@/lib/features/prompts/sides";
import { formatCount, formatValue } from "@/lib/query/format-value";
import type { MetricName } from "@/lib/query/metrics";
import { ComparisonTable } from "./comparison-table";
import { COMPARISON_ID, useChoice, useComparison, usePromptNames } from "./use-comparison";
import { VersionPicker } from "./version-picker";

const BY_VERSION: MetricName[] = [
  "requests",
  "failure_rate",
  "ttft_ms_p95",
  "output_tokens_avg",
  "cache_hit_ratio",
  "cost_per_success_usd",
];
const LONGER_DAYS = 30;

function Summary({ comparison }: { comparison: PromptComparison }): ReactElement {
  const { timezone, scope, setRange } = useView();
  const periods = SIDES.flatMap((side) => {
    const compared = comparison[side];
    if (!compared?.period) return [];
    const { version, calls, compared_calls, period } = compared;
    const part = compared_calls < calls ? `${formatValue("count", compared_calls)} of ` : "";
    return `${version}: ${part}${formatCount(calls, "attempt")}, ${formatRange(Date.parse(period.from), Date.parse(period.to), timezone)}.`;
  });
  const isShort = Date.parse(scope.to) - Date.parse(scope.from) < LONGER_DAYS * DAY;
  return (
    <div className="space-y-2 px-4 pb-3 wrap-anywhere">
      <p role="status" className="text-sm font-medium sm:text-base text-ink">
        {comparison.summary}
      </p>
      {comparison.like_for_like && <p className="text-sm text-ink-soft">{comparison.like_for_like}</p>}
      {comparison.notes.length > 0 && (
        <ul aria-label="What was compared" className="space-y-0.5 text-xs text-ink-muted">
          {[...comparison.notes, periods.join(" ")].filter(Boolean).map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
      {comparison.basis === "missing_version" && isShort && (
        <Button onClick={() => setRange(`now-${LONGER_DAYS}d`, "now")}>Show the last {LONGER_DAYS} days</Button>
      )}
    </div>
  );
}

const SCOPES = [
  { value: "all", label: "All attempts" },
  { value: "alike", label: "Like for like" },
];

function Figures({ comparison }: { comparison: PromptComparison }): ReactElement {
  const [scope, setScope] = useState("all");
  const hasAlike = comparison.metrics.length > 0;
  return (
    <>
      {hasAlike && (
        <div className="px-4 pb-2">
          <Segmented label="Attempts compared" value={scope} options={SCOPES} onChange={setScope} />
        </div>
      )}
      <ComparisonTable comparison={comparison} isAlike={hasAlike && scope === "alike"} />
    </>
  );
}

export function Comparison(): ReactElement {
  const [asked, choose] = useChoice();
  const prompts = usePromptNames();
  const prompt = asked.prompt ?? prompts.data?.[0] ?? null;
  const comparison = useComparison({ ...asked, prompt });
  const { data } = comparison;
  const answered = data?.prompt_name === prompt ? data : undefined;
  const choice = {
    prompt,
    baseline: asked.baseline ?? answered?.baseline?.version ?? null,
    candidate: asked.candidate ?? answered?.candidate?.version ?? null,
  };
  const versions = answered?.versions.map(({ version }) => version) ?? [];
  return (
    <div id={COMPARISON_ID} tabIndex={-1} className="scroll-mt-28 outline-none">
      <Panel
        title="Versions side by side"
        actions={<VersionPicker {...{ choice, versions }} prompts={prompts.data ?? []} onChange={choose} />}
        offer={
          prompt === null
            ? undefined
            : {
                kind: "table",
                title: `Versions of ${prompt}`,
                query: { metrics: BY_VERSION, group_by: ["prompt_version"], filters: { prompt_name: prompt } },
                differs: "There it is each version’s own figures, not matched like for like and with no intervals.",
              }
        }
        flush
        queries={[prompt === null ? prompts : comparison]}
        empty={prompt === null && "Send `prompt_name` and `prompt_version` to compare two versions of a prompt."}
      >
        {data && <Summary comparison={data} />}
        {data && data.overall.length > 0 && <Figures comparison={data} />}
      </Panel>
    </div>
  );
}
