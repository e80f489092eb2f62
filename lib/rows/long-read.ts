import { availableParallelism } from "node:os";
import { currentAsker } from "@/lib/base/asker";
import { AppError } from "@/lib/base/errors";
import { gate } from "@/lib/base/gate";
import { processWide } from "@/lib/base/process-wide";
import { MINUTE } from "@/lib/base/time-range";
import { isEmbedded } from "@/lib/db/is-embedded";

/** Time spent behind other questions' slices does not count. */
const MOST_READING_MS = 10 * MINUTE;
/** By then its pace is known well enough to say that it will not finish. */
const JUDGED_AFTER_MS = 10_000;
const BETWEEN_SLICES_MS = 500;

/** How many slices this process reads at once, for all questions together. The other read turns stay free for short ones. */
export const slicesAtOnce = (): number => (isEmbedded() ? 1 : Math.min(4, Math.max(2, availableParallelism())));

const latest = processWide("long reads", () => ({ sliceAt: -Infinity }));

/** Whether a long read seems to be going on in this process. */
export const isReadingLong = (): boolean => performance.now() - latest.sliceAt < BETWEEN_SLICES_MS;

function tooLong(projectedMs: number): AppError {
  const cause = `Reading these rows would take about ${Math.ceil(projectedMs / MINUTE)} minutes; the limit is ${MOST_READING_MS / MINUTE}`;
  return new AppError(422, "too_long", `${cause}. Choose a shorter time range, or filter by a tenant.`);
}

/** A read that goes in slices. Questions take turns slice by slice, and each stops when its asker leaves. */
export class LongRead {
  private readonly report = currentAsker()?.beginStep?.();
  private done = 0;
  private readingMs = 0;
  private underWay = 0;
  private clockedAt = 0;

  /** The slices' sizes add up to `size`. Only if each unit of it takes about as long can the read be refused ahead of time. */
  constructor(
    private readonly size: number,
    private readonly units = { isEven: false },
  ) {}

  private clock(started: 1 | -1): void {
    const now = performance.now();
    if (this.underWay > 0) this.readingMs += now - this.clockedAt;
    this.clockedAt = latest.sliceAt = now;
    this.underWay += started;
  }

  async slice<Result>(size: number, read: () => Promise<Result>): Promise<Result> {
    const result = await gate({ name: "long reads", room: slicesAtOnce() })(() => {
      this.clock(1);
      return read().finally(() => this.clock(-1));
    });
    this.done += size;
    const share = this.size > 0 ? Math.min(1, this.done / this.size) : 1;
    this.report?.(share);
    const isForeseen = this.units.isEven && share > 0 && this.readingMs > JUDGED_AFTER_MS;
    const totalMs = this.readingMs / (isForeseen ? share : 1);
    if (share < 1 && totalMs > MOST_READING_MS) throw tooLong(totalMs);
    return result;
  }
}

/** Gives each part's result in order, with a few of those that were not kept being read. After a failure it waits for those. */
export async function* inOrder<Result, Part>(
  parts: (Part & { kept?: Result })[],
  read: (part: Part) => Promise<Result>,
): AsyncGenerator<[Part, Result]> {
  const unread = parts.filter(({ kept }) => !kept);
  const underWay: Promise<Result>[] = [];
  try {
    for (const part of parts) {
      for (const next of unread.splice(0, slicesAtOnce() - underWay.length)) {
        underWay.push(read(next));
        underWay.at(-1)!.catch(() => {});
      }
      yield [part, part.kept ?? (await underWay.shift()!)];
    }
  } finally {
    await Promise.allSettled(underWay);
  }
}
