import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { connect, withClient } from "@/lib/db/migration/connect";
import { applyMigration, beginSchemaChange } from "@/lib/db/migration/history";
import { readMigrations } from "@/lib/db/migration/read-migrations";
import { createEmptyDatabase, runSql, type ScratchDatabase } from "@/lib/db/testing/empty-database";
import { checkBackup } from "../decode";
import { encodeBackup } from "../encode";
import { KINDS, ownNames } from "./catalogue";
import { dump } from "./dump";
import { restoreDatabase } from "./restore-database";
import { STORE_BOOKKEEPING } from "./row-tables";

/** Tables that a backup leaves out on purpose. A restore writes the history as it applies the migrations. */
const DERIVED = ["_prisma_migrations", ...STORE_BOOKKEEPING];

const RELEASED = readMigrations("prisma/migrations");
const migration = (name: string, sql: string) => ({ name, sql, checksum: name });
const SAMPLES = migration(
  "9000_samples",
  `CREATE TABLE "Samples" (
     id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, parent bigint REFERENCES "Samples", "select" text, f float8, n bigint,
     j json, jb jsonb, b bytea, at timestamptz, plain timestamp, span interval, list text[], flag boolean,
     half bigint GENERATED ALWAYS AS (n / 2) STORED);
   CREATE INDEX samples_f ON "Samples" (f) WHERE flag;
   CREATE TABLE a_child (sample bigint NOT NULL REFERENCES "Samples" ON DELETE CASCADE);
   CREATE FUNCTION add_child() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO a_child VALUES (NEW.id); RETURN NEW; END';
   CREATE TRIGGER add_child AFTER INSERT ON "Samples" FOR EACH ROW EXECUTE FUNCTION add_child()`,
);
const MIGRATIONS = [...RELEASED, SAMPLES];
const ODD_ROWS = String.raw`
  INSERT INTO "Samples" ("select", f, n, j, jb, b, at, plain, span, list, flag) VALUES
    (E'a\tb\n\\.\n\\N "q" \r\u2028\uFEFF é😀 \\u0000', 0.1::float8 + 0.2, 9223372036854775807, '{"b": 1,  "a": "\u0000\ud800", "b": 1.10}',
     '{"n": 12345678901234567890.120}', '\x00ff5c0a', '2025-03-02 01:30:00.123456+05:45', '2025-01-02 03:04:05', '-1 day -2 hours', '{NULL,"NULL",""}', true),
    ('', '-0', -9223372036854775808, 'null', 'null', '', 'infinity', '0044-03-15 BC', '0', '{}', false),
    ('null', 5e-324, 9007199254740993, '"text"', '[]', NULL, 'epoch', NULL, NULL, NULL, NULL),
    (NULL, 'NaN', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
  INSERT INTO "Samples" (f, n) SELECT 1.7976931348623157e308 / n, n FROM generate_series(1, 2500) n;
  INSERT INTO "Samples" ("select") VALUES (repeat('long', 500000)), ('gone');
  DELETE FROM "Samples" WHERE "select" = 'gone';
  UPDATE "Samples" SET parent = 2000 WHERE id = 5;
  UPDATE "Samples" SET n = n WHERE id = 2000;
  UPDATE price_book SET version = 7`;
const UNUSUAL_SETTINGS = [
  "extra_float_digits=-10",
  "DateStyle=SQL,DMY",
  "TimeZone=Asia/Kathmandu",
  "bytea_output=escape",
];

let database: ScratchDatabase;
const sql = (text: string) => runSql(database.url, text);
/** Each row in Postgres's binary form, which no setting affects. */
const contents = () =>
  sql(`SELECT md5(record_send(s)) AS row FROM "Samples" s UNION ALL SELECT md5(record_send(c)) FROM a_child c
    UNION ALL SELECT md5(record_send(p)) FROM price_book p ORDER BY 1`);
const schema = () =>
  sql(`SELECT indexdef AS it FROM pg_indexes WHERE schemaname = 'public' UNION ALL SELECT tgname FROM pg_trigger WHERE NOT tgisinternal
    UNION ALL SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace ORDER BY 1`);

