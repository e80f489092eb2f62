import { toIso } from "@/lib/base/time-range";
import type { Call } from "../instance";
import { last, OVERVIEW, type Question, QUESTIONS } from "../questions";
import { besideSmallest, compare, milliseconds, record, rounded } from "../report";
import { requireSameAnswer } from "../same-answer";
import type { ServerSite } from "../site";
import { elapsedMs, median, medianTimes } from "../timing";
import { BUSIEST, SPAN, timeAt } from "../traffic";
import type { ClickHouse } from "./site";

const FIRST_RUNS = 3;
const OVERVIEW_RUNS = 21;
const AFTER_POST_RUNS = 7;

const FAILED = "status IN ('error', 'rate_limited', 'timeout', 'partial')";
const TIMED = "status IN ('ok', 'partial', 'cancelled') AND coalesce(streaming, true)";
const CALL = "superseded IS NULL";
const COST = "sum(cost_nanos) / 1e9 AS cost_usd";

/** ClickHouse's own sketch of the same kind and accuracy. */
const percentiles = (fractions: string, field: string, among = TIMED): string =>
  `quantilesDDIf(0.01, ${fractions})(${field}, ${among})`;
const P95 = `${percentiles("0.95", "ttft_ms")}[1] AS ttft_ms_p95`;

// Both sides estimate, and they round the rank differently, which shows in a small group.
const TWO_SKETCHES_ERROR = (requests: number): number => 0.03 + (requests > 0 ? 50 / requests : 0);

const overviewSql = (rows: string): string => `
  SELECT intDiv(timestamp, 21600000) * 21600 AS key, count() AS requests,
    countIf(${FAILED}) / requests AS failure_rate, countIf(status = 'rate_limited') AS rate_limited,
    countIf(retry_count > 0) AS retries, countIf(${CALL}) AS calls, countIf(${CALL} AND ${FAILED}) / calls AS call_failure_rate,
    countIf(${CALL} AND status = 'ok' AND retry_count > 0) AS recovered_calls, ${P95},
    (${percentiles("0.5, 0.95", "ttft_ms + coalesce(waited_ms, 0)", `${CALL} AND ${TIMED}`)} AS call_ttft)[1] AS call_ttft_ms_p50,
    call_ttft[2] AS call_ttft_ms_p95,
    (${percentiles("0.5, 0.95", "itl_ms")} AS itl)[1] AS itl_ms_p50, itl[2] AS itl_ms_p95,
    sum(t.input_tokens) AS input_tokens, sum(t.output_tokens) AS output_tokens,
    sum(cached_input_tokens) / sum(t.input_tokens) AS cache_hit_ratio, ${COST}
  FROM ${rows} GROUP BY key SETTINGS optimize_use_projections = 0`;

/** By the question's name. As for a table whose rows never change, so with no signs. */
export const HAND_WRITTEN: Record<string, (rows: string) => string> = {
  "Cost by a metadata key": (rows) => `SELECT metadata['project'] AS key, ${COST} FROM ${rows} GROUP BY key`,
  "The p95 of long prompts": (rows) => `SELECT '' AS key, ${P95} FROM ${rows} AND input_tokens > 50000`,
  "Region by release": (rows) => `
    SELECT concat(region, ' ', release) AS key, count() AS requests, countIf(${FAILED}) / requests AS failure_rate, ${COST}
    FROM ${rows} GROUP BY region, release`,
  "One tenant by prompt version": (rows) => `
    SELECT prompt_version AS key, count() AS requests, ${COST}, ${P95} FROM ${rows} AND tenant = '${BUSIEST.tenant}' GROUP BY key`,
  "Top 20 tenants by cost, with p95": (rows) => `
    SELECT tenant AS key, count() AS requests, ${COST}, ${P95} FROM ${rows} GROUP BY key ORDER BY cost_usd DESC LIMIT 20`,
};

const named = (wanted: string): Question => QUESTIONS.find(({ name }) => name === wanted)!;

export interface Loaded {
  site: ServerSite;
  clickhouse: ClickHouse;
  table: string;
}

