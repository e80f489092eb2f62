import { setTimeout as sleep } from "node:timers/promises";
import { type Outcome, postBatch } from "@/sdk/src/delivery/post-batch";
import type { Settings as Dashboard } from "@/sdk/src/options";
import { countOfRows, ignore } from "@/sdk/src/problems";
import { within } from "@/sdk/src/within";
import type { Spool } from "./spool";

type Warn = (problem: "unreachable" | "rejected", message: string) => void;
type Failure = Exclude<Outcome, { kind: "stored" }>;

const PAUSE_MS = { usual: 250, longest: 5000 };
const POST_TIMEOUT_MS = 10_000;
const LAST_TRY_MS = 3000;
const ADOPT_EVERY_MS = 10_000;

/** Carries the spool's rows to the dashboard. Sending one twice is harmless, as the dashboard knows it by its id. */
export class Courier {
  private readonly stopping = new AbortController();
  private readonly running: Promise<unknown>;
  private post?: AbortController;
  private hasGivenUp = false;

  constructor(
    private readonly spool: Spool,
    private readonly dashboard: Dashboard,
    private readonly warn: Warn,
  ) {
    this.running = Promise.all([this.keepSending(), this.keepAdopting()]);
  }

  /** Has a last try. What is not delivered stays in the spool. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await within(LAST_TRY_MS, this.running);
    this.hasGivenUp = true;
    this.post?.abort();
    await this.running;
  }

  private pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.stopping.signal }).catch(ignore);
  }

  private async keepAdopting(): Promise<void> {
    while (!this.stopping.signal.aborted) {
      await this.spool.adopt();
      await this.pause(ADOPT_EVERY_MS);
    }
  }

  private async keepSending(): Promise<void> {
    let pauseMs = PAUSE_MS.usual;
    for (let isLast = false; !isLast;) {
      await this.pause(pauseMs);
      isLast = this.stopping.signal.aborted;
      const failure = await this.sendAll().catch((error: Error): Failure => ({
        kind: "refused",
        cause: error.message,
      }));
      // A refusal is kept like an outage: it is a wrong key or address, which somebody can mend.
      if (failure) this.warn("unreachable", `Rows wait in the spool for ${this.dashboard.endpoint}: ${failure.cause}`);
      const statedMs = failure?.kind === "later" ? failure.waitMs : 0;
      pauseMs = failure ? Math.max(statedMs, Math.min(2 * pauseMs, PAUSE_MS.longest)) : PAUSE_MS.usual;
    }
  }

  /** Sends the rows that wait now, and leaves those that come meanwhile to gather into a batch. */
  private async sendAll(): Promise<Failure | undefined> {
    for (let left = this.spool.size, batch; left > 0 && (batch = this.spool.oldest()); left--) {
      const failure = await this.send(await this.spool.rowsOf(batch));
      if (failure) return failure;
      this.spool.remove(batch);
    }
    return undefined;
  }

  private async send(rows: string[]): Promise<Failure | undefined> {
    if (rows.length === 0) return undefined;
    const post = (this.post = new AbortController());
    if (this.hasGivenUp) post.abort();
    const timeout = setTimeout(() => post.abort(), POST_TIMEOUT_MS);
    const outcome = await postBatch(this.dashboard, rows, post.signal);
    clearTimeout(timeout);
    if (outcome.kind === "too_large" && rows.length > 1) {
      const half = Math.ceil(rows.length / 2);
      return (await this.send(rows.slice(0, half))) ?? this.send(rows.slice(half));
    }
    if (outcome.kind === "later" || outcome.kind === "refused") return outcome;
    const reasons = outcome.kind === "stored" ? outcome.rejections : [outcome.cause];
    if (reasons.length > 0) this.warn("rejected", `Tokenscope rejected ${countOfRows(reasons.length)}: ${reasons[0]}`);
    return undefined;
  }
}
