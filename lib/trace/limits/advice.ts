import type { LimitClass } from "./classes";

interface LimitAdvice {
  label: string;
  meaning: string;
  advice: string;
  /** Whether the same request can succeed later with no other change. Null: the evidence does not say. */
  waitingHelps: boolean | null;
}

export const LIMIT_ADVICE: Record<LimitClass, LimitAdvice> = {
  request_rate: {
    label: "Request rate",
    meaning: "More attempts were sent in a second, minute, hour or day than the account allows.",
    advice: "Spread calls out, or combine small ones into batches. Shorter prompts will not help.",
    waitingHelps: true,
  },
  token_rate: {
    label: "Token rate",
    meaning: "The tokens allowed for the minute or the day were used up.",
    advice: "Trim prompts, cache their shared prefix, lower the output cap, or move to a higher tier.",
    waitingHelps: true,
  },
  request_too_large: {
    label: "Request too large",
    meaning: "A single call needs more tokens than the whole limit holds.",
    advice: "Shrink or split the call, or lower its output cap. Every retry of it will fail.",
    waitingHelps: false,
  },
  concurrency: {
    label: "Concurrency",
    meaning: "Too many of your calls were in flight at once.",
    advice: "Queue calls on your side, and cap how many run in parallel.",
    waitingHelps: true,
  },
  quota: {
    label: "Quota or billing",
    meaning: "Credits, a spend cap or a plan's allowance ran out, or the limit is set to 0.",
    advice: "Stop retrying. Someone has to add credit, raise the cap or change the plan.",
    waitingHelps: false,
  },
  capacity: {
    label: "Provider capacity",
    meaning: "The provider was overloaded. Your own limits were not the cause.",
    advice: "Back off with jitter, or fall back to another model, region or provider.",
    waitingHelps: true,
  },
  unknown: {
    label: "Unknown cause",
    meaning: "The attempt was throttled, but neither the body nor the headers say by which limit.",
    advice:
      "Send the provider's whole error body as `error` and its response headers as `headers`, so that the next one can be explained.",
    waitingHelps: null,
  },
};
