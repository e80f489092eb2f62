import { type Effect, EFFECTS, type Effects } from "@/lib/features/cost-change/effects";
import { formatValue } from "@/lib/query/format-value";

export const STEP_WORDS: Record<Effect, { label: string; meaning: string }> = {
  volume: { label: "Volume", meaning: "More or fewer paid attempts." },
  mix: { label: "Mix", meaning: "Traffic that moved between models, routes or service tiers." },
  input_size: { label: "Input size", meaning: "Input tokens per attempt, and long-context rates." },
  output_size: { label: "Output size", meaning: "Output tokens per attempt." },
  cache: { label: "Cache", meaning: "The shares of input read from and written to the cache." },
  price: { label: "Price", meaning: "A price that differs between the periods." },
  other: {
    label: "Other",
    meaning: "Tools’ own costs, searches and other items per attempt, and reported costs with no counts.",
  },
};

/** Places run from 0 to 1 along the axis. */
export interface BridgeStep {
  effect: Effect;
  usd: number;
  start: number;
  end: number;
}

interface Steps {
  steps: BridgeStep[];
  /** The places of the two totals. */
  before: number;
  after: number;
}

/** Each step starts where the last one ended. The axis spans only the change, which may be a small part of the totals. */
export function layOutSteps(effects: Effects): Steps {
  const shown = EFFECTS.filter((effect) => effect !== "other" || effects.other !== 0);
  const levels = shown.reduce((sums, effect) => [...sums, sums.at(-1)! + effects[effect]], [0]);
  const [low, high] = [Math.min(...levels), Math.max(...levels)];
  const places = levels.map((level) => (high > low ? (level - low) / (high - low) : 0.5));
  return {
    steps: shown.map((effect, at) => ({ effect, usd: effects[effect], start: places[at]!, end: places[at + 1]! })),
    before: places[0]!,
    after: places.at(-1)!,
  };
}

export const signedUsd = (usd: number | null): string => `${usd && usd > 0 ? "+" : ""}${formatValue("usd", usd)}`;