async function read(parts) {
  const bytes = gunzipSync(await buffer(encodeBackup(parts)));
  return checkBackup(() => Readable.from([bytes]));
}
const backUp = (url = database.url) => withClient(url, (client) => read(dump(client, MIGRATIONS)));
const restore = (backup, options = {}, url = database.url) =>
  restoreDatabase(url, { backup, name: "test.backup", migrations: MIGRATIONS, replace: true, ...options });
const withParameter = (name: string, value: string) =>
  `${database.url}${database.url.includes("?") ? "&" : "?"}${name}=${encodeURIComponent(value)}`;

/** The embedded database is one session, which ignores the options of a URL and keeps what a client sets. */
async function withSettings(settings: string[], work) {
  if (process.env.TEST_DATABASE_URL) return work(withParameter("options", `-c ${settings.join(" -c ")}`));
  await sql(settings.map((setting) => `SET ${setting}`.replace(/=(.*)/, "='$1'")).join(";"));
  return work(database.url).finally(() => sql("RESET ALL; SET search_path = public"));
}

beforeAll(async () => void (database = await createEmptyDatabase()));
afterAll(() => database.drop());

beforeEach(() =>
  withClient(database.url, async (client) => {
    await client.query("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    await beginSchemaChange(client);
    for (const next of MIGRATIONS) await applyMigration(client, next);
    await client.query("COMMIT");
  }),
);

test("every table is copied or deliberately derived, and a restore knows everything else that the migrations make", async () => {
  const copied = (await Readable.from((await backUp()).parts()).toArray()).flatMap((part) => part.table ?? []);
  const relations = await sql(
    "SELECT relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname !~ '^(pg_|information_schema)' AND relkind NOT IN ('i', 'S', 'v', 'c')",
  );
  const due = relations.map(({ relname }) => relname).filter((name) => !DERIVED.includes(name));
  expect(copied.toSorted()).toEqual(due.sort());

  const models = fs
    .readdirSync("prisma")
    .filter((file) => file.endsWith(".prisma"))
    .flatMap((file) => [...fs.readFileSync(`prisma/${file}`, "utf8").matchAll(/@@map\("(\w+)"\)/g)]);
  expect(copied).toEqual(expect.arrayContaining(models.map(([, name]) => name)));

  for (const kind of KINDS)
    for (const name of ownNames(MIGRATIONS, kind)) await sql(`DROP ${kind} IF EXISTS "${name}" CASCADE`);
  expect(
    await sql(
      "SELECT pg_describe_object(classid, objid, 0) AS it FROM pg_depend WHERE refclassid = 'pg_namespace'::regclass AND refobjid = 'public'::regnamespace",
    ),
  ).toEqual([{ it: "table _prisma_migrations" }]);
});

test("every value comes back bit for bit, whatever the settings of either side, with keys, indexes and sequences", async () => {
  await sql(ODD_ROWS);
  const before = [await contents(), await schema()];
  const backup = await withSettings([...UNUSUAL_SETTINGS, "IntervalStyle=sql_standard"], backUp);
  await sql(`DELETE FROM "Samples"; INSERT INTO "Samples" (n) VALUES (1); UPDATE price_book SET version = 8`);

  await withSettings(["DateStyle=German,MDY", "TimeZone=America/St_Johns", "array_nulls=off"], (url) =>
    restore(backup, {}, url),
  );
  expect([await contents(), await schema()]).toEqual(before);
  expect(await sql(`INSERT INTO "Samples" DEFAULT VALUES RETURNING id`)).toEqual([{ id: "2507" }]);
  expect(await sql("SELECT action, subject FROM audit_log")).toEqual([
    { action: "backup.restored", subject: "test.backup" },
  ]);
});

test("an older backup is loaded at its own level, and then migrated", async () => {
  await sql(`INSERT INTO "Samples" (n) VALUES (21)`);
  const later = migration(
    "9001_later",
    `ALTER TABLE "Samples" RENAME TO examples;
     ALTER TABLE examples RENAME n TO doubled; UPDATE examples SET doubled = doubled * 2`,
  );
  const [backup, migrations] = [await backUp(), [...MIGRATIONS, later]];
  await restore(backup, { migrations });
  await restore(backup, { migrations });
  expect(await sql("SELECT doubled FROM examples")).toEqual([{ doubled: "42" }]);
  expect(await sql("SELECT FROM _prisma_migrations")).toHaveLength(migrations.length);
  await expect(backUp()).rejects.toThrow("newer than this Tokenscope");
});

test("takes a database with empty tables or none, and one with data only when told to replace it", async () => {
  const backup = await backUp();
  await restore(backup, { replace: false });
  await sql(`INSERT INTO "Samples" (n) VALUES (1)`);
  await expect(restore(backup, { replace: false })).rejects.toThrow(/holds data \(in Samples.*--replace/);

  await sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  await expect(backUp()).rejects.toThrow("no Tokenscope tables");
  await restore(backup, { replace: false });
  expect(await sql("SELECT version FROM price_book")).toEqual([{ version: 0 }]);
});

test("a restore that fails at its last step changes nothing", async () => {
  const backup = await backUp();
  await sql(ODD_ROWS);
  const before = [await contents(), await schema()];
  const migrations = [...MIGRATIONS, migration("9001_broken", "SELECT 1 / 0")];
  await expect(restore(backup, { migrations })).rejects.toThrow(/division by zero.*Nothing was changed/);
  expect([await contents(), await schema()]).toEqual(before);
});

test("leaves alone what somebody else keeps in the database", async () => {
  await sql("CREATE TABLE neighbour AS SELECT 'kept' AS word");
  const backup = await backUp();
  expect(JSON.stringify(await Readable.from(backup.parts()).toArray())).not.toContain("neighbour");
  await restore(backup, { replace: false });
  expect(await sql("SELECT word FROM neighbour")).toEqual([{ word: "kept" }]);

  await sql("CREATE VIEW theirs AS SELECT id FROM traces");
  await expect(restore(backup)).rejects.toThrow("other objects depend on");
});

test("a role that only reads gives a whole backup, or none", async () => {
  const role = `reader_${randomUUID().replaceAll("-", "")}`;
  await sql(`INSERT INTO "Samples" (n) VALUES (1);
    CREATE ROLE ${role}; GRANT USAGE ON SCHEMA public TO ${role}; GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${role}`);
  onTestFinished(() => sql(`SET ROLE NONE; DROP OWNED BY ${role}; DROP ROLE ${role}`));
  const backUpAsReader = () =>
    withClient(database.url, async (client) => {
      await client.query(`SET ROLE ${role}`);
      return read(dump(client, MIGRATIONS));
    });
  await expect(backUpAsReader()).rejects.toThrow("permission denied for sequence");

  await sql(`SET ROLE NONE; GRANT SELECT ON ALL SEQUENCES IN SCHEMA public TO ${role}`);
  const parts = await Readable.from((await backUpAsReader()).parts()).toArray();
  expect(parts.filter((part) => part.sequence)).toEqual([{ sequence: "Samples_id_seq", value: "1" }]);
});

describe.runIf(process.env.TEST_DATABASE_URL)("on a server", () => {
  test("a backup is of one moment, and holds up no writer", async () => {
    await sql(ODD_ROWS);
    const before = await contents();
    const backup = await withClient(database.url, (client) =>
      read(
        (async function* () {
          for await (const part of dump(client, MIGRATIONS)) {
            await sql(`INSERT INTO "Samples" (n) VALUES (1); UPDATE price_book SET version = version + 1`);
            yield part;
          }
        })(),
      ),
    );
    await restore(backup);
    expect(await contents()).toEqual(before);
  });

  test("refuses a database that Tokenscope is using, but not for a connection that a pooler has kept", async () => {
    const backup = await backUp();
    const server = await connect(withParameter("application_name", "tokenscope"));
    onTestFinished(() => server.end());
    await server.query("BEGIN");
    await expect(restore(backup)).rejects.toThrow("A running Tokenscope is using this database");
    await server.query("COMMIT");
    await expect(restore(backup)).resolves.toMatchObject({ traces: 0 });
  });
});
