import fs from "node:fs";
import { build } from "esbuild";
import { inRoot } from "./root.js";

const ENTRIES = { cli: "lib/cli/main.ts", proxy: "lib/cli/proxy/main.ts" };

/** @type {(program: keyof typeof ENTRIES, outfile: string) => Promise<void>} */
export async function bundleCli(program, outfile) {
  // Commands at both ends of a pipe bundle at once, and neither may find the file half written.
  const draft = `${outfile}.${process.pid}`;
  await build({
    entryPoints: [inRoot(ENTRIES[program])],
    outfile: draft,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    // PGlite finds its WebAssembly beside its own files.
    external: ["@electric-sql/pglite", "pg-native"],
    banner: {
      js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
    },
  });
  fs.renameSync(draft, outfile);
}
