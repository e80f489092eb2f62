"use client";

import { Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import { FormEnd } from "./form-end";
import { useAction } from "../use-action";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";

interface Props {
  noun: string;
  name: string;
  /** What else follows from it. */
  consequence?: string;
  onDelete(): Promise<unknown>;
}

function Confirmation({ noun, onDelete, onCancel }: Omit<Props, "name"> & { onCancel(): void }): ReactElement {
  const { run, error, isPending, isSuccess } = useAction(onDelete);
  return (
    <FormEnd {...{ error, onCancel }}>
      <Button className="text-bad!" disabled={isPending || isSuccess} onClick={() => run()}>
        Delete {noun}
      </Button>
    </FormEnd>
  );
}

export function DeleteDialog({ noun, name, consequence = "", onDelete }: Props): ReactElement {
  return (
    <FormDialog
      title={`Delete this ${noun}?`}
      description={`“${name}” goes for good, for everyone. No trace row is touched. ${consequence}`}
      trigger={
        <Button size="sm" variant="ghost" aria-label={`Delete ${name}`} title="Delete">
          <Trash2 aria-hidden />
        </Button>
      }
    >
      {(close) => <Confirmation {...{ noun, onDelete }} onCancel={close} />}
    </FormDialog>
  );
}
