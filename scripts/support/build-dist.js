import fs from "node:fs";
import path from "node:path";
import { bundleCli } from "./bundle-cli.js";
import { inRoot } from "./root.js";
import { runTool } from "./run.js";

/**
 * Copies what links point to, since `npm pack` drops links. Not every Node's `cpSync` does so below the top level.
 * @type {(from: string, to: string) => void}
 */
function copyFollowingLinks(from, to) {
  const stats = fs.statSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isDirectory()) return fs.copyFileSync(from, to);
  fs.mkdirSync(to, { recursive: true });
  for (const name of fs.readdirSync(from)) copyFollowingLinks(path.join(from, name), path.join(to, name));
}

/** @type {() => Promise<void>} */
export async function buildDist() {
  console.error("Building Tokenscope (about a minute)...");
  runTool("next", ["build"], { env: { NODE_ENV: "production" }, quiet: true });
  fs.rmSync(inRoot("dist"), { recursive: true, force: true });
  copyFollowingLinks(inRoot(".next/standalone"), inRoot("dist/server"));
  copyFollowingLinks(inRoot(".next/static"), inRoot("dist/server/.next/static"));
  copyFollowingLinks(inRoot("public"), inRoot("dist/server/public"));
  // Next copies the checkout's .env files, whose secrets must not be packed.
  for (const name of [".env", ".env.production"]) fs.rmSync(inRoot("dist/server", name), { force: true });
  await bundleCli("cli", inRoot("dist/cli.js"));
  await bundleCli("proxy", inRoot("dist/proxy.js"));
}
