"use client";

import { type ReactElement, useState } from "react";
import { api } from "@/components/data/api";
import { Form } from "@/components/data/form/form";
import { TenantPicker } from "@/components/data/form/tenant-picker";
import { TextField } from "@/components/data/form/text-field";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { ConfirmFooter } from "./confirm-footer";
import { ErasureOutlook, useErasurePreview } from "./erasure-outlook";
import { useAfterRemoval } from "./use-removal";

/** What the form starts with. */
interface Props {
  user?: string;
  tenant?: string;
  /** Called once the erasure has been accepted. */
  onStarted?(): void;
}

function UserForm({ user = "", tenant = "", onStarted, onClose }: Props & { onClose(): void }): ReactElement {
  const [typed, setTyped] = useState(user);
  const [within, setWithin] = useState(tenant);
  const [confirm, setConfirm] = useState("");
  // Spaces around a pasted id are a slip, but those around one that a row has are not.
  const user_id = typed === user ? user : typed.trim();
  const target = { user_id, tenant: within || undefined };
  const preview = useErasurePreview(user_id === "" ? null : target);
  const afterRemoval = useAfterRemoval(onClose);
  const erase = useAction(() =>
    api("POST /api/v1/erasures", { body: { ...target, confirm: user_id } })
      .then(afterRemoval)
      .then(onStarted),
  );

  return (
    <Form action={erase} onSubmit={() => erase.run()} className="space-y-3">
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField label="User id" name="user_id" autoCapitalize="off" value={typed} onChange={setTyped} />
        <TenantPicker defaultValue={tenant} placeholder="Every tenant" onChange={setWithin} />
      </div>
      <ErasureOutlook preview={preview} prompt={user_id === "" && "Name a user to see what would go."} />
      <TextField label="Type the id again to confirm" autoCapitalize="off" value={confirm} onChange={setConfirm} />
      <ConfirmFooter
        label="Erase this user"
        isDestructive
        disabled={!preview.data || confirm.trim() !== user_id.trim() || erase.isPending}
        error={erase.error ?? preview.error}
        onCancel={onClose}
      />
    </Form>
  );
}

/** A button, and the dialog that it opens. For admins. */
export function EraseUser(props: Props): ReactElement {
  return (
    <FormDialog
      title="Erase a user"
      description="This deletes the user’s rows, and cannot be undone. Rows that arrive afterwards are stored as usual."
      trigger={<Button size="sm">{props.user === undefined ? "Erase a user…" : "Erase this user…"}</Button>}
    >
      {(close) => <UserForm {...props} onClose={close} />}
    </FormDialog>
  );
}
