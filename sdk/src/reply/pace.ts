import type { Counts } from "@/lib/trace/usage/counts";
import type { Row } from "../api";

export interface Arrival {
  at: number;
  /** The bytes were there already, so they came with those before them. */
  wasReady: boolean;
  /** How long a slow caller may have kept the bytes waiting. */
  heldMs: number;
}

/** The output of one network read, in estimated tokens. */
interface Chunk {
  /** Since the chunk before. Absent for the first, and where either time is in doubt. */
  gapMs?: number;
  answer: number;
  reasoning: number;
}

const TOLERATED_HOLD_MS = 10;
const CHARACTERS_PER_TOKEN = 4;
const LONGEST_TOKEN = 16;
/** Reasoning with this many times more tokens than its text could hold was streamed as a summary. */
const SUMMARY_RATIO = 3;
/** Past this many, chunks of like pace are merged, so that a stream's memory does not grow with its length. */
const EXACT_CHUNKS = 128;
/** Paces within 2% of each other are alike. */
const STEPS_PER_E = 50;

/** Whether an arrival's time is the provider's doing, to within 10 ms or 2% of the time since `from`. */
export const isTimed = ({ at, heldMs }: Arrival, from = at): boolean =>
  heldMs <= Math.max(TOLERATED_HOLD_MS, (at - from) / 50);

function estimateTokens(delta: string): number {
  const words = delta.trim().split(/\s+/).length;
  return words === 1 && delta.length <= LONGEST_TOKEN ? 1 : Math.max(words, delta.length / CHARACTERS_PER_TOKEN);
}

function weightedMedian(samples: Array<{ value: number; weight: number }>): number | undefined {
  let rest = samples.reduce((sum, { weight }) => sum + weight, 0) / 2;
  return samples.sort((a, b) => a.value - b.value).find(({ weight }) => (rest -= weight) <= 0)?.value;
}

/** When a stream's output arrived, and how much of it each time. It keeps none of the text. */
export class Pace {
  /** How many completions share the stream. */
  completions = 1;
  private readonly chunks: Chunk[] = [];
  private readonly merged = new Map<number, Required<Chunk>>();
  private longestMergedGap?: number;
  private readonly total = { answer: 0, reasoning: 0 };
  private arrival: Arrival = { at: 0, wasReady: false, heldMs: 0 };
  private first?: Arrival;
  private last?: Arrival;
  private opening?: Arrival;
  private hasWaited = true;
  private wasHeld = false;

  arrive(arrival: Arrival): void {
    this.arrival = arrival;
    this.hasWaited ||= !arrival.wasReady;
    this.wasHeld ||= !isTimed(arrival);
  }

  /** Output with no text to it, such as a tool call's name. It is the first token only if no delta ever comes. */
  open(): void {
    this.opening ??= this.arrival;
  }

  add(delta: unknown, kind: "answer" | "reasoning" = "answer"): void {
    if (typeof delta !== "string" || delta === "") return;
    const { arrival, last } = this;
    const gapMs = last && !this.wasHeld ? arrival.at - last.at : undefined;
    if (this.hasWaited || this.wasHeld) {
      if (this.chunks.length === EXACT_CHUNKS) this.mergeChunks();
      this.chunks.push({ gapMs, answer: 0, reasoning: 0 });
    }
    const chunk = this.chunks.at(-1)!;
    if (!this.hasWaited && chunk.gapMs !== undefined) chunk.gapMs += gapMs ?? 0;
    const tokens = estimateTokens(delta);
    chunk[kind] += tokens;
    this.total[kind] += tokens;
    this.first ??= arrival;
    this.last = arrival;
    this.hasWaited = false;
    this.wasHeld = !isTimed(arrival);
  }

  private mergeChunks(): void {
    for (const { gapMs, answer, reasoning } of this.chunks.splice(0)) {
      if (gapMs === undefined) continue;
      this.longestMergedGap = Math.max(this.longestMergedGap ?? 0, gapMs);
      const step = Math.round(Math.log(gapMs / (answer + reasoning)) * STEPS_PER_E);
      // The final counts scale the two kinds apart, so they are merged apart.
      const key = 2 * step + Number(reasoning > answer);
      const alike = this.merged.get(key) ?? { gapMs: 0, answer: 0, reasoning: 0 };
      alike.gapMs += gapMs;
      alike.answer += answer;
      alike.reasoning += reasoning;
      this.merged.set(key, alike);
    }
  }

  /** `brokenAt` is given for a stream that did not end well, whose last silence is a stall too. */
  figures(sentAt: number, counts: Counts | undefined, brokenAt: Arrival | undefined): Row {
    const first = this.first ?? this.opening;
    const gaps = [this.longestMergedGap, ...this.chunks.map(({ gapMs }) => gapMs)].flatMap((gap) => gap ?? []);
    if (brokenAt && this.last && !this.wasHeld && isTimed(brokenAt)) gaps.push(brokenAt.at - this.last.at);
    return {
      ttft_ms: first && isTimed(first, sentAt) ? first.at - sentAt : undefined,
      itl_ms: this.medianTokenGap(counts),
      max_gap_ms: gaps.length > 0 ? gaps.reduce((a, b) => Math.max(a, b)) : undefined,
      delivered_tokens: brokenAt && this.first && Math.round(this.total.answer + this.total.reasoning),
    };
  }

  /** How many real tokens an estimated one stands for, by the provider's final count. */
  private scales(counts: Counts | undefined): { answer: number; reasoning: number } {
    const { answer, reasoning } = this.total;
    if (!counts?.output) return { answer: 1, reasoning: 1 };
    if (!counts.reasoning) {
      const scale = counts.output / (answer + reasoning);
      // Anthropic counts all of the thinking that it summarises as output, and need not say how much that was.
      return reasoning > 0 && scale > SUMMARY_RATIO ? { answer: 1, reasoning: 0 } : { answer: scale, reasoning: scale };
    }
    const answerTokens = counts.output - counts.reasoning;
    const isSummary = counts.reasoning > reasoning * SUMMARY_RATIO;
    // Some servers count reasoning that they stream as plain text.
    const isInAnswer = reasoning === 0 && Math.abs(answer - counts.output) < Math.abs(answer - answerTokens) / 4;
    return {
      answer: answer > 0 && answerTokens > 0 ? (isInAnswer ? counts.output : answerTokens) / answer : 1,
      reasoning: isSummary ? 0 : counts.reasoning / reasoning,
    };
  }

  private medianTokenGap(counts: Counts | undefined): number | undefined {
    const scale = this.scales(counts);
    return weightedMedian(
      [...this.merged.values(), ...this.chunks].flatMap(({ gapMs, answer, reasoning }) => {
        const tokens = (answer * scale.answer + reasoning * scale.reasoning) / this.completions;
        return gapMs === undefined || tokens === 0 ? [] : { value: gapMs / tokens, weight: tokens };
      }),
    );
  }
}
