import fs from "node:fs";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

const root = import.meta.dirname;
const exclude = ["**/node_modules/**", "dist/**", ".next*/**"];

/** A mocked module and a hook on Node's HTTP servers last as long as their process. */
const needsOwnProcess = (file: string): boolean =>
  file.startsWith("lib/server/http/") || /\bvi\.(mock|doMock)\(/.test(fs.readFileSync(`${root}/${file}`, "utf8"));

const loners = ["components", "lib", "sdk/src"]
  .flatMap((folder) =>
    fs.readdirSync(`${root}/${folder}`, { recursive: true, encoding: "utf8" }).map((file) => `${folder}/${file}`),
  )
  .filter((file) => file.endsWith(".test.ts") && needsOwnProcess(file));

const KINDS = ["db", "clickhouse"] as const;
type Kind = "unit" | (typeof KINDS)[number];

const kindOf = (file: string): Kind => KINDS.find((kind) => file.endsWith(`.${kind}.test.ts`)) ?? "unit";

function projectsOf(kind: Kind, timeout: number): TestProjectInlineConfiguration[] {
  const isUnit = kind === "unit";
  const resolve = { alias: { "@": root } };
  const timeouts = { testTimeout: timeout, hookTimeout: timeout };
  const shared = {
    name: kind,
    include: [isUnit ? "**/*.test.ts" : `**/*.${kind}.test.ts`],
    exclude: [...exclude, ...loners, ...(isUnit ? KINDS.map((other) => `**/*.${other}.test.ts`) : [])],
    isolate: false,
    setupFiles: ["lib/base/testing/fresh-state.ts"],
  };
  const alone = {
    name: `${kind}-alone`,
    include: loners.filter((file) => kindOf(file) === kind),
    exclude,
  };
  return [shared, alone].map((test) => ({ resolve, test: { ...test, ...timeouts } }));
}

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [...projectsOf("unit", 60_000), ...KINDS.flatMap((kind) => projectsOf(kind, 180_000))],
  },
});
