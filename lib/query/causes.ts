// What a diagnosis can conclude. Alerts and incidents name these too.

export const CAUSES = [
  "limit",
  "errors",
  "queue",
  "first_token",
  "decode",
  "input_size",
  "output_size",
  "cache",
  "mix",
  "model",
  "none",
  "insufficient_data",
] as const;

export type Cause = (typeof CAUSES)[number];

export interface Label {
  label: string;
  tone: "neutral" | "accent" | "good" | "warn" | "bad";
}

export const CAUSE_LABELS: Record<Cause, Label> = {
  limit: { label: "Throttling", tone: "bad" },
  errors: { label: "Failures", tone: "bad" },
  queue: { label: "Longer queue wait", tone: "warn" },
  first_token: { label: "Slower first token", tone: "warn" },
  decode: { label: "Slower decoding", tone: "warn" },
  input_size: { label: "Larger inputs", tone: "warn" },
  output_size: { label: "Longer outputs", tone: "warn" },
  cache: { label: "Fewer cache hits", tone: "warn" },
  mix: { label: "Traffic shift", tone: "warn" },
  model: { label: "Model behaviour", tone: "warn" },
  none: { label: "Nothing beyond noise", tone: "good" },
  insufficient_data: { label: "Too few attempts", tone: "neutral" },
};

export const isChange = (cause: Cause): boolean => cause !== "none" && cause !== "insufficient_data";
