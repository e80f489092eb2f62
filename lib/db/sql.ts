import { toIso } from "@/lib/base/time-range";
import { BinaryArray, type Element, type SqlType } from "./binary-array";
import { Prisma } from "./generated/client";

export type Sql = Prisma.Sql;
export const { sql, empty } = Prisma;

/** SQL text written in this folder. Never a caller's value. */
export const trusted = Prisma.raw;

export const list = (parts: Sql[]): Sql => Prisma.join(parts);
export const joined = (parts: Sql[], word: string): Sql => Prisma.join(parts, ` ${word} `);
export const allOf = (parts: Sql[]): Sql => (parts.length ? Prisma.join(parts, " AND ", "(", ")") : sql`true`);
export const anyOf = (parts: Sql[]): Sql => (parts.length ? Prisma.join(parts, " OR ", "(", ")") : sql`false`);

/** Times travel as text with a zone: the driver sends a Date without one, which a server outside UTC would shift. */
export const instant = (at: number): Sql => sql`${toIso(at)}::timestamptz`;
export const epochMs = (time: Sql): Sql => sql`round(date_part('epoch', ${time}) * 1000)`;

/** The driver sends bytes as a binary parameter, and the cast tells Postgres how to read them. */
export const arraySql = (values: BinaryArray): Sql => sql`${values.toBytes()}::${trusted(values.type)}[]`;

/** One parameter for a whole array. */
export function array(values: readonly Element[], type: SqlType): Sql {
  const built = new BinaryArray(type);
  for (const value of values) built.add(value);
  return arraySql(built);
}

/** Arrays of one length as the columns of a SELECT. Unlike `FROM unnest(...)`, this does not copy each array first. */
export function columnsSql(columns: [name: string, values: Sql][]): Sql {
  return sql`SELECT ${list(columns.map(([name, values]) => sql`unnest(${values}) AS ${trusted(`"${name}"`)}`))}`;
}
