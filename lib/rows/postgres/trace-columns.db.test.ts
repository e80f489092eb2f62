import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { prisma } from "@/lib/db/client";
import { useTestDatabase } from "@/lib/db/testing/database";
import { ROLLUP_DIMENSIONS } from "@/lib/trace/dimensions";
import { STORED_FIELDS } from "@/lib/trace/fields";
import { TRACE_COLUMNS } from "./trace-columns";

useTestDatabase();

const SCHEMA = readFileSync("prisma/schema.prisma", "utf8");
const SQL_TYPES = { String: "text", Int: "int4", BigInt: "int8", Float: "float8", Boolean: "bool", Json: "jsonb" };

function inPrisma(model) {
  const [body] = new RegExp(`^model ${model} \\{$[^}]+`, "m").exec(SCHEMA);
  const columns = [...body.matchAll(/^ {2}(\w+) +(\w+)(\??)(?: +@db\.(\w+))?/gm)];
  return Object.fromEntries(
    columns.map(([, name, type, mark, native]) => [name, (native?.toLowerCase() ?? SQL_TYPES[type]) + mark]),
  );
}

async function inDatabase(table) {
  const columns = await prisma().$queryRaw`
    SELECT column_name::text AS name, udt_name::text AS type, is_nullable = 'YES' AS nullable
    FROM information_schema.columns WHERE table_schema = current_schema() AND table_name = ${table}`;
  return Object.fromEntries(columns.map(({ name, type, nullable }) => [name, type + (nullable ? "?" : "")]));
}

describe("the table of fields, schema.prisma and the migrated database agree", () => {
  test("on a row's columns, their types, and which may be null", async () => {
    const inTable = Object.fromEntries(
      STORED_FIELDS.map(({ column, required }) => [column, TRACE_COLUMNS[column] + (required ? "" : "?")]),
    );
    expect(inPrisma("Trace")).toEqual(inTable);
    expect(await inDatabase("traces")).toEqual(inTable);
    expect(await inDatabase("recent_spans")).toMatchObject(inTable);
  });

  test.each([
    ["pending", "Pending"],
    ["rollups", "RollupRow"],
  ])("on the dimensions in %s", async (table, model) => {
    const dimensions = Object.fromEntries(ROLLUP_DIMENSIONS.map((name) => [name, `${TRACE_COLUMNS[name]}?`]));
    expect(inPrisma(model)).toMatchObject(dimensions);
    expect(await inDatabase(table)).toMatchObject(dimensions);
  });
});
