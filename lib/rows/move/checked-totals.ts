import { MINUTE } from "@/lib/base/time-range";
import { isWholeMeasure, MEASURE_NAMES } from "@/lib/query/measures";
import { STORED_FIELDS } from "@/lib/trace/fields";

/** Days are compared in slots of this length, so that while writes are paused only the last few minutes are. */
export const SLOT_MS = 5 * MINUTE;

export const slotOf = (at: number): number => at - (at % SLOT_MS);

/** A sum of fractions depends on the order of addition, so these are added up in whole milliseconds. */
export const DURATIONS: string[] = STORED_FIELDS.flatMap(({ column, type }) => (type === "milliseconds" ? column : []));

/** Counts, tokens and nano-dollars, which both stores add up exactly. The first is the number of rows. */
export const EXACT_MEASURES = MEASURE_NAMES.filter(isWholeMeasure);
