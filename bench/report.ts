import os from "node:os";
import { Refusal } from "./instance";

export interface Figure {
  value: number;
  unit: "ms" | "rows/s" | "MB";
}

export type Target = { atLeast: number } | { atMost: number };

const lines: string[] = [];

export const MACHINE = `Node ${process.versions.node}; ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, ${Math.round(os.totalmem() / 2 ** 30)} GB`;

export const rounded = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
const shown = ({ value, unit }: Figure): string => `${rounded(value)} ${unit}`;

export const milliseconds = (value: number): Figure => ({ value, unit: "ms" });
export const rowsPerSecond = (value: number): Figure => ({ value, unit: "rows/s" });

export function progress(text: string): void {
  console.error(`[${Math.round(performance.now() / 1000)} s] ${text}`);
}

export function record(cells: [work: string, ours: string, beside?: string, ratio?: string, target?: string]): void {
  const line = `| ${Array.from({ length: 5 }, (_, at) => cells[at] ?? "").join(" | ")} |`;
  lines.push(line);
  progress(line);
}

export const verdict = (target: string, isMet: boolean): string => `${target}: ${isMet ? "met" : "MISSED"}`;

/** Records ours over theirs or, for a time with an `atLeast` target, how much faster ours is. */
export function compare(work: string, ours: Figure, beside: string, theirs: Figure, target?: Target): void {
  const isSpeedUp = ours.unit === "ms" && target !== undefined && "atLeast" in target;
  const ratio = isSpeedUp ? theirs.value / ours.value : ours.value / theirs.value;
  let outcome = "";
  if (target && "atLeast" in target) outcome = verdict(`≥ ${target.atLeast}×`, ratio >= target.atLeast);
  else if (target) outcome = verdict(`≤ ${target.atMost}×`, ratio <= target.atMost);
  record([
    work,
    shown(ours),
    `${beside}: ${shown(theirs)}`,
    `${rounded(ratio)}×${isSpeedUp ? " faster" : ""}`,
    outcome,
  ]);
}

const smallest = new Map<string, { rows: number; figure: Figure }>();

/** Records a figure beside the same one from the run's first size, if this is a later one. */
export function besideSmallest(work: string, rows: number, figure: Figure, atMost: number): void {
  const first = smallest.get(work);
  if (first) return compare(work, figure, `at ${rounded(first.rows)} rows`, first.figure, { atMost });
  smallest.set(work, { rows, figure });
  record([work, shown(figure)]);
}

/** Records a refusal as the result of the work, so that the run goes on. */
export async function unlessRefused(work: string, measuring: Promise<void>): Promise<void> {
  try {
    await measuring;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    progress(error.message);
    record([work, "Refused (422)", "", "", verdict("an answer", false)]);
  }
}

export function printReport(heading: string): void {
  console.log(
    [heading, "", "| Work | Tokenscope | Beside | Ratio | Target |", "|---|---|---|---|---|", ...lines].join("\n"),
  );
}
