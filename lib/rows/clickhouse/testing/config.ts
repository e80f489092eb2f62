import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { startTestClickHouse, type TestClickHouse } from "./server";

// A server that finds its own port among a cluster's serves that shard itself, so nothing ever connects to this one.
const ITSELF = "<replica><host>127.0.0.1</host><port>19000</port></replica>";

const CLUSTERS = `
  <tcp_port>19000</tcp_port>
  <remote_servers>
    <alone><shard><internal_replication>true</internal_replication>${ITSELF}</shard></alone>
    <unsound><shard>${ITSELF}${ITSELF}</shard></unsound>
  </remote_servers>
  <merge_tree>
    <non_replicated_deduplication_window>100</non_replicated_deduplication_window>
    <cleanup_delay_period>1</cleanup_delay_period>
    <cleanup_delay_period_random_add>1</cleanup_delay_period_random_add>
    <max_cleanup_delay_period>2</max_cleanup_delay_period>
  </merge_tree>`;

/** A ClickHouse whose user has only these grants, and which is the whole of the cluster `alone`. */
export async function startWithGrants(grants: string[]): Promise<TestClickHouse> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tokenscope-clickhouse-config-"));
  const file = path.join(folder, "config.xml");
  const queries = grants.map((grant) => `<query>GRANT ${grant}</query>`).join("");
  const access = `
    <users_config>${file}</users_config>
    <profiles><default/></profiles>
    <users><default><password/><profile>default</profile><grants>${queries}</grants></default></users>`;
  fs.writeFileSync(file, `<clickhouse>${CLUSTERS}${access}</clickhouse>`);
  const server = await startTestClickHouse(["--config-file", file]);
  return { ...server, stop: () => server.stop().finally(() => fs.rmSync(folder, { recursive: true })) };
}
