import { createHash } from "node:crypto";
import { sumOf } from "@/lib/base/sum-of";
import type { TimeRange } from "@/lib/base/time-range";
import { inOrder, LongRead } from "../long-read";
import { QUESTION_BYTES, shelf } from "../partials-cache";
import { type Changes, changesSince, hashOf, haveAnyInCommon } from "./changes";
import { partsOf } from "./parts";
import { type Part, type Periods, type RunQuestion, type RunSource, type Trace, UNCOUNTED } from "./source";

/** How runs become a summary, which is plain JSON. */
export interface Summariser<Summary> {
  /** All that a part's summary depends on, but for the question. */
  nameOf(part: TimeRange): unknown;
  /** It may change the summary that it adds to. */
  add(runs: Trace[], summary?: Summary): Summary;
  /** Whether a summary that was kept under the same name will do. */
  suits?(kept: Summary): boolean;
  isOldestFirst?: boolean;
}

/** What was found of the traces that have a row in a part. */
interface Findings {
  /** Of the runs that lie within it, as JSON: that is compact, and tells its own size. */
  summary: string;
  /** Of all the traces that lie within it, in order. */
  hashes: Float64Array;
  /** The traces that have rows outside it too. They are kept one by one, since they can change when the part does not. */
  reaching: Trace[];
  /** The stamps under which all this holds. */
  periods: Periods | null;
}

type KeptPart = Part & { name: string; kept?: Findings };

const TRACE_BYTES = 350;
const PERIOD_BYTES = 150;
const MOST_REMEMBERED = 50_000;

const findings = shelf<Findings>();

const runsIn = ({ from, to }: TimeRange, traces: Trace[]): Trace[] =>
  traces.filter(({ at, group }) => group !== null && at >= from && at < to);

/** One reading of the runs of a range. docs/internals/runs.md has the method. */
export class RunReading<Summary> {
  /** A trace that reaches over several parts is looked up once. */
  private readonly lookedUp = new Map<string, Trace>();
  /** A period's stamp says nothing of the calls that ended in it. */
  private readonly periods: Periods | null;

  constructor(
    private readonly source: RunSource,
    private readonly question: RunQuestion,
    private readonly summariser: Summariser<Summary>,
  ) {
    this.periods = question.byOutcome ? null : source.periods;
  }

  private async lookUp(long: LongRead, ids: string[]): Promise<Trace[]> {
    const known = ids.flatMap((id) => this.lookedUp.get(id) ?? []);
    const unknown = ids.filter((id) => !this.lookedUp.has(id));
    const found = await this.source.lookUp(long, unknown, this.question);
    if (this.lookedUp.size > MOST_REMEMBERED) this.lookedUp.clear();
    for (const trace of found) this.lookedUp.set(trace.id, trace);
    return [...known, ...found];
  }

  private async readPart(long: LongRead, part: Part): Promise<Findings> {
    const { source, question, summariser, periods } = this;
    const [hashes, reaching] = [[] as number[], new Map<string, Trace>()];
    let summary = summariser.add([]);
    for await (const { slice, whole, unsure } of source.scan(long, part, question)) {
      const within: Trace[] = [];
      for (const trace of [...whole, ...(await this.lookUp(long, unsure))]) {
        if (periods && (trace.first < part.from || trace.last >= part.to)) reaching.set(trace.id, trace);
        else within.push(trace);
      }
      if (periods) for (const { id } of within) hashes.push(hashOf(id));
      summary = summariser.add(runsIn(slice, within), summary);
    }
    return {
      summary: JSON.stringify(summary),
      hashes: new Float64Array(hashes).sort(),
      reaching: [...reaching.values()],
      periods,
    };
  }

  /** Gives each part its earlier findings, if they still hold or hold once some of the reaching traces are looked up again. */
  private async recall(parts: KeptPart[], periods: Periods): Promise<void> {
    const long = new LongRead(Infinity);
    const since = new Map<Periods, Changes | null>();
    const stale = new Set<string>();
    for (const part of parts) {
      const kept = findings.get(part.name);
      if (!kept?.periods || this.summariser.suits?.(JSON.parse(kept.summary) as Summary) === false) continue;
      if (!since.has(kept.periods))
        since.set(kept.periods, await changesSince(kept.periods, periods, this.source, long));
      const changes = since.get(kept.periods);
      if (!changes || changes.reach(part.from, part.to - 1) || haveAnyInCommon(kept.hashes, changes.hashes)) continue;
      part.kept = kept;
      for (const { id, first, last } of kept.reaching)
        if (changes.reach(first, last) || changes.ids.has(id)) stale.add(id);
    }
    const fresh = new Map((await this.lookUp(long, [...stale])).map((trace) => [trace.id, trace]));
    const renewed = (trace: Trace): Trace | [] => (stale.has(trace.id) ? (fresh.get(trace.id) ?? []) : trace);
    for (const part of parts) part.kept &&= { ...part.kept, reaching: part.kept.reaching.flatMap(renewed), periods };
  }

  private nameOf({ from, to }: Part): string {
    const asked = [this.source.name, this.question, from, to, this.summariser.nameOf({ from, to })];
    return createHash("sha256").update(JSON.stringify(asked)).digest("base64");
  }

  /** Summaries that together hold each run of the range once, a part of time after another. */
  async *summaries(range: TimeRange): AsyncGenerator<Summary> {
    const { source, question, summariser, periods } = this;
    // A run's first call is no earlier than its start, but may be any time later.
    const few = question.byOutcome ? null : await source.fewMatching(range.from, question.conditions);
    if (few) return yield summariser.add(runsIn(range, await source.lookUp(new LongRead(Infinity), few, question)));

    const cut = periods ? partsOf(range, periods, source) : [{ ...range, rows: UNCOUNTED }];
    const parts: KeptPart[] = cut.map((part) => ({ ...part, name: this.nameOf(part) }));
    if (summariser.isOldestFirst) parts.reverse();
    if (periods) await this.recall(parts, periods);
    const unread = sumOf(parts, ({ rows, kept }) => (kept ? 0 : rows));
    const long = new LongRead(unread, { isEven: periods !== null });
    let room = QUESTION_BYTES;
    for await (const [part, found] of inOrder(parts, (each) => this.readPart(long, each))) {
      const { summary, hashes, reaching } = found;
      const stampBytes = (PERIOD_BYTES * (periods?.size ?? 0)) / parts.length;
      const bytes = summary.length + hashes.byteLength + TRACE_BYTES * reaching.length + stampBytes;
      if (periods && (room -= bytes) >= 0) findings.set(part.name, found, bytes);
      yield summariser.add(runsIn(part, reaching), JSON.parse(summary) as Summary);
    }
  }
}
