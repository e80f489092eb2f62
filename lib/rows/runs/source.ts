import type { TimeRange } from "@/lib/base/time-range";
import type { Condition } from "@/lib/query/filters";
import type { RunFigure } from "@/lib/query/formula";
import type { Dimension, DimensionValue } from "@/lib/trace/dimensions";
import type { LongRead } from "../long-read";

/** What is asked of each trace. */
export interface RunQuestion {
  /** These and `groupBy` concern the last attempt of its first call. */
  conditions: Condition[];
  groupBy: Dimension[];
  figures: RunFigure[];
  /** Places a run at the latest of its rows' outcomes, and not at its earliest row. */
  byOutcome?: boolean;
}

/** All the rows of one trace id that the caller may see, added up. */
export interface Trace {
  id: string;
  rows: number;
  /** The times of its earliest and latest rows. */
  first: number;
  last: number;
  /** When it counts. */
  at: number;
  /** Those that were asked for. A cost is in nano-dollars. */
  figures: (number | null)[];
  /** Null unless it is a run that meets the conditions. */
  group: DimensionValue[] | null;
}

/** The traces that have a row in a slice of time. */
export interface Scanned {
  slice: TimeRange;
  whole: Trace[];
  /** The ids of the rest, which may have rows elsewhere. */
  unsure: string[];
}

export const UNCOUNTED = Number.MAX_SAFE_INTEGER;

/** A range, and at most how many rows it has: `UNCOUNTED` if that is unknown. */
export interface Part extends TimeRange {
  rows: number;
}

/** By their starts, the hours or days that may have rows. A stamp is the same for as long as its rows are, and never again after. */
export type Periods = Map<number, { rows: number; stamp: string }>;

/** What a store does for runs. It shows only the rows that the caller may see. */
export interface RunSource {
  /** Tells it from any source that shows other rows. */
  name: string;
  periodMs: number;
  /** As they were before any row is read. Null while the store has not counted them all. */
  periods: Periods | null;
  /** How many rows it reads at a time. */
  sliceRows: number;
  /** Newest slice first. It counts as the part's rows of the long read. */
  scan(long: LongRead, part: Part, question: RunQuestion): AsyncGenerator<Scanned>;
  lookUp(long: LongRead, ids: string[], question: RunQuestion): Promise<Trace[]>;
  /** The trace ids of a part's rows. Some may come twice. */
  idsIn(long: LongRead, part: Part): Promise<string[]>;
  /** Every trace with a row from this time on that meets the conditions, and perhaps others. Null unless they are few and quick to find. */
  fewMatching(from: number, conditions: Condition[]): Promise<string[] | null>;
}
