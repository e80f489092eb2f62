"use client";

import { useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { api } from "@/components/data/api";
import { Form } from "@/components/data/form/form";
import { TextField } from "@/components/data/form/text-field";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { useDebounced } from "@/components/ui/use-debounced";
import { WideDialog } from "@/components/ui/wide-dialog";
import { ChangeFooter } from "./change-footer";
import { REPRICINGS_KEY, usePreview } from "./use-prices";

const TYPING_MS = 400;

const ENDS = [
  { name: "from", label: "From (YYYY-MM-DD, UTC)", placeholder: "The first row" },
  { name: "to", label: "Before (YYYY-MM-DD, UTC)", placeholder: "The last row" },
] as const;

export function RepriceStored({ onClose }: { onClose(): void }): ReactElement {
  const client = useQueryClient();
  const [typed, setTyped] = useState({ from: "", to: "" });
  const range = { from: typed.from.trim() || undefined, to: typed.to.trim() || undefined };
  const preview = usePreview(
    "POST /api/v1/prices/repricings/preview",
    useDebounced(typed, TYPING_MS) === typed ? range : null,
  );
  const start = useAction(async () => {
    await api("POST /api/v1/prices/repricings", { body: range });
    onClose();
    void client.invalidateQueries({ queryKey: [REPRICINGS_KEY] });
  });
  // A sample can miss the rows that would change.
  const isReady = preview.data !== undefined && (preview.data.rows_changed > 0 || !preview.data.exact);

  return (
    <WideDialog
      title="Reprice stored rows"
      description="Each attempt gets the cost that it would get on arrival today, at the price of its own date. A closed month’s difference is billed as an adjustment."
      onClose={onClose}
    >
      <Form className="grid gap-4" action={start} onSubmit={() => isReady && start.run()}>
        <div className="grid gap-3 sm:grid-cols-2">
          {ENDS.map((end) => (
            <TextField
              key={end.name}
              {...end}
              value={typed[end.name]}
              onChange={(text) => setTyped({ ...typed, [end.name]: text })}
            />
          ))}
        </div>
        <ChangeFooter preview={preview} error={start.error} onCancel={onClose}>
          <Button type="submit" variant="primary" disabled={!isReady || start.isPending}>
            Reprice
          </Button>
        </ChangeFooter>
      </Form>
    </WideDialog>
  );
}
