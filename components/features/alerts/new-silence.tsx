"use client";

import { type ReactElement, type ReactNode, useState } from "react";
import type { BodyOf } from "@/components/data/api";
import { Form } from "@/components/data/form/form";
import { TenantPicker } from "@/components/data/form/tenant-picker";
import { TextField } from "@/components/data/form/text-field";
import { useAction } from "@/components/data/use-action";
import { FormDialog } from "@/components/ui/form-dialog";
import type { Group } from "@/lib/features/alerts/rules/condition";
import { groupText } from "@/lib/features/alerts/wording";
import { FormFooter, SelectField } from "./form/fields";
import { useSend, useWatchers } from "./use-alerts";

const LENGTHS = { "1h": "1 hour", "4h": "4 hours", "1d": "1 day", "3d": "3 days", "1w": "1 week", "30d": "30 days" };

interface Target {
  ruleId?: string;
  group?: Group;
}

function SilenceForm({ ruleId = "", group = {}, onDone }: Target & { onDone(): void }): ReactElement {
  const rules = useWatchers();
  const hasGroup = Object.keys(group).length > 0;
  const [draft, setDraft] = useState({ rule: ruleId, scope: "group", tenant: "", length: "1h", reason: "" });
  const edit = (field: keyof typeof draft) => (value: string) => setDraft({ ...draft, [field]: value });
  const send = useSend();
  const change = useAction((body: BodyOf<"POST /api/v1/alerts/silences">) =>
    send("POST /api/v1/alerts/silences", { body }).then(onDone),
  );
  const tenant = draft.tenant;
  const chosen = hasGroup ? (draft.scope === "group" ? group : {}) : tenant ? { tenant } : {};
  return (
    <Form
      action={change}
      className="grid gap-3"
      onSubmit={() => {
        change.run({
          rule_id: draft.rule || null,
          group: chosen,
          ends_at: `now+${draft.length}`,
          reason: draft.reason,
        });
      }}
    >
      <SelectField
        label="Rule"
        name="rule_id"
        value={draft.rule}
        onChange={edit("rule")}
        options={[["", "Every rule and budget"], ...rules.map(({ id, name }): [string, string] => [id, name])]}
      />
      <div className="grid grid-cols-2 gap-3">
        {hasGroup ? (
          <SelectField
            label="Group"
            name="group"
            value={draft.scope}
            onChange={edit("scope")}
            options={[
              ["group", groupText(group)],
              ["all", "Every group"],
            ]}
          />
        ) : (
          <TenantPicker name="group" placeholder="Any" onChange={edit("tenant")} />
        )}
        <SelectField label="For" value={draft.length} onChange={edit("length")} options={Object.entries(LENGTHS)} />
      </div>
      <TextField
        label="Reason"
        name="reason"
        placeholder="Optional"
        maxLength={500}
        value={draft.reason}
        onChange={edit("reason")}
      />
      <FormFooter change={change} label="Silence" onCancel={onDone} />
    </Form>
  );
}

export function NewSilence({ trigger, ...target }: Target & { trigger: ReactNode }): ReactElement {
  return (
    <FormDialog
      trigger={trigger}
      title="Silence alerts"
      description="New alerts are recorded and not sent. One that is still firing when the silence ends is sent then."
    >
      {(close) => <SilenceForm {...target} onDone={close} />}
    </FormDialog>
  );
}
