"use client";

import { clsx } from "clsx";
import { createContext, type ReactElement } from "react";
import { Badge } from "@/components/ui/badge";
import { formatTime } from "@/components/ui/format-time";
import { useView } from "@/components/view/use-view";

/** True around figures that cover only the rows read so far, which must be neither compared nor downloaded. */
export const PartialContext = createContext(false);

/** Says how far back partial figures reach. */
export function PartialMark({ from, className }: { from: string; className?: string }): ReactElement {
  const time = formatTime(from, useView().timezone);
  return (
    <p className={clsx("flex flex-wrap items-center gap-x-1.5 text-xs text-ink-muted tabular-nums", className)}>
      <Badge tone="warn" title={`Only the rows since ${time} have been read so far.`}>
        Partial
      </Badge>{" "}
      <span>back to {time}</span>
    </p>
  );
}
