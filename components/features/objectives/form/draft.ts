import type { FieldFault } from "@/lib/base/reply-schemas";
import type { Definition, Objective } from "@/lib/features/objectives/schemas";
import type { Filters } from "@/lib/query/filters";
import { withoutNoise } from "@/lib/query/format-value";
import {
  BOUNDED_FIGURES,
  type BoundedFigure,
  DEFAULT_WINDOW,
  MAX_WINDOW_DAYS,
  windowDays,
} from "@/lib/query/objective";

/** An objective as it is typed. A bound that is empty is not set. */
export interface ObjectiveDraft extends Record<BoundedFigure, string> {
  name: string;
  filters: Filters;
  percent: string;
  days: string;
  destination_ids: string[];
  paused: boolean;
}

export const percentOf = (target: number): string => String(withoutNoise(target * 100));

export function draftOf(objective: Partial<Objective>): ObjectiveDraft {
  const { name = "", filters = {}, good = {}, target = 0.99, window = DEFAULT_WINDOW } = objective;
  return {
    name,
    filters,
    call_ttft_ms: String(good.call_ttft_ms ?? ""),
    itl_ms: String(good.itl_ms ?? ""),
    call_duration_ms: String(good.call_duration_ms ?? ""),
    percent: percentOf(target),
    days: String(windowDays(window)),
    destination_ids: objective.destination_ids ?? [],
    paused: objective.paused ?? false,
  };
}

type Reading = { definition: Definition; faults?: undefined } | { definition?: undefined; faults: FieldFault[] };

/** Faults are found here because the API's speak of shares and of "28d", and the form takes percentages and days. */
export function readDraft(draft: ObjectiveDraft): Reading {
  const faults: FieldFault[] = [];
  function read(path: string, text: string, isValid: (value: number) => boolean, message: string): number {
    const value = Number(text);
    if (!Number.isFinite(value) || !isValid(value)) faults.push({ path, message });
    return value;
  }
  const bounds = BOUNDED_FIGURES.filter((figure) => draft[figure].trim() !== "").map((figure) => [
    figure,
    read(`good.${figure}`, draft[figure], (ms) => ms > 0, "Enter milliseconds above 0, or leave it empty."),
  ]);
  // Under 1 is a share typed by mistake, which would be met whatever happened.
  const percent = read(
    "target",
    draft.percent.replace(/%\s*$/, ""),
    (value) => value >= 1 && value < 100,
    "Enter a percentage from 1 to under 100, such as 99.9.",
  );
  const days = read(
    "window",
    draft.days,
    (value) => Number.isInteger(value) && value >= 1 && value <= MAX_WINDOW_DAYS,
    `Enter whole days from 1 to ${MAX_WINDOW_DAYS}.`,
  );
  if (faults.length > 0) return { faults };
  const good = Object.fromEntries(bounds) as Definition["good"];
  return { definition: { filters: draft.filters, good, target: withoutNoise(percent / 100), window: `${days}d` } };
}
