"use client";

import { clsx } from "clsx";
import { Dialog } from "radix-ui";
import { type ReactElement, type ReactNode, useRef } from "react";
import { FLOATING } from "@/components/ui/styles";

interface Props {
  title: string;
  description: string;
  /** Has room for two columns. */
  double?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** For a long form. It is open for as long as it is rendered. */
export function WideDialog({ title, description, double, onClose, children }: Props): ReactElement {
  // It opens from many places, so it has no one trigger for the focus to return to.
  const opener = useRef<Element | null>(null);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-black/25 dark:bg-black/55" />
        <Dialog.Content
          onOpenAutoFocus={(event) => {
            opener.current = document.activeElement;
            const firstToFill = (event.target as HTMLElement).querySelector<HTMLElement>("input:invalid");
            if (!firstToFill) return;
            event.preventDefault();
            firstToFill.focus();
          }}
          onCloseAutoFocus={() => opener.current instanceof HTMLElement && opener.current.focus()}
          onInteractOutside={(event) => event.preventDefault()}
          className={clsx(
            FLOATING,
            "fixed inset-x-3 top-[6vh] mx-auto max-h-[88vh] overflow-y-auto p-5",
            double ? "max-w-5xl" : "max-w-2xl",
          )}
        >
          <Dialog.Title className="text-[15px] font-semibold tracking-tight wrap-anywhere">{title}</Dialog.Title>
          <Dialog.Description className="mt-1 mb-4 text-ink-muted">{description}</Dialog.Description>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
