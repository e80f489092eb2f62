"use client";

import { clsx } from "clsx";
import { Dialog } from "radix-ui";
import { type ReactElement, useState } from "react";
import { FormEnd } from "@/components/data/form/form-end";
import { Button } from "@/components/ui/button";
import { Segmented } from "@/components/ui/segmented";
import { FLOATING, INPUT } from "@/components/ui/styles";
import type { BoardPanel } from "@/lib/features/boards/schemas";
import { type Checked, checkPanel } from "./check-panel";
import { BLANK_DRAFT, draftOf, panelOf } from "./panel-draft";
import { PanelFields } from "./panel-fields";
import { PanelPreview } from "./panel-preview";

interface Props {
  /** Absent for a new panel. */
  original?: BoardPanel;
  onApply(panel: BoardPanel): void;
  onClose(): void;
}

const MODES = [
  { value: "form", label: "Form" },
  { value: "json", label: "JSON" },
] as const;

export function PanelEditor({ original, onApply, onClose }: Props): ReactElement {
  const [draft, setDraft] = useState(original ? draftOf(original) : BLANK_DRAFT);
  const [typed, setTyped] = useState<string | null>(null);
  const [opener] = useState(() => document.activeElement);
  const json = typed ?? JSON.stringify(panelOf(draft), null, 2);
  const checked: Checked =
    typed === null && draft.kind === "objective" && !draft.objective_id
      ? { fault: "Choose an objective." }
      : checkPanel(json, original, typed === null);

  function type(text: string): void {
    setTyped(text);
    const { panel } = checkPanel(text);
    if (panel) setDraft(draftOf(panel));
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        {/* Inside the overlay, so that its scroll lock lets the pickers' lists scroll. */}
        <Dialog.Overlay className="fixed inset-0 z-50 overflow-y-auto bg-black/25 p-3 md:pt-[8vh] dark:bg-black/55">
          <Dialog.Content
            aria-describedby={undefined}
            onInteractOutside={(event) => event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className={clsx(
              FLOATING,
              "mx-auto grid max-w-6xl grid-cols-1 gap-4 p-5 md:grid-cols-[22rem_minmax(0,1fr)] md:gap-x-6",
            )}
          >
            <Dialog.Title className="text-[15px] font-semibold tracking-tight md:col-span-2">
              {original ? "Edit panel" : "New panel"}
            </Dialog.Title>
            {typed === null ? (
              <PanelFields draft={draft} onChange={setDraft} />
            ) : (
              <textarea
                aria-label="Panel as JSON"
                spellCheck={false}
                value={typed}
                onChange={(event) => type(event.target.value)}
                className={`${INPUT} h-full! min-h-100 resize-none py-1.5 font-mono text-xs!`}
              />
            )}
            <PanelPreview checked={checked} />
            <div className="flex items-center justify-between gap-2 md:col-span-2">
              <Segmented
                label="Edit as"
                value={typed === null ? "form" : "json"}
                options={MODES}
                onChange={(mode) => setTyped(mode === "json" ? json : null)}
              />
              <FormEnd error={null} onCancel={onClose}>
                <Button
                  variant="primary"
                  disabled={!checked.panel}
                  onClick={() => checked.panel && onApply(checked.panel)}
                >
                  Apply
                </Button>
              </FormEnd>
            </div>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
