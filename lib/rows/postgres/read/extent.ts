import { database } from "@/lib/db/session";
import { epochMs, sql } from "@/lib/db/sql";
import type { Condition } from "@/lib/query/filters";
import type { Extent } from "../../reads";
import { HORIZON_SQL } from "../retention/horizon";
import { testSql } from "../sql/dialect";

export async function extentOf(conditions: Condition[]): Promise<Extent> {
  const [stored] = await database.select<Extent>(
    sql`SELECT ${epochMs(sql`min("timestamp")`)} AS first, ${epochMs(sql`max("timestamp")`)} AS last, ${epochMs(HORIZON_SQL)} AS horizon
      FROM traces WHERE ${testSql(conditions)}`,
  );
  const { first, last, horizon } = stored!;
  if (first === null || last === null || last < horizon) return { horizon, first: null, last: null };
  return { horizon, first: Math.max(first, horizon), last };
}

/** It steps through the index from one name to the next, so it reads no rows. The conditions may name only the tenant. */
export async function tenantNames(conditions: Condition[]): Promise<string[]> {
  const rows = await database.select<{ tenant: string }>(sql`
    WITH RECURSIVE names (tenant) AS (
      SELECT min(tenant) FROM traces
      UNION ALL SELECT (SELECT min(tenant) FROM traces WHERE tenant > names.tenant) FROM names WHERE tenant IS NOT NULL
    )
    SELECT tenant FROM names WHERE tenant IS NOT NULL AND ${testSql(conditions)}`);
  return rows.map(({ tenant }) => tenant);
}
