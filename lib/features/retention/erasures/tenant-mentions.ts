import { isDeepStrictEqual } from "node:util";
import { inBatchesOf } from "@/lib/base/in-batches";
import { database, inTransaction, type Session } from "@/lib/db/session";
import { empty, list, type Sql, sql, trusted } from "@/lib/db/sql";
import { rows as store, UNCONFINED } from "@/lib/rows";
import type { Json } from "@/lib/trace/row";
import { createRedactor, type Redactor } from "./redact-name";
import type { ErasurePreview, MentionCounts } from "./schemas";

const MOST_INCIDENTS = 100;
const PAGE_ROWS = 200;

type Row = Record<string, Json>;

/** A table that can name a tenant, and how each of its columns does. */
interface Holder {
  table: string;
  columns: Record<string, keyof Redactor | "tenant">;
  /** Default: `id`. */
  key?: string;
  only?: Sql;
  /** More to set on a row that changes. */
  also?: Sql;
}

/** So that a form which is still open cannot save the name again unseen. */
const REVISED = sql`revision = held.revision + 1`;

/** Those that people made, which a preview counts. */
const MADE = {
  rules: { table: "alert_rules", columns: { name: "prose", condition: "document" }, also: REVISED },
  dashboards: {
    table: "boards",
    columns: { title: "prose", description: "prose", defaults: "document", panels: "document", tenant: "tenant" },
    also: REVISED,
  },
  views: { table: "saved_views", columns: { title: "prose", url: "address", tenant: "tenant" }, also: REVISED },
  incidents: { table: "incidents", columns: { title: "prose", notes: "prose", snapshot: "document" }, also: REVISED },
  keys: { table: "api_keys", columns: { name: "prose", tenant: "tenant" } },
  people: { table: "people", columns: { tenant: "tenant" } },
} satisfies Record<keyof MentionCounts, Holder>;

const HOLDERS: Holder[] = [
  ...Object.values(MADE),
  { table: "alert_states", columns: { state: "document" } },
  { table: "alert_silences", columns: { reason: "prose" } },
  { table: "alert_destinations", columns: { name: "prose" }, also: REVISED },
  { table: "alert_deliveries", columns: { destination_name: "prose" } },
  { table: "alert_events", columns: { message: "document", diagnosis: "document", diagnosis_request: "document" } },
  { table: "imports", columns: { file_name: "prose", options: "document", actor_name: "prose" } },
  { table: "ingest_problems", key: "key", columns: { message: "prose" } },
  {
    table: "audit_log",
    columns: { subject: "prose", details: "document", actor_name: "prose" },
    only: sql`action NOT LIKE 'erasure.%'`,
  },
];

/** Finds the rows that name a tenant, and gives each without the name. */
class MentionSearch {
  /** A part of the name that JSON and addresses spell as it is, by which SQL can pass over most rows. */
  private readonly plainPart: string;
  private readonly redactor: Redactor;

  constructor(
    private readonly tenant: string,
    private readonly alias: string,
    known: string[],
  ) {
    this.plainPart = tenant.split(/[^a-z0-9]+/i).reduce((a, b) => (b.length > a.length ? b : a));
    this.redactor = createRedactor(
      tenant,
      alias,
      known.filter((name) => name !== tenant),
    );
  }

  private redacted({ columns }: Holder, row: Row): Row {
    const entries = Object.entries(columns).map(([name, form]) => {
      const value = row[name] ?? null;
      if (form === "tenant") return [name, value === this.tenant ? this.alias : value];
      return [name, form === "document" ? this.redactor.document(value) : this.redactor[form](String(value))];
    });
    return { ...row, ...Object.fromEntries(entries) };
  }

  async keys({ table, key = "id", only = sql`true` }: Holder): Promise<string[]> {
    const rows = await database.select<{ key: string }>(sql`
      SELECT ${trusted(key)}::text AS key FROM ${trusted(table)} held
      WHERE ${only} AND strpos(lower(held::text COLLATE "C"), ${this.plainPart.toLowerCase()}) > 0`);
    return rows.map(({ key }) => key);
  }

