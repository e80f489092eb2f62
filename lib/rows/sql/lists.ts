import { type Sql, sql, trusted } from "@/lib/db/sql";
import type { Position } from "@/lib/query/cursor";
import { fieldType } from "@/lib/query/filters";
import type { ListSort } from "@/lib/query/list-schema";
import type { CountKey } from "../reads";
import type { RowPlace } from "../writes";
import { conditionsIn } from "./conditions";
import type { Dialect } from "./dialect";

export interface ListCompiler {
  sortedSql(sort: ListSort): Sql;
  /** What follows ORDER BY. Rows that lack the sorted field come last. */
  orderSql(sort: ListSort): Sql;
  /** Whether a row comes after a position in that order. Never null. */
  followsSql(sort: ListSort, position: Position): Sql;
  /** In order of time and identity. */
  isAfterPlaceSql(row: RowPlace): Sql;
  countKeySql(key: CountKey): Sql;
}

export function listsIn(dialect: Dialect): ListCompiler {
  const { fieldSql } = conditionsIn(dialect);
  const sortedSql = ({ field }: ListSort): Sql => (field === "timestamp" ? sql`"timestamp"` : fieldSql(field));
  const identitySql = (id: string, retries: number): Sql => sql`${dialect.value(id, "text")}, ${retries}::int`;

  return {
    sortedSql,
    orderSql(sort) {
      const direction = sort.descending ? sql`DESC` : sql`ASC`;
      // Postgres reads its index of the time backwards only if nothing is said of nulls.
      const nulls = trusted(sort.field === "timestamp" ? "" : "NULLS LAST");
      return sql`${sortedSql(sort)} ${direction} ${nulls}, id ${direction}, retry_count ${direction}`;
    },
    followsSql(sort, { value, id, retryCount }) {
      const [column, identity] = [sortedSql(sort), identitySql(id, retryCount)];
      const beyond = sort.descending ? sql`<` : sql`>`;
      if (value === null) return sql`(${column} IS NULL AND (id, retry_count) ${beyond} (${identity}))`;
      const bound = sort.field === "timestamp" ? dialect.instant(value) : dialect.value(value, "number");
      return sql`(${column} IS NULL OR ${column} ${beyond} ${bound}
        OR (${column} = ${bound} AND (id, retry_count) ${beyond} (${identity})))`;
    },
    isAfterPlaceSql: ({ timestamp, id, retry_count }) =>
      sql`("timestamp", id, retry_count) > (${dialect.instant(timestamp)}, ${identitySql(id, retry_count)})`,
    countKeySql(key) {
      if (typeof key === "string")
        return fieldType(key) === "boolean" ? dialect.asBoolean(fieldSql(key)) : fieldSql(key);
      if ("has" in key) return dialect.asBoolean(dialect.hasValue(key.has));
      return dialect.edgesReached(fieldSql(key.field), key.edges);
    },
  };
}
