"use client";

import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { api, ApiError } from "@/components/data/api";
import { EditConflict, type FieldLabels } from "@/components/data/form/edit-conflict";
import { ErrorText } from "@/components/data/form/error-text";
import { Form } from "@/components/data/form/form";
import { TextField } from "@/components/data/form/text-field";
import { useEdit } from "@/components/data/use-edit";
import { DestinationChoice } from "@/components/features/alerts/form/destination-choice";
import { FormFooter } from "@/components/features/alerts/form/fields";
import { useRules } from "@/components/features/alerts/use-alerts";
import { Skeleton } from "@/components/ui/skeleton";
import { WideDialog } from "@/components/ui/wide-dialog";
import { useView } from "@/components/view/use-view";
import type { DestinationName } from "@/lib/features/alerts/schemas";
import { filterTexts } from "@/lib/features/alerts/wording";
import type { Objective } from "@/lib/features/objectives/schemas";
import { objectivePath, useReloadObjectives } from "../use-objectives";
import { BOUND_LABELS, DefinitionFields } from "./definition-fields";
import { draftOf, type ObjectiveDraft, readDraft } from "./draft";
import { Preview, usePreview } from "./preview";

const LABELS: Omit<FieldLabels<ObjectiveDraft>, "destination_ids"> = {
  ...BOUND_LABELS,
  name: "Name",
  filters: ["Calls to watch", ({ filters }) => filterTexts(filters).join(", ")],
  percent: "Target (% good)",
  days: "Window (days)",
  paused: ["Alerts", ({ paused }) => (paused ? "off" : "on")],
};

interface Props {
  /** Null for a new one. */
  objective: Objective | null;
  onClose(): void;
}

function ObjectiveForm({
  objective,
  destinations,
  onClose,
}: Props & { destinations: DestinationName[] }): ReactElement {
  const router = useRouter();
  const { href } = useView();
  const reload = useReloadObjectives();
  const chosenIn = ({ destination_ids }: ObjectiveDraft): DestinationName[] =>
    destinations.filter(({ id }) => destination_ids.includes(id));
  const { draft, change, save, conflict } = useEdit<Objective, ObjectiveDraft>({
    stored: objective,
    toDraft: (stored) => draftOf(stored ?? { destination_ids: destinations.length === 1 ? [destinations[0]!.id] : [] }),
    async save(typed, revision) {
      const { definition, faults: fields } = readDraft(typed);
      if (fields) throw new ApiError(400, "invalid_request", "Not saved.", { error: { fields } });
      const destination_ids = chosenIn(typed).map(({ id }) => id);
      const body = { ...definition, name: typed.name, paused: typed.paused, destination_ids };
      if (!objective) return router.push(href(objectivePath((await api("POST /api/v1/objectives", { body })).id)));
      await api("PATCH /api/v1/objectives/{id}", { path: { id: objective.id }, body: { ...body, revision } });
      await reload();
      onClose();
    },
  });
  const { definition, faults } = readDraft(draft);
  const preview = usePreview(definition);
  const notified = (typed: ObjectiveDraft): string =>
    chosenIn(typed)
      .map(({ name }) => name)
      .join(", ");
  return (
    <Form action={save} onSubmit={() => save.run()} className="grid grid-cols-1 gap-x-6 gap-y-4 lg:grid-cols-2">
      <div className="grid grid-cols-1 content-start gap-3.5">
        <EditConflict<ObjectiveDraft>
          noun="objective"
          conflict={conflict}
          labels={{ ...LABELS, destination_ids: ["Notify", notified] }}
        />
        <TextField
          required
          autoFocus={!objective}
          name="name"
          label="Name"
          placeholder="Chat feels fast"
          maxLength={100}
          value={draft.name}
          onChange={(name) => change({ name })}
        />
        <DefinitionFields draft={draft} preview={preview.data} onChange={change} />
        <label className="flex cursor-pointer items-center gap-2">
          <input
            type="checkbox"
            className="size-3.5 accent-accent"
            checked={!draft.paused}
            onChange={({ target }) => change({ paused: !target.checked })}
          />
          Alert when the budget is going too fast
        </label>
        {!draft.paused && (
          <DestinationChoice
            destinations={destinations}
            chosen={draft.destination_ids}
            onChange={(destination_ids) => change({ destination_ids })}
          />
        )}
      </div>
      <Preview {...{ preview, faults }} />
      <div className="sticky -bottom-5 -mx-5 -mb-5 border-t bg-raised px-5 pt-2 pb-3 lg:col-span-2">
        <FormFooter change={save} label={objective ? "Save changes" : "Add objective"} onCancel={onClose} />
      </div>
    </Form>
  );
}

export function ObjectiveDialog(props: Props): ReactElement {
  // The list of objectives names the destinations too, but only after it has counted every objective's calls.
  const { data, error } = useRules();
  return (
    <WideDialog
      double
      title={`${props.objective ? "Edit" : "New"} objective`}
      description="Say what a good call is, and how many should be good. The preview follows what you type."
      onClose={props.onClose}
    >
      {data && <ObjectiveForm {...props} destinations={data.destinations} />}
      {!data && (error ? <ErrorText error={error} /> : <Skeleton className="h-96" />)}
    </WideDialog>
  );
}