  /** Those of the rows that change, as they were and as they should be. */
  async changes(session: Session, holder: Holder, keys: string[], lock: Sql = empty): Promise<[Row, Row][]> {
    const { table, key = "id", columns } = holder;
    const rows = await session.select<Row>(sql`
      SELECT ${trusted([key, ...Object.keys(columns)].join())} FROM ${trusted(table)}
      WHERE ${trusted(key)} IN (${list(keys.map((one) => sql`${one}`))}) ORDER BY ${trusted(key)} ${lock}`);
    return rows
      .map((row): [Row, Row] => [row, this.redacted(holder, row)])
      .filter(([a, b]) => !isDeepStrictEqual(a, b));
  }
}

/** What names the tenant beside its rows. */
export async function selectMentions(tenant: string | null): Promise<Pick<ErasurePreview, "incidents" | "mentions">> {
  const found = new Map(Object.keys(MADE).map((name): [string, Row[]] => [name, []]));
  if (tenant !== null) {
    const search = new MentionSearch(tenant, "erased", await store.tenants(UNCONFINED));
    for (const [name, holder] of Object.entries(MADE)) {
      for (const keys of inBatchesOf(PAGE_ROWS, await search.keys(holder)))
        found.get(name)!.push(...(await search.changes(database, holder, keys)).map(([row]) => row));
    }
  }
  return {
    mentions: Object.fromEntries(Array.from(found, ([name, rows]) => [name, rows.length])) as MentionCounts,
    incidents: found
      .get("incidents")!
      .slice(0, MOST_INCIDENTS)
      .map(({ id, title }) => ({ id: String(id), title: String(title) })),
  };
}

/** Ends what served the tenant alone. A rule that waits for its traffic would otherwise fire for ever. */
async function retire(session: Session, tenant: string, alias: string): Promise<void> {
  await session.execute(sql`DELETE FROM account_links WHERE tenant = ${tenant}`);
  await session.execute(sql`UPDATE api_keys SET revoked_at = now() WHERE tenant = ${alias} AND revoked_at IS NULL`);
  // Their keys repeat their messages.
  await session.execute(sql`DELETE FROM ingest_problems WHERE strpos(message, ${alias}) > 0`);
  for (const table of ["boards", "saved_views"])
    await session.execute(sql`UPDATE ${trusted(table)} SET shared = false WHERE tenant = ${alias}`);
  await session.execute(sql`
    WITH paused AS (
      UPDATE alert_rules SET paused = true, lease = NULL, last_check = NULL
      WHERE coalesce(condition #> '{filters,tenant,in}', condition #> '{filters,tenant}') @> to_jsonb(${alias}::text)
        OR condition #>> '{filters,tenant,contains}' = ${alias}
      RETURNING id
    )
    DELETE FROM alert_states WHERE rule_id IN (SELECT id FROM paused)`);
}

/** Takes the tenant's name out of all that outlives its rows, but for closed statements and the record of the erasure. */
export async function redactMentions(tenant: string, alias: string): Promise<void> {
  const search = new MentionSearch(tenant, alias, await store.tenants(UNCONFINED));
  for (const holder of HOLDERS) {
    const { table, key = "id", columns, also } = holder;
    const assignments = Object.keys(columns).map((name) => trusted(`${name} = next.${name}`));
    for (const keys of inBatchesOf(PAGE_ROWS, await search.keys(holder))) {
      await inTransaction(async (session) => {
        const rows = (await search.changes(session, holder, keys, sql`FOR UPDATE`)).map(([, next]) => next);
        await session.execute(sql`
          UPDATE ${trusted(table)} held SET ${list(also ? [...assignments, also] : assignments)}
          FROM json_populate_recordset(NULL::${trusted(table)}, ${JSON.stringify(rows)}::json) next
          WHERE held.${trusted(key)} = next.${trusted(key)}`);
      }, "ReadCommitted");
    }
  }
  await inTransaction((session) => retire(session, tenant, alias), "ReadCommitted");
}
