export const AXIS_STYLE = {
  axisLine: false,
  tickLine: false,
  tick: { fontSize: 11, fill: "var(--color-ink-muted)" },
} as const;

export const GRID_COLOR = "var(--color-line)";

/** The space around a plot, in pixels. The overlay relies on it to lie exactly over the plot. */
export const PLOT_INSET = { top: 8, right: 4, bottom: 24, left: 36 } as const;

/** Widens the value axis for long labels, such as fractions of a cent. */
export function axisWidth(labels: string[]): number {
  return Math.max(PLOT_INSET.left, ...labels.map((label) => label.length * 7 + (label.startsWith("−") ? 14 : 10)));
}
