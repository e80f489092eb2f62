export const QUESTIONS = ["limits", "segment", "shape", "model"] as const;
export type Question = (typeof QUESTIONS)[number];

export const QUESTION_LABELS: Record<Question, { name: string; asks: string }> = {
  limits: { name: "Limits", asks: "Were more attempts throttled, or failing?" },
  segment: { name: "Segment", asks: "Which part of an attempt got slower?" },
  shape: { name: "Shape", asks: "Did sizes, caching or the traffic mix change?" },
  model: { name: "Model", asks: "Did a version or the answers change?" },
};
