"use client";

import type { ReactElement } from "react";
import { TextField } from "@/components/data/form/text-field";
import { FilterField } from "@/components/features/alerts/form/filter-field";
import type { ObjectivePreview } from "@/lib/features/objectives/schemas";
import { formatExact } from "@/lib/query/format-value";
import { BOUNDED_FIGURES, type BoundedFigure } from "@/lib/query/objective";
import { type ObjectiveDraft, percentOf } from "./draft";

export const BOUND_LABELS: Record<BoundedFigure, string> = {
  call_ttft_ms: "First token (ms)",
  itl_ms: "Between tokens (ms)",
  call_duration_ms: "Whole call (ms)",
};

const HINT = "text-xs text-ink-muted tabular-nums";

function usualText({ p95, p99 }: ObjectivePreview["figures"][BoundedFigure]): string {
  if (p95 === null || p99 === null) return "No call reports it";
  const [most, nearlyAll] = [p95, p99].map((ms) => formatExact("count", Number(ms.toPrecision(3))));
  return `p95 ${most} · p99 ${nearlyAll}`;
}

interface Props {
  draft: ObjectiveDraft;
  /** Lends the fields what recent calls were like. */
  preview: ObjectivePreview | undefined;
  onChange(edit: Partial<ObjectiveDraft>): void;
}

export function DefinitionFields({ draft, preview, onChange }: Props): ReactElement {
  const suggested = preview?.suggested_target && percentOf(preview.suggested_target);
  return (
    <>
      <FilterField name="filters" filters={draft.filters} onChange={(filters) => onChange({ filters })} />
      <fieldset className="min-w-0">
        <legend className="font-medium">A call is good if it succeeds within these limits</legend>
        <p className={`${HINT} mb-2`}>Retries and their waits count. With no limit, only failures are bad.</p>
        <div className="grid grid-cols-2 gap-3 sm:grid-cols-3">
          {BOUNDED_FIGURES.map((figure) => (
            <div key={figure} className="grid content-start gap-1">
              <TextField
                name={`good.${figure}`}
                label={BOUND_LABELS[figure]}
                inputMode="decimal"
                placeholder="No limit"
                value={draft[figure]}
                onChange={(text) => onChange({ [figure]: text })}
              />
              <p className={`${HINT} min-h-4`}>{preview && usualText(preview.figures[figure])}</p>
            </div>
          ))}
        </div>
      </fieldset>
      <div className="grid gap-1">
        <div className="grid grid-cols-2 gap-3 sm:grid-cols-3">
          <TextField
            name="target"
            label="Target (% good)"
            inputMode="decimal"
            value={draft.percent}
            onChange={(percent) => onChange({ percent })}
          />
          <TextField
            name="window"
            label="Window (days)"
            inputMode="numeric"
            value={draft.days}
            onChange={(days) => onChange({ days })}
          />
        </div>
        <p className={`${HINT} min-h-4`}>{suggested && `These calls would have met a target of ${suggested}%.`}</p>
      </div>
    </>
  );
}
