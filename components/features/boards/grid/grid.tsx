import { clsx } from "clsx";
import type { ComponentProps, CSSProperties, ReactElement, ReactNode } from "react";
import { SharedMetrics } from "@/components/panels/shared-metrics";
import type { BoardPanel } from "@/lib/features/boards/schemas";

/** In pixels, as the grid's classes have them. Two rows are the height of a tile on any other page. */
export const ROW_HEIGHT = 62;
export const GAP = 12;

export function Grid({ panels, children }: { panels: BoardPanel[]; children: ReactNode }): ReactElement {
  const plain = panels
    .flatMap((panel) => ("query" in panel ? [panel.query] : []))
    .filter((query) => !query.filters && !query.group_by && !query.interval);
  return (
    <SharedMetrics metrics={plain.flatMap((query) => query.metrics)}>
      <ul aria-label="Panels" className="grid auto-rows-[62px] grid-cols-12 gap-3">
        {children}
      </ul>
    </SharedMetrics>
  );
}

/** Widths apply on a wide screen. On a narrow one, figures share a row and the rest fill it. */
export function Cell({ panel, className, ...props }: { panel: BoardPanel } & ComponentProps<"li">): ReactElement {
  return (
    <li
      style={{ "--width": panel.width, "--height": panel.height } as CSSProperties}
      className={clsx(
        "relative row-span-(--height) min-w-0 lg:col-span-(--width)",
        panel.kind === "figure" ? "col-span-6 sm:col-span-4" : "col-span-12",
        className,
      )}
      {...props}
    />
  );
}
