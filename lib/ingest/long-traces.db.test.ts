import { expect, test, vi } from "vitest";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { useTestDatabase } from "@/lib/db/testing/database";
import { ingestSpans } from "./ingest-spans";
import { encodingOf } from "./sources/otlp/encodings";
import { exportOf, traceIdOf } from "./sources/otlp/testing/export";
import { LONG_TRACES } from "./sources/otlp/testing/long-traces";

const tally = vi.hoisted(() => ({ rowsRead: 0 }));

// Postgres counts the rows and index entries that scans return, and shows a transaction its own counts at once.
vi.mock("@/lib/db/session", async (original) => {
  const real = await original<typeof import("@/lib/db/session")>();
  const { sql } = await import("@/lib/db/sql");
  const readSoFar = async (session) => {
    const [{ count }] = await session.select(sql`
      SELECT sum(pg_stat_get_xact_tuples_returned(oid)) AS count FROM pg_class WHERE relname ~ '^(traces|span_links)'`);
    return count;
  };
  const counted = (work) => async (session) => {
    const before = await readSoFar(session);
    const result = await work(session);
    tally.rowsRead += (await readSoFar(session)) - before;
    return result;
  };
  return { ...real, inTransaction: (work, level) => real.inTransaction(counted(work), level) };
});

useTestDatabase();

const [SPANS, PER_EXPORT] = [801, 25];

test.each(Object.entries(LONG_TRACES))("a long trace reads a few rows for each span: %s", async (_, spansOf) => {
  await database.execute(sql`TRUNCATE traces, span_links`);
  const spans = spansOf(1, SPANS);
  tally.rowsRead = 0;
  for (let at = 0; at < SPANS; at += PER_EXPORT) {
    const body = exportOf(spans.slice(at, at + PER_EXPORT), "application/x-protobuf");
    await ingestSpans(encodingOf("application/x-protobuf").decodeSpans(body), new URLSearchParams());
    // Statistics that say that all rows have one trace, and perhaps one parent.
    if (at === 4 * PER_EXPORT) await database.execute(sql`ANALYZE traces`);
  }
  expect(await database.select(sql`SELECT trace_id, tenant, count(*) FROM traces GROUP BY 1, 2`)).toEqual([
    { trace_id: traceIdOf(1), tenant: "acme", count: SPANS },
  ]);
  // To read the trace once for each export would be 16 a span.
  expect(tally.rowsRead).toBeGreaterThan(0);
  expect(tally.rowsRead / SPANS).toBeLessThan(7);
});

test("a chain of plain spans between two calls gives the same rows, however it is split over two exports", async () => {
  const results = new Set();
  for (let split = 0; split < 2 ** 6; split++) {
    const spans = LONG_TRACES["a plain chain, parents first"](100 + split, 6);
    for (const turn of [0, 1]) {
      const some = spans.filter((_, at) => ((split >> at) & 1) === turn);
      const body = exportOf(some, "application/x-protobuf");
      await ingestSpans(encodingOf("application/x-protobuf").decodeSpans(body), new URLSearchParams());
    }
    const rows = await database.select(
      sql`SELECT kind, tenant FROM traces WHERE trace_id = ${traceIdOf(100 + split)} ORDER BY id`,
    );
    results.add(rows.map(({ kind, tenant }) => `${kind} ${tenant}`).join());
  }
  expect([...results]).toEqual([`${"step acme,".repeat(5)}llm acme`]);
});