/** Times a question and then its SQL, and checks that they agree. Neither meets what ClickHouse noted of the other's rows. */
async function timeBoth(
  { site: { instance, now }, clickhouse, table }: Loaded,
  question: Question,
  sqlOf: (rows: string) => string,
): Promise<{ ours: number; theirs: number }> {
  async function afresh<Reply>(ask: () => Promise<Reply>): Promise<{ reply: Reply; ms: number }> {
    await clickhouse.run("SYSTEM DROP QUERY CONDITION CACHE");
    const start = performance.now();
    return { reply: await ask(), ms: performance.now() - start };
  }
  const rows = `${table} AS t WHERE kind = 'llm' AND timestamp >= ${now - SPAN} AND timestamp < ${now}`;
  const ours = await afresh(() => instance.read(question.call(now)));
  const theirs = await afresh(() => clickhouse.ask(sqlOf(rows)));
  requireSameAnswer(`SQL for "${question.name}"`, question.answerOf(ours.reply), theirs.reply, TWO_SKETCHES_ERROR);
  return { ours: ours.ms, theirs: theirs.ms };
}

/** The web server keeps runs of days in its memory, so each first time needs a new one. */
export async function besideHandWritten(loaded: Loaded): Promise<void> {
  const { site } = loaded;
  const asked = Object.entries(HAND_WRITTEN).map(([name, sqlOf]) => {
    return { question: named(name), sqlOf, runs: [] as { ours: number; theirs: number }[] };
  });
  for (let run = 0; run < FIRST_RUNS; run++) {
    await site.restart();
    for (const { question, sqlOf, runs } of asked) {
      await site.instance.read(question.warmUp(site.now));
      runs.push(await timeBoth(loaded, question, sqlOf));
    }
  }
  for (const { question, runs } of asked) {
    const [ours, theirs] = [median(runs.map((run) => run.ours)), median(runs.map((run) => run.theirs))];
    compare(`${question.name}, first`, milliseconds(ours), "SQL", milliseconds(theirs), { atMost: 1.5 });
  }
  for (const { question } of asked) {
    await site.addBatch();
    const ms = await elapsedMs(() => site.instance.read(question.call(site.now)));
    record([`${question.name}, again after a post`, `${rounded(ms)} ms`]);
  }
}

export async function overview(loaded: Loaded, isLargest: boolean): Promise<void> {
  const { site } = loaded;
  const ask = (): Promise<string> => site.instance.read(OVERVIEW.call(site.now));
  const [idle] = await medianTimes([ask], OVERVIEW_RUNS);
  besideSmallest("The overview, with no new rows", site.shape.rows, milliseconds(idle), 1.5);

  const scans: number[] = [];
  while (scans.length < FIRST_RUNS) scans.push((await timeBoth(loaded, OVERVIEW, overviewSql)).theirs);
  const scan = milliseconds(median(scans));
  compare(
    "The overview, with no new rows",
    milliseconds(idle),
    "a scan",
    scan,
    isLargest ? { atLeast: 10 } : undefined,
  );

  const afterPosts: number[] = [];
  while (afterPosts.length < AFTER_POST_RUNS) afterPosts.push(await site.addBatch().then(() => elapsedMs(ask)));
  record(["The overview, straight after a post", `${rounded(median(afterPosts))} ms`]);
}

/** Each once, after the same code has run on other rows. */
export async function otherReads({ site, clickhouse, table }: Loaded): Promise<void> {
  const { instance, shape, now } = site;
  async function lookUp(index: number): Promise<Call> {
    const [row] = await clickhouse.ask(`SELECT id FROM ${table} WHERE timestamp >= ${timeAt(index, shape)} LIMIT 1`);
    return { method: "GET", path: `/api/v1/traces/${row!.id}` };
  }
  const ranged = (path: string): Call[] =>
    [{ from: toIso(now - SPAN), to: toIso(now - 0.9 * SPAN) }, last(SPAN, now)].map((range) => ({
      method: "GET",
      path: `${path}?${new URLSearchParams(range)}`,
    }));
  const calls: [string, Call[]][] = [
    ["Lookup by id", [await lookUp(0), await lookUp(shape.rows / 2)]],
    ["First page of the list", ranged("/api/v1/traces")],
    ["A sample of the thirty days", ranged("/api/v1/sample")],
    ...["A month's statement", "Diagnosing an hour", "Diagnosing a day"]
      .map(named)
      .map(({ name, warmUp, call }): [string, Call[]] => [name, [warmUp(now), call(now)]]),
  ];
  for (const [work, [warmUp, call]] of calls) {
    await instance.read(warmUp!);
    record([work, `${rounded(await elapsedMs(() => instance.read(call!)))} ms`]);
  }
}
