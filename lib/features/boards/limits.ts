import type { PanelKind, PanelSize } from "./schemas";

export const MAX_BOARDS = 500;
export const MAX_VIEWS = 500;
export const MAX_PANELS = 60;
export const MAX_PANEL_METRICS = 20;
export const MAX_TITLE_LENGTH = 120;
export const MAX_DESCRIPTION_LENGTH = 500;
/** Small enough that an export, which is indented, always fits in a request again. */
export const MAX_BOARD_BYTES = 100_000;
/** Proxies commonly refuse a request line of over 8 KB. */
export const MAX_URL_LENGTH = 6000;

export const GRID_COLUMNS = 12;
export const LARGEST_SIZE: PanelSize = { width: GRID_COLUMNS, height: 12 };

interface KindLimits {
  smallest: PanelSize;
  usual: PanelSize;
  /** How many groups can be named. */
  groups: number;
}

export const KIND_LIMITS: Record<PanelKind, KindLimits> = {
  time_series: { smallest: { width: 3, height: 3 }, usual: { width: 6, height: 4 }, groups: 25 },
  table: { smallest: { width: 3, height: 3 }, usual: { width: 6, height: 5 }, groups: 1000 },
  figure: { smallest: { width: 2, height: 2 }, usual: { width: 3, height: 2 }, groups: 0 },
  objective: { smallest: { width: 3, height: 3 }, usual: { width: 6, height: 4 }, groups: 0 },
};

/** The nearest size that a panel of this kind can have. */
export function fitSize(kind: PanelKind, size: PanelSize): PanelSize {
  const fit = (side: keyof PanelSize): number =>
    Math.min(LARGEST_SIZE[side], Math.max(KIND_LIMITS[kind].smallest[side], size[side]));
  return { width: fit("width"), height: fit("height") };
}
