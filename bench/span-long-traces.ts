import { runSql } from "@/lib/db/testing/empty-database";
import { exportOf, traceIdOf } from "@/lib/ingest/sources/otlp/testing/export";
import { LONG_TRACES } from "@/lib/ingest/sources/otlp/testing/long-traces";
import { type Instance, startInstance } from "./instance";
import { rolledUp } from "./load";
import { compare, milliseconds, progress, record, rounded } from "./report";
import { elapsedMs } from "./timing";

const [SHORT, LONG] = [4000, 40_000];
const PER_EXPORT = 100;
const SHAPES = ["flat, root first", "one chain, parents first", "plain turns, parents last"] as const;
const [FEW_ROWS, MOST_ROWS] = [1000, 10_000];
/** As many rows as it takes for garbage to fill the young generation of the heap, whose size is fixed. */
const ROWS_OPENED = 30_000;

let traces = 0;

/** The time from the first export of a new trace to the reply to its last. */
async function sendTrace(instance: Instance, shape: keyof typeof LONG_TRACES, count: number): Promise<number> {
  const spans = LONG_TRACES[shape](++traces, count);
  const type = "application/x-protobuf";
  const bodies = Array.from({ length: count / PER_EXPORT }, (_, at) =>
    exportOf(spans.slice(at * PER_EXPORT, (at + 1) * PER_EXPORT), type),
  );
  return elapsedMs(async () => {
    for (const body of bodies) {
      const request = { method: "POST", headers: { "content-type": type }, body: new Uint8Array(body) };
      const reply = await fetch(`${instance.url}/otlp/v1/traces`, request);
      const text = await reply.text();
      if (!reply.ok) throw new Error(`An export gave ${reply.status}: ${text}`);
    }
  });
}

/** The mean time of a trace, of so many that they have `LONG` spans. A lone short one ends before its rows are rolled up. */
async function meanMs(instance: Instance, shape: keyof typeof LONG_TRACES, count: number): Promise<number> {
  const times: number[] = [];
  while (times.length < LONG / count) times.push(await sendTrace(instance, shape, count));
  progress(`Traces of ${rounded(count)} spans (${shape}) took ${times.map(Math.round).join(", ")} ms`);
  await rolledUp(instance, 0);
  return times.reduce((sum, ms) => sum + ms) / times.length;
}

/**
 * What a fresh server's peak memory gains as it opens a trace again and again. Garbage adds the same whatever the trace's
 * length, and rows that are held add more for a longer one.
 */
async function megabytesToOpen(databaseUrl: string, trace: number, count: number): Promise<number> {
  const instance = await startInstance({ DATABASE_URL: databaseUrl });
  await instance.send({ method: "GET", path: "/api/v1/traces/none" });
  const before = instance.peakMegabytes();
  const path = `/api/v1/traces/${traceIdOf(trace)}`;
  const added: number[] = [];
  while (added.length < ROWS_OPENED / count) {
    const { rows } = await instance.ask<{ rows: unknown[] }>({ method: "GET", path });
    if (rows.length !== count) throw new Error(`The trace opened with ${rows.length} rows.`);
    added.push(instance.peakMegabytes() - before);
  }
  await instance.stop();
  progress(`Openings of ${rounded(count)} rows had added ${added.map(Math.round).join(", ")} MB`);
  return added.at(-1)!;
}

/** Ten times the spans in one trace should take ten times as long, and opening it no more memory. */
export async function measureLongTraces(databaseUrl: string): Promise<void> {
  const instance = await startInstance({ DATABASE_URL: databaseUrl });
  await sendTrace(instance, SHAPES[2], SHORT);
  await sendTrace(instance, SHAPES[2], FEW_ROWS);
  const smallTrace = traces;
  for (const shape of SHAPES) {
    const [short, long] = [await meanMs(instance, shape, SHORT), await meanMs(instance, shape, LONG)];
    const work = `A trace of ${rounded(LONG)} spans in exports of ${PER_EXPORT} (${shape})`;
    compare(work, milliseconds(long), `${rounded(SHORT)} spans`, milliseconds(short), { atMost: 12 });
  }
  await instance.stop();
  const [stored] = await runSql<{ count: number }>(databaseUrl, "SELECT count(*)::int FROM traces");
  if (stored?.count !== SHORT + FEW_ROWS + SHAPES.length * 2 * LONG)
    throw new Error(`${stored?.count} spans were stored.`);
  for (const [trace, count] of [
    [smallTrace, FEW_ROWS],
    [traces, MOST_ROWS],
  ] as const) {
    const work = `Memory that opening ${rounded(count)} rows of a trace ${ROWS_OPENED / count} times adds`;
    record([work, `${rounded(await megabytesToOpen(databaseUrl, trace, count))} MB`]);
  }
}
