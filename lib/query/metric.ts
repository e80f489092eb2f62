import type { Filters } from "./filters";
import type { Formula } from "./formula";

export const UNITS = ["count", "tokens", "ms", "ratio", "usd"] as const;
export type Unit = (typeof UNITS)[number];

export type Noun = "call" | "run" | "turn" | "user" | "session";

export interface Metric<Name extends string = string> {
  label: string;
  unit: Unit;
  /** What a count is a count of, if not of rows. */
  counts?: Noun;
  description: string;
  formula: Formula;
  /** The metric that counts what this one is taken over. */
  sample: Name;
  /** Narrows a list to the rows behind the figure. */
  rows?: Filters;
  /** The direction that is good news, where one is. */
  better?: "lower" | "higher";
}
