import { SetupError } from "@/lib/base/setup-error";
import { type Sql, sql, trusted } from "@/lib/db/sql";
import { type Address, readAddress } from "./address";
import { probe, settingsInUse } from "./client";
import { explainFailure, notClickHouse, readOnly, SETTING } from "./explain-failure";

const OLDEST = { year: 26, month: 3 };

/** On its tables. Dropping a day's partition takes ALTER DELETE, and erasing from disk takes OPTIMIZE. */
// prettier-ignore
const PRIVILEGES = [
  "SELECT", "INSERT", "CREATE TABLE", "DROP TABLE", "OPTIMIZE", "ALTER ADD COLUMN", "ALTER PROJECTION", "ALTER DELETE",
  "ALTER MODIFY COMMENT",
];

type Grant = [privileges: string[], on: string];

/** Every grant that the store uses, however rarely. */
function grantsFor({ database, cluster }: Pick<Address, "database" | "cluster">): Grant[] {
  const forCluster: Grant[] = [
    [["SELECT"], "system.clusters"],
    [["CLUSTER", "REMOTE"], "*.*"],
  ];
  return [
    [PRIVILEGES, `${/^[a-z_]\w*$/i.test(database) ? database : `"${database}"`}.*`],
    [["SELECT"], "system.parts"],
    ...(cluster === null ? [] : forCluster),
  ];
}

function ask(statement: Sql, settings?: Parameters<typeof probe>[1]): Promise<string[][]> {
  return probe(statement, settings).catch((error: unknown) => {
    throw explainFailure(error);
  });
}

/** Gives whether it is ClickHouse Cloud. */
async function checkVersionAndProfile({ host }: Address): Promise<boolean> {
  const setting = (name: string): Sql => sql`(SELECT any(value) FROM system.settings WHERE name = ${name})`;
  const [[version = "", readonly, allowsDdl, cloudMode] = []] = await ask(
    sql`SELECT version(), ${setting("readonly")}, ${setting("allow_ddl")}, ${setting("cloud_mode")}`,
  );
  if (!/^\d+\.\d+\.[\w.-]+$/.test(version)) throw notClickHouse();
  const [year, month] = version.split(".").map(Number) as [number, number];
  if ((year - OLDEST.year || month - OLDEST.month) < 0)
    throw new SetupError(`ClickHouse at ${host} is ${version}: upgrade it to ${OLDEST.year}.${OLDEST.month} or later.`);
  if (readonly !== "0" || allowsDdl !== "1") throw readOnly();
  await ask(sql`SELECT 1`, settingsInUse());
  return cloudMode === "1";
}

const grantText = ([privileges, on]: Grant): string => `${privileges.join(", ")} ON ${on}`;

async function isGranted(grants: Grant[]): Promise<boolean> {
  return (await ask(sql`CHECK GRANT ${trusted(grants.map(grantText).join(", "))}`))[0]?.[0] === "1";
}

async function checkGrants(address: Address): Promise<void> {
  const grants = grantsFor(address);
  if (await isGranted(grants)) return;
  const missing: string[] = [];
  for (const [privileges, on] of grants) {
    const lacked: string[] = [];
    for (const privilege of privileges) if (!(await isGranted([[[privilege], on]]))) lacked.push(privilege);
    if (lacked.length > 0) missing.push(grantText([lacked, on]));
  }
  const { username } = address;
  const grantee = /^[a-z_]\w*$/i.test(username) ? username : JSON.stringify(username);
  throw new SetupError(`The ClickHouse user ${username} lacks a grant: run GRANT ${missing.join(", ")} TO ${grantee}.`);
}

async function checkCluster({ host, cluster }: Address): Promise<void> {
  const shards = await ask(sql`
    SELECT count() = 1 OR min(internal_replication) = 1 FROM system.clusters WHERE cluster = ${cluster} GROUP BY shard_num`);
  if (shards.length === 0) {
    throw new SetupError(
      `ClickHouse at ${host} has no cluster named ${cluster}: use a name from its system.clusters in ${SETTING}, or leave out ?cluster.`,
    );
  }
  if (shards.every(([isSound]) => isSound === "1")) return;
  throw new SetupError(
    `The cluster ${cluster} would write each row to every replica itself: set internal_replication to true for each of its shards.`,
  );
}

/** Fails with the cause unless the server, and its user, can do all that the store will ever ask. */
export async function checkServer(): Promise<void> {
  const address = readAddress();
  const isCloud = await checkVersionAndProfile(address);
  if (isCloud && address.cluster !== null)
    throw new SetupError(`ClickHouse Cloud replicates every table by itself: leave ?cluster out of ${SETTING}.`);
  await checkGrants(address);
  if (address.cluster !== null) await checkCluster(address);
}
