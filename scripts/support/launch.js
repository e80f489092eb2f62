import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { ensureBuilt, ensureInstalled, isBuilt } from "./ensure-built.js";
import { isInstalled } from "./install.js";
import { inRoot, ROOT } from "./root.js";
import { stopWithNpm } from "./stop-with-npm.js";

/** @type {() => Promise<string>} */
async function prepareDevelopmentCli() {
  await ensureInstalled();
  const cli = inRoot("node_modules/.cache/tokenscope/cli.mjs");
  await (await import("./bundle-cli.js")).bundleCli(cli);
  return cli;
}

/** @type {() => Promise<string>} */
async function prepareBuiltCli() {
  // An installed package has its build and no source.
  if (fs.existsSync(inRoot("next.config.ts"))) {
    // These need no web server, and one may be running from the build that a new one would replace.
    if (
      ["import", "export", "backup", "restore", "move"].includes(process.argv[2] ?? "") &&
      isInstalled() &&
      !isBuilt()
    )
      return prepareDevelopmentCli();
    await ensureBuilt();
  }
  return inRoot("dist/cli.js");
}

/** @type {(options: { dev: boolean }) => Promise<void>} */
export async function launch({ dev }) {
  stopWithNpm();
  const cli = await (dev ? prepareDevelopmentCli() : prepareBuiltCli());
  const { main } = await import(pathToFileURL(cli).href);
  await main({ root: ROOT, dev });
}
