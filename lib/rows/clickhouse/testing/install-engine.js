// It needs only Node, so it can run while the project's own packages are being installed.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const VERSION = "3.4.0";
// It is over 500 MB, so it is no dependency of the project.
const INSTALLED_IN = path.join(os.tmpdir(), `tokenscope-chdb-${VERSION}`);

/**
 * Installs chdb, unless that has been done, and gives its folder. It is put in place whole, so two may do this at once.
 * @type {() => string}
 */
export function installEngine() {
  if (fs.existsSync(INSTALLED_IN)) return INSTALLED_IN;
  console.error(`Installing chdb ${VERSION} in ${INSTALLED_IN} (over 500 MB)...`);
  const folder = fs.mkdtempSync(`${INSTALLED_IN}-`);
  const options = ["--prefix", folder, "--no-audit", "--no-fund", "--ignore-scripts", "--include=optional"];
  try {
    execFileSync("npm", ["install", ...options, `chdb@${VERSION}`], { stdio: ["ignore", 2, 2] });
    if (!fs.existsSync(INSTALLED_IN)) fs.renameSync(folder, INSTALLED_IN);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
  return INSTALLED_IN;
}
