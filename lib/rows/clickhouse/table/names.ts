import { empty, type Sql, sql, trusted } from "@/lib/db/sql";
import { readAddress } from "../connection/address";

/** An installation's table. */
export interface Table {
  /** To read and insert through. */
  all: Sql;
  /** The part of it on each server, to alter. Without a cluster it is the same table. */
  local: Sql;
  database: string;
  name: string;
  localName: string;
  cluster: string | null;
  onCluster: Sql;
}

export function tableOf(tableId: string): Table {
  const { database, cluster } = readAddress();
  const name = `traces_${tableId}`;
  const localName = cluster === null ? name : `${name}_local`;
  return {
    all: trusted(`"${database}"."${name}"`),
    local: trusted(`"${database}"."${localName}"`),
    database,
    name,
    localName,
    cluster,
    onCluster: cluster === null ? empty : sql`ON CLUSTER ${cluster}`,
  };
}
