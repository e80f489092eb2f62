import { afterAll, beforeAll, expect, test } from "vitest";
import { withClient } from "@/lib/db/migration/connect";
import { applyMigration, beginSchemaChange } from "@/lib/db/migration/history";
import { readMigrations } from "@/lib/db/migration/read-migrations";
import { createEmptyDatabase, runSql, type ScratchDatabase } from "@/lib/db/testing/empty-database";
import { STATED_IDS } from "@/lib/trace/testing/stated-ids";

const MIGRATIONS = readMigrations("prisma/migrations");
const FIRST_WITH_USERS = MIGRATIONS.findIndex(({ name }) => name.endsWith("_users_and_sessions"));

const ROWS = STATED_IDS.map(({ sent }, at) => ({ ...sent, id: `row-${100 + at}` }));
const SPANS = [
  { id: "span-1", metadata: { userId: "own", session_id: "inherited" }, own_labels: ["tenant", "metadata.userId"] },
  { id: "span-2", metadata: null, own_labels: ["tenant"] },
];

let database: ScratchDatabase;
afterAll(() => database.drop());

beforeAll(async () => {
  database = await createEmptyDatabase();
  await withClient(database.url, async (client) => {
    await beginSchemaChange(client);
    for (const migration of MIGRATIONS.slice(0, FIRST_WITH_USERS)) await applyMigration(client, migration);
    await client.query(
      `INSERT INTO traces (id, trace_id, metadata, own_labels, retry_count, kind, status, "timestamp", received_at)
       SELECT id, trace_id, metadata, own_labels, 0, 'llm', 'ok', now(), now() FROM json_populate_recordset(NULL::traces, $1)`,
      [JSON.stringify([...ROWS, ...SPANS])],
    );
    await client.query(`
      INSERT INTO recent_spans SELECT *, 1, now() FROM traces WHERE own_labels IS NOT NULL;
      INSERT INTO span_links (id, span)
      SELECT id, json_build_object('metadata', metadata, 'own_labels', own_labels) FROM recent_spans`);
    for (const migration of MIGRATIONS.slice(FIRST_WITH_USERS)) await applyMigration(client, migration);
    await client.query("COMMIT");
  });
});

test("the upgrade gives stored rows the user and the session that ingest would, and leaves their metadata", async () => {
  expect(
    await runSql(database.url, "SELECT user_id, session_id, metadata FROM traces WHERE id LIKE 'row-%' ORDER BY id"),
  ).toEqual(STATED_IDS.map(({ sent, ids }) => ({ ...ids, metadata: sent.metadata })));
});

test.each([
  "traces WHERE id LIKE 'span-%'",
  "recent_spans",
  "span_links, json_to_record(span) link(user_id text, session_id text, own_labels jsonb)",
])("a span hands down only those that it stated itself: %s", async (source) => {
  expect(await runSql(database.url, `SELECT user_id, session_id, own_labels FROM ${source} ORDER BY id`)).toEqual([
    { user_id: "own", session_id: "inherited", own_labels: ["tenant", "metadata.userId", "user_id"] },
    { user_id: null, session_id: null, own_labels: ["tenant"] },
  ]);
});
