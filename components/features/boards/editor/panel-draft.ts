import type { PanelContent, PanelKind, QueryContent } from "@/lib/features/boards/schemas";
import { tidyPanel, titleFor } from "@/lib/features/boards/tidy-panel";

/** Shown as the objective's name to those who may read it. Storing the name would give it to all who get the board. */
export const UNTITLED_OBJECTIVE = "Objective";

/** A panel as it is edited. It keeps every kind's fields, so that switching kind loses nothing. */
export type PanelDraft = Omit<QueryContent, "kind"> & { kind: PanelKind; objective_id: string };

export const BLANK_DRAFT: PanelDraft = {
  kind: "time_series",
  title: "",
  query: { metrics: ["requests"] },
  objective_id: "",
};

/** A title that only names what the panel shows goes on following it. */
export function draftOf(panel: PanelContent): PanelDraft {
  const untitled = panel.kind === "objective" ? UNTITLED_OBJECTIVE : titleFor(panel.query);
  return { ...BLANK_DRAFT, ...panel, title: panel.title === untitled ? "" : panel.title };
}

export function panelOf({ kind, objective_id, ...content }: PanelDraft): PanelContent {
  if (kind !== "objective") return tidyPanel({ kind, ...content });
  return { kind, title: content.title.trim() || UNTITLED_OBJECTIVE, objective_id };
}
