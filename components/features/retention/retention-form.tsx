"use client";

import { clsx } from "clsx";
import { type ReactElement, useState } from "react";
import { api } from "@/components/data/api";
import { EditConflict, type FieldLabels } from "@/components/data/form/edit-conflict";
import { Form } from "@/components/data/form/form";
import { useEdit } from "@/components/data/use-edit";
import { ReadProgress } from "@/components/ui/read-progress";
import { INPUT } from "@/components/ui/styles";
import { useDebounced } from "@/components/ui/use-debounced";
import { MAX_RETENTION_DAYS, type Retention, type RetentionPreview } from "@/lib/features/retention/schemas";
import { formatCount } from "@/lib/query/format-value";
import { ConfirmFooter } from "./confirm-footer";
import { useAfterRemoval, usePreview } from "./use-removal";
import { dayText, lossText, monthsText } from "./wording";

const SUGGESTED_DAYS = 90;
const TYPING_MS = 250;

function describe(preview: RetentionPreview): string {
  const { days, horizon, rows, needs_confirmation } = preview;
  if (horizon === null) return "Nothing will expire.";
  if (!needs_confirmation && rows === 0)
    return `${days === null ? "Nothing more will expire" : "Nothing is deleted now"}. What expired before ${dayText(horizon)} does not come back.`;
  if (rows === 0)
    return `No row is older than ${dayText(horizon)}, so nothing is deleted now. The horizon moves on each day.`;
  return `This deletes ${lossText(preview)} before ${dayText(horizon)} now, and one more day of rows each day. It cannot be undone.`;
}

interface Draft {
  isOn: boolean;
  typed: string;
}

const daysOf = ({ isOn, typed }: Draft): number | null => (isOn ? Number(typed) : null);

const LABELS: FieldLabels<{ period: Draft }> = {
  period: ["Keep rows for", ({ period }) => (period.isOn ? `${period.typed} days` : "ever")],
};

export function RetentionForm({ current, onClose }: { current: Retention; onClose(): void }): ReactElement {
  const afterRemoval = useAfterRemoval(onClose);
  const [openedAt] = useState(current.revision);
  const { draft, change, save, conflict } = useEdit<Retention, { period: Draft }>({
    stored: current,
    // The form opens on a period, since that is what one who keeps rows for ever has come to set.
    toDraft: (stored) => ({
      period: {
        isOn: stored?.days !== null || stored.revision === openedAt,
        typed: String(stored?.days ?? SUGGESTED_DAYS),
      },
    }),
    save: ({ period }, revision) =>
      api("PUT /api/v1/retention", { body: { days: daysOf(period), confirm: true, revision } }).then(afterRemoval),
  });
  const { isOn, typed } = draft.period;
  const edit = (fields: Partial<Draft>): void => change({ period: { ...draft.period, ...fields } });
  const days = daysOf(draft.period);
  const isValid = days === null || (Number.isInteger(days) && days >= 1 && days <= MAX_RETENTION_DAYS);
  const hasSettled = useDebounced(days, TYPING_MS) === days;
  const preview = usePreview(
    { days },
    isValid && hasSettled ? (asking) => api("POST /api/v1/retention/preview", { body: { days }, ...asking }) : null,
  );
  const { data } = preview;
  const isDestructive = data !== undefined && data.rows !== 0;

  return (
    <Form action={save} onSubmit={() => save.run()} className="space-y-3">
      <EditConflict noun="retention period" conflict={conflict} labels={LABELS} />
      <div className="flex items-center gap-2">
        <label className="flex items-center gap-2">
          <input
            type="radio"
            name="keep"
            className="accent-accent"
            checked={isOn}
            onChange={() => edit({ isOn: true })}
          />
          Keep rows for
        </label>
        <input
          aria-label="Days"
          inputMode="numeric"
          autoComplete="off"
          value={typed}
          disabled={!isOn}
          onChange={(event) => edit({ typed: event.target.value })}
          className={clsx(INPUT, "w-20! tabular-nums disabled:opacity-60")}
        />
        days
      </div>
      <label className="flex items-center gap-2">
        <input
          type="radio"
          name="keep"
          className="accent-accent"
          checked={!isOn}
          onChange={() => edit({ isOn: false })}
        />
        Keep rows for ever
      </label>
      <div role="status" className="min-h-14 space-y-1 rounded-lg bg-subtle px-3 py-2 text-ink-soft">
        <p>
          {!isValid ? (
            `Enter a whole number of days from 1 to ${MAX_RETENTION_DAYS}.`
          ) : data ? (
            describe(data)
          ) : preview.error ? (
            ""
          ) : preview.progress ? (
            <ReadProgress progress={preview.progress} />
          ) : (
            "Counting…"
          )}
        </p>
        {isDestructive && (
          <p>
            Statements keep what is owed for them
            {data.unclosed_months.length > 0 && `, also in what is not closed: ${monthsText(data.unclosed_months)}`}.
            Deleted attempts cannot be priced again.
          </p>
        )}
        {data?.unpriced_requests ? (
          <p className="font-medium text-warn">
            They include {formatCount(data.unpriced_requests, "unpriced attempt")}. Add prices first to bill those.
          </p>
        ) : null}
      </div>
      <ConfirmFooter
        label={isDestructive ? "Delete rows and save" : "Save"}
        isDestructive={isDestructive}
        disabled={!data || days === current.days || save.isPending}
        error={save.error ?? preview.error}
        onCancel={onClose}
      />
    </Form>
  );
}
