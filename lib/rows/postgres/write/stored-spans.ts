import type { Session } from "@/lib/db/session";
import { array, type Sql, sql } from "@/lib/db/sql";
import { NODE_FIELDS, type SpanNode, type StoredSpans } from "@/lib/trace/span-nodes";
import { columnList } from "../row-transfer";

// OFFSET 0 holds each lookup to its own index: that of the trace's id would read the whole trace.

/** The row was made from a span. The indexes on spans have this condition, so it must stay as it is written there. */
export const IS_SPAN_SQL = sql`(own_labels IS NOT NULL OR (octet_length(trace_id) = 32 AND starts_with(id, trace_id)))`;

/** A table with the columns of `traces`, as a transaction sees it. */
export interface SpanTable {
  session: Session;
  name: Sql;
}

const NODE_COLUMNS = columnList([...NODE_FIELDS]);

/**
 * Where a recursive query starts. Postgres sizes its table of visited rows by an estimate, and clearing one for millions
 * takes far longer than the query. Of an array that a subquery gives, it expects ten. So each step is such an array too:
 * of a lookup in a table with no statistics yet, it expects one row in 200.
 */
export const startSql = (ids: string[]): Sql => sql`unnest((SELECT ${array(ids, "text")})) wanted`;

/** Those of the traces that have any stored row. */
export async function begunTraces({ session, name }: SpanTable, traceIds: string[]): Promise<string[]> {
  const found = await session.select<{ wanted: string }>(sql`
    SELECT wanted FROM unnest(${array(traceIds, "text")}) wanted,
      LATERAL (SELECT FROM ${name} WHERE trace_id = wanted LIMIT 1) first`);
  return found.map(({ wanted }) => wanted);
}

/** Those of the ids that have a row directly below them. */
export async function parentsAmong({ session, name }: SpanTable, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const found = await session.select<{ wanted: string }>(sql`
    SELECT wanted FROM unnest(${array(ids, "text")}) wanted,
      LATERAL (SELECT FROM ${name} WHERE parent_id = wanted AND ${IS_SPAN_SQL} LIMIT 1) first`);
  return found.map(({ wanted }) => wanted);
}

export function storedSpans({ session, name }: SpanTable, traceIds: string[]): StoredSpans {
  const traces = new Set<string | null>(traceIds);
  const spansSql = (condition: Sql): Sql =>
    sql`(SELECT ${NODE_COLUMNS} FROM ${name} WHERE ${condition} AND ${IS_SPAN_SQL} OFFSET 0)`;

  async function read(query: Sql): Promise<SpanNode[]> {
    const nodes = await session.select<Omit<SpanNode, "timestamp"> & { timestamp: string }>(query);
    return nodes
      .filter(({ trace_id }) => traces.has(trace_id))
      .map((node) => ({ ...node, timestamp: Date.parse(node.timestamp) }));
  }

  return {
    // UNION ends the climb on a ring of parents, and at a row that skips to itself.
    withAncestors: (ids) =>
      read(sql`
        WITH RECURSIVE chain(id) AS (
          SELECT wanted COLLATE "C" FROM ${startSql(ids)}
          UNION
          SELECT unnest(ARRAY(SELECT coalesce(skip_to, parent_id) FROM ${spansSql(sql`id = chain.id`)} node)) FROM chain
        )
        SELECT node.* FROM chain, LATERAL ${spansSql(sql`id = chain.id`)} node`),

    below: (ids, levels) =>
      read(sql`
        WITH RECURSIVE parent(id, level) AS (
          SELECT wanted COLLATE "C", 1 FROM ${startSql(ids)}
          UNION
          SELECT unnest(ARRAY(SELECT id FROM ${spansSql(sql`parent_id = parent.id`)} child)), level + 1
          FROM parent WHERE level < ${levels}::int
        )
        SELECT node.* FROM parent, LATERAL ${spansSql(sql`parent_id = parent.id`)} node`),

    async ofResponses(calls) {
      if (calls.length === 0) return [];
      const responses = calls.map(({ trace_id, metadata }) => `${trace_id}${metadata?.response_id}`);
      const outputs = calls.map(({ output_tokens }) => output_tokens);
      return read(sql`
        SELECT node.* FROM (
          SELECT DISTINCT hashtextextended(response, output) AS hash
          FROM unnest(${array(responses, "text")}, ${array(outputs, "int4")}) sent(response, output)
        ) wanted, LATERAL ${spansSql(sql`
          hashtextextended(trace_id || (metadata ->> 'response_id'), output_tokens) = wanted.hash
          AND metadata ->> 'response_id' IS NOT NULL AND output_tokens IS NOT NULL`)} node`);
    },
  };
}
