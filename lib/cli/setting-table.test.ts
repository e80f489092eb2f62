import fs from "node:fs";
import { expect, test } from "vitest";
import { SETTINGS } from "./setting-table";

/** The launcher sets these for the server that it starts. */
const INTERNAL = [
  "TOKENSCOPE_CLICKHOUSE_UNREADY",
  "TOKENSCOPE_EMBEDDED",
  "TOKENSCOPE_LAUNCHER_KEY",
  "TOKENSCOPE_LOCAL_MODE",
];

// Single sign-on's variables are read by their endings, so their names are not in the source.
const isSpelledOut = (name: string): boolean => /^TOKENSCOPE_(?!OIDC_)/.test(name);

test("the table has exactly the variables that the code names", () => {
  const named = fs
    .readdirSync("lib", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts") && !/\.test\.ts$|\/testing\/|\/generated\/|setting-table/.test(file))
    .flatMap((file) => fs.readFileSync(`lib/${file}`, "utf8").match(/\bTOKENSCOPE_[A-Z_]+/g) ?? []);
  const listed = SETTINGS.map(({ variable }) => variable);

  expect(new Set(named.filter((name) => isSpelledOut(name) && !INTERNAL.includes(name)))).toEqual(
    new Set(listed.filter(isSpelledOut)),
  );
});
