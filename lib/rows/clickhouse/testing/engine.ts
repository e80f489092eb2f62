import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";

const VERSION = "3.4.0";
// It is over 500 MB, so it is no dependency of the project.
const INSTALLED_IN = path.join(os.tmpdir(), `tokenscope-chdb-${VERSION}`);

/** One connection to ClickHouse in this process. Those of one folder share its tables, and each has its own settings. */
export interface EngineSession {
  query(sql: string, format?: string): string;
  queryAsync(sql: string, options: { format: string }): Promise<{ bytes(): Uint8Array }>;
  close(): void;
}

export type Engine = new (folder: string, options?: { connectionArgs: string[] }) => EngineSession;

/** Installs chdb, unless that has been done. It is put in place whole, so two may do this at once. */
export function installEngine(): void {
  if (fs.existsSync(INSTALLED_IN)) return;
  const folder = fs.mkdtempSync(`${INSTALLED_IN}-`);
  const options = ["--prefix", folder, "--no-audit", "--no-fund", "--ignore-scripts"];
  try {
    execFileSync("npm", ["install", ...options, `chdb@${VERSION}`], { stdio: ["ignore", 2, 2] });
    if (!fs.existsSync(INSTALLED_IN)) fs.renameSync(folder, INSTALLED_IN);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

export function loadEngine(): Engine {
  installEngine();
  return (createRequire(path.join(INSTALLED_IN, "index.js"))("chdb") as { Session: Engine }).Session;
}
