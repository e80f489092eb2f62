"use client";

import type { ReactElement } from "react";
import { ErrorText } from "@/components/data/form/error-text";
import { useRules } from "@/components/features/alerts/use-alerts";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import type { PanelKind } from "@/lib/features/boards/schemas";
import { FIELD, TitleField } from "../form-parts";
import { type PanelDraft, panelOf } from "./panel-draft";
import { QueryFields } from "./query-fields";

const KINDS = [
  { value: "time_series", label: "Time series" },
  { value: "table", label: "Table" },
  { value: "figure", label: "Single figure" },
  { value: "objective", label: "Objective" },
] as const;

function ObjectiveChoice({ id, onChange }: { id: string; onChange(id: string): void }): ReactElement {
  // This list names them without counting their calls.
  const { data, error } = useRules();
  const options = (data?.objectives ?? []).map(({ id, name }) => ({ value: id, label: name }));
  const isListed = options.some(({ value }) => value === id);
  return (
    <div className={FIELD}>
      Objective
      <Select
        label="Objective to show"
        value={id}
        options={isListed ? options : [{ value: id, label: data ? "Choose one…" : "Loading…" }, ...options]}
        onChange={onChange}
        className="justify-self-start"
      />
      <ErrorText error={error} />
      <p className="font-normal text-ink-muted">
        {data?.objectives.length === 0
          ? "There is none yet. Make one on the Objectives page."
          : "It keeps its own window and filters."}
      </p>
    </div>
  );
}

export function PanelFields({
  draft,
  onChange,
}: {
  draft: PanelDraft;
  onChange(next: PanelDraft): void;
}): ReactElement {
  const { kind, query } = draft;
  const change = (fields: Partial<PanelDraft>): void => onChange({ ...draft, ...fields });

  function changeKind(next: PanelKind): void {
    const interval = query.interval === "hour_of_week" ? undefined : query.interval;
    change({ kind: next, query: { ...query, interval } });
  }

  return (
    <div className="grid grid-cols-1 content-start gap-4">
      <TitleField
        label="Panel title"
        value={draft.title}
        placeholder={kind === "objective" ? "The objective’s name" : panelOf({ ...draft, title: "" }).title}
        onChange={(title) => change({ title })}
      />
      <Segmented
        label="Kind of panel"
        value={kind}
        options={KINDS}
        onChange={changeKind}
        className="justify-self-start"
      />
      {kind === "objective" ? (
        <ObjectiveChoice id={draft.objective_id} onChange={(objective_id) => change({ objective_id })} />
      ) : (
        <QueryFields content={{ ...draft, kind }} onChange={change} />
      )}
    </div>
  );
}
