import { randomUUID } from "node:crypto";
import pg from "pg";
import { SetupError } from "@/lib/base/setup-error";
import { makeSchema, markHome } from "../connection/schema";
import type { SchemaClient } from "./connect";
import type { AppliedMigration, Migration } from "./read-migrations";

// The lock and the table are those of `prisma migrate`, so that the two agree on what has been applied.
const MIGRATION_LOCK = 72707369;
const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** Lifts the server's time limits until the transaction ends. Postgres 15 and 16 do not know the last of them. */
export const LIFT_TIMEOUTS = `
  SELECT set_config(name, '0', true) FROM pg_settings
  WHERE name IN ('statement_timeout', 'lock_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout')`;

/** Begins a transaction as the only one that changes the schema. Nothing outlasts it, so it also holds behind a pooler. */
export async function beginSchemaChange(client: SchemaClient): Promise<void> {
  const { home } = client;
  const lock =
    home.schema === "public" ? MIGRATION_LOCK : `${MIGRATION_LOCK}, hashtext(${pg.escapeLiteral(home.schema)})`;
  await client.query(`
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL statement_timeout = 0;
    SET LOCAL tokenscope.any_store = on;
    ${LIFT_TIMEOUTS};
    SELECT pg_advisory_xact_lock(${lock})`);
  await makeSchema(client, home);
  await client.query(CREATE_HISTORY);
  await markHome(client, home);
}

/** The migrations that the database has applied, which must be among `migrations` and unedited. */
export async function readHistory(client: pg.Client, migrations: Migration[]): Promise<Migration[]> {
  const table = await client.query("SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL");
  if (!table.rowCount) return [];
  const { rows } = await client.query<AppliedMigration>(
    "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL",
  );
  for (const applied of rows) requireKnown(applied, migrations);
  return migrations.filter(({ name }) => rows.some((applied) => applied.name === name));
}

export async function applyMigration(client: pg.Client, { name, sql, checksum }: Migration): Promise<void> {
  await client.query(sql);
  await client.query(
    "INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count) VALUES ($1, $2, $3, clock_timestamp(), 1)",
    [randomUUID(), checksum, name],
  );
}

function requireKnown({ name, checksum }: AppliedMigration, migrations: Migration[]): void {
  const known = migrations.find((migration) => migration.name === name);
  if (!known) {
    throw new SetupError(
      `The database is newer than this Tokenscope (it has the migration ${name}): upgrade Tokenscope, or use another database.`,
    );
  }
  if (known.checksum !== checksum) {
    throw new SetupError(
      `The migration ${name} was edited after this database applied it: restore the file, and put the change in a new migration.`,
    );
  }
}
