import { expect, test } from "vitest";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { useTestDatabase } from "@/lib/db/testing/database";
import { linksFrom } from "@/lib/rows/postgres/write/span-links";
import { storedSpans } from "@/lib/rows/postgres/write/stored-spans";
import { ingestSpans } from "./ingest-spans";
import { encodingOf } from "./sources/otlp/encodings";
import { exportOf } from "./sources/otlp/testing/export";
import { LONG_TRACES } from "./sources/otlp/testing/long-traces";

useTestDatabase();

// Postgres clears a table for as many rows as it expects a recursive query to visit, each time that it runs one.
test("the recursive reads expect few rows of a large table that has no statistics yet", async () => {
  const body = exportOf(LONG_TRACES["flat, root first"](1, 20), "application/x-protobuf");
  await ingestSpans(encodingOf("application/x-protobuf").decodeSpans(body), new URLSearchParams());
  await database.execute(sql`
    UPDATE pg_class SET reltuples = 40000, relpages = pg_relation_size(oid) / 8192 WHERE oid = 'traces'::regclass`);
  const expected = [];
  const explaining = {
    async select(query) {
      const plan = JSON.stringify(await database.rows(sql`EXPLAIN ${query}`));
      expected.push(Number(/Recursive Union .*? rows=(\d+)/.exec(plan)[1]));
      return [];
    },
  };
  const table = { session: explaining, name: sql`traces` };
  await storedSpans(table, []).withAncestors(["a"]);
  await storedSpans(table, []).below(["a"], 4);
  await linksFrom(table, ["a"]);
  expect(expected).toHaveLength(3);
  expect(Math.max(...expected)).toBeLessThan(20_000);
});
