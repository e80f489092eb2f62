// npm runs this to pack the project or install it from git, which need a build,
// and after `npm install` or before `npx tokenscope` in a checkout, which need only the generated client.
import { ensureBuilt } from "./support/ensure-built.js";
import { generatePrismaClient } from "./support/generate-prisma-client.js";
import { isInstalled } from "./support/install.js";
import { ROOT } from "./support/root.js";

const { npm_command: command = "", INIT_CWD: startedIn = "" } = process.env;
const installingHere = ["install", "ci", "uninstall", "update", "exec"].includes(command) && startedIn.startsWith(ROOT);

if (!installingHere) await ensureBuilt();
else if (isInstalled()) await generatePrismaClient();
