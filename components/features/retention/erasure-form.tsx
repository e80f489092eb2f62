"use client";

import { type ReactElement, useState } from "react";
import { api } from "@/components/data/api";
import { Form } from "@/components/data/form/form";
import { TenantPicker } from "@/components/data/form/tenant-picker";
import { TextField } from "@/components/data/form/text-field";
import { useAction } from "@/components/data/use-action";
import { NO_TENANT } from "@/lib/features/statements/schemas";
import { ConfirmFooter } from "./confirm-footer";
import { ErasureOutlook, useErasurePreview } from "./erasure-outlook";
import { useAfterRemoval } from "./use-removal";

export function ErasureForm({ onClose }: { onClose(): void }): ReactElement {
  const [named, setNamed] = useState("");
  const [isUnnamed, setIsUnnamed] = useState(false);
  const [confirm, setConfirm] = useState("");
  const tenant = isUnnamed ? null : named;
  const preview = useErasurePreview(tenant === "" ? null : { tenant });
  const afterRemoval = useAfterRemoval(onClose);
  const erase = useAction(() => api("POST /api/v1/erasures", { body: { tenant, confirm: tenant } }).then(afterRemoval));
  const isConfirmed = confirm.trim() === (tenant ?? NO_TENANT).trim();

  return (
    <Form action={erase} onSubmit={() => erase.run()} className="space-y-3">
      <fieldset disabled={isUnnamed} className="min-w-0 disabled:opacity-50">
        <TenantPicker onChange={setNamed} />
      </fieldset>
      <label className="flex items-center gap-2">
        <input
          type="checkbox"
          className="accent-accent"
          checked={isUnnamed}
          onChange={() => setIsUnnamed(!isUnnamed)}
        />
        Erase the rows that have no tenant instead
      </label>
      <ErasureOutlook preview={preview} prompt={tenant === "" && "Name a tenant to see what would go."} />
      <TextField
        label={isUnnamed ? `Type ${NO_TENANT} to confirm` : "Type its name again to confirm"}
        autoCapitalize="off"
        value={confirm}
        onChange={setConfirm}
      />
      <ConfirmFooter
        label={isUnnamed ? "Erase these rows" : "Erase this tenant"}
        isDestructive
        disabled={!preview.data || !isConfirmed || erase.isPending}
        error={erase.error ?? preview.error}
        onCancel={onClose}
      />
    </Form>
  );
}
