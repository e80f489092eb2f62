import { createHash } from "node:crypto";
import { DAY, HOUR, MINUTE } from "@/lib/base/time-range";
import { MEASURES } from "@/lib/query/measures";
import { SKETCH_VERSION } from "@/lib/query/sketch";
import { BOUNDED_DIMENSIONS, type BoundedDimension, MARKS, type RollupDimension } from "@/lib/trace/dimensions";

export interface DimensionSet {
  dimensions: RollupDimension[];
  /** The lengths of its rows in milliseconds, counted from the epoch. */
  grains: number[];
  /** So small that it can take pending rows ahead of the others, which spares its readers most of the queue. */
  isEarly?: true;
}

export interface Rollup {
  id: number;
  set: DimensionSet;
  grain: number;
}

const QUARTER = 15 * MINUTE;
const HALF = 30 * MINUTE;

const OUTCOME: BoundedDimension[] = ["kind", "status", "limit_class", "limit_name"];
// Within each of these two lists the values mostly follow one another, so together they make few more rollup rows than one.
const MODEL: BoundedDimension[] = ["provider", "provider_account", "model", "model_version"];
const PROMPT: BoundedDimension[] = [
  "service",
  "environment",
  "route",
  "name",
  "prompt_name",
  "prompt_version",
  "tool_schema_version",
];

/** The rollups that a day may keep, smallest first. Each grain divides the next. */
const UNMARKED_SETS: DimensionSet[] = [
  { dimensions: OUTCOME, grains: [5 * MINUTE, QUARTER, HOUR, 6 * HOUR, DAY], isEarly: true },
  { dimensions: [...OUTCOME, ...MODEL], grains: [QUARTER, HOUR, 6 * HOUR, DAY] },
  { dimensions: [...OUTCOME, ...PROMPT], grains: [QUARTER, HOUR, 6 * HOUR, DAY] },
  { dimensions: ["kind", ...MODEL, ...PROMPT], grains: [QUARTER, HOUR, 6 * HOUR, DAY] },
  { dimensions: [...OUTCOME, "tenant"], grains: [QUARTER, 6 * HOUR, DAY] },
  { dimensions: BOUNDED_DIMENSIONS.filter((name) => name !== "tenant"), grains: [HOUR, DAY] },
  { dimensions: ["kind", "tenant", ...MODEL], grains: [HALF, DAY] },
  { dimensions: ["kind", "tenant", ...PROMPT], grains: [HALF, DAY] },
  { dimensions: ["kind", "tenant", ...MODEL, ...PROMPT], grains: [2 * HOUR, 6 * HOUR, DAY] },
];

export const DIMENSION_SETS: DimensionSet[] = UNMARKED_SETS.map((set) => ({
  ...set,
  dimensions: [...set.dimensions, ...MARKS],
}));

export const ROLLUPS: Rollup[] = DIMENSION_SETS.flatMap((set) => set.grains.map((grain) => ({ set, grain }))).map(
  (rollup, id) => ({ id, ...rollup }),
);

const DAY_STATE_VERSION = 1;

/** Rollups stored under another signature mean something else, and are built again. */
export const LAYOUT_SIGNATURE = createHash("sha256")
  .update(JSON.stringify([DIMENSION_SETS, MEASURES, SKETCH_VERSION, DAY_STATE_VERSION]))
  .digest("hex");
