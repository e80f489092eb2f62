import type { Job } from "@/lib/base/job";
import { HOUR, MINUTE } from "@/lib/base/time-range";
import { isEmbedded } from "@/lib/db/is-embedded";
import { database, type Session } from "@/lib/db/session";
import { array, columnsSql, type Sql, sql } from "@/lib/db/sql";
import type { SpanLink } from "@/lib/trace/span-nodes";
import { HORIZON_SQL } from "../retention/horizon";
import { IS_SPAN_SQL, type SpanTable, startSql } from "./stored-spans";

/** A child usually ends before its parent, and exporters give up retrying within minutes. */
const LINK_LIFETIME_MS = HOUR;
const LINKS_PER_STEP = 5000;

/** The caller holds the locks of the links' traces, so these inserts need no order. */
export async function keepLinks(session: Session, links: SpanLink[]): Promise<void> {
  if (links.length === 0) return;
  const column = (key: "id" | "parent_id"): [string, Sql] => [
    key,
    array(
      links.map((link) => link[key]),
      "text",
    ),
  ];
  const spans = array(
    links.map((link) => JSON.stringify(link)),
    "json",
  );
  const times = array(
    links.map((link) => link.timestamp),
    "timestamptz",
  );
  await session.execute(sql`
    INSERT INTO span_links (id, parent_id, span)
    SELECT id, parent_id, span FROM (${columnsSql([column("id"), column("parent_id"), ["span", spans], ["sent_at", times]])}) link
    WHERE sent_at >= ${HORIZON_SQL}
    ON CONFLICT DO NOTHING`);
}

/** The links with these ids and those above them, up to the first that has become a row. */
export async function linksFrom({ session, name }: SpanTable, ids: string[]): Promise<SpanLink[]> {
  if (ids.length === 0) return [];
  const linkSql = (id: Sql): Sql => sql`(
    SELECT parent_id, span::text FROM span_links
    WHERE id = ${id} AND NOT EXISTS (SELECT FROM ${name} WHERE id = ${id} AND ${IS_SPAN_SQL} OFFSET 0) OFFSET 0)`;
  // UNION ends the climb on a ring of parents.
  const found = await session.select<{ span: SpanLink }>(sql`
    WITH RECURSIVE chain AS (
      SELECT link.* FROM ${startSql(ids)}, LATERAL ${linkSql(sql`wanted`)} link
      UNION
      SELECT link.* FROM chain, LATERAL ${linkSql(sql`chain.parent_id`)} link
    )
    SELECT span::json FROM chain`);
  return found.map(({ span }) => span);
}

/** Removes at most `limit` links that are older than `ageMs`, and gives their number. Replicas take different ones. */
function expireLinks(ageMs: number, limit: number): Promise<number> {
  return database.execute(sql`
    DELETE FROM span_links WHERE id = ANY (ARRAY(
      SELECT id FROM span_links WHERE received_at <= now() - ${ageMs}::float8 * interval '1 millisecond'
      ORDER BY received_at LIMIT ${limit} FOR UPDATE SKIP LOCKED))`);
}

/** Forgets the plain spans that no model call has arrived under. */
export function spanLinkExpiry(lifetimeMs: number = LINK_LIFETIME_MS): Job {
  let sinceVacuum = 0;
  return {
    name: "span link expiry",
    restMs: MINUTE,
    async step() {
      const expired = await expireLinks(lifetimeMs, LINKS_PER_STEP);
      sinceVacuum += expired;
      if (expired === LINKS_PER_STEP) return true;
      if (sinceVacuum >= LINKS_PER_STEP) {
        // The embedded database has no autovacuum.
        if (isEmbedded()) await database.execute(sql`VACUUM (ANALYZE) span_links`);
        sinceVacuum = 0;
      }
      return false;
    },
  };
}
