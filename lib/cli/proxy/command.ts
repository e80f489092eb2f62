import type { Command } from "commander";
import { DEFAULTS, type ProxyFlags, readProxySettings } from "./settings";
import { DEFAULT_UPSTREAMS } from "./upstreams";

/** npm passes on a signal that the terminal has already sent to both. */
const ECHO_MS = 1000;

const HELP = `
A client changes only its base URL, such as to http://127.0.0.1:${DEFAULTS.port}/openai/v1.
Outside local mode, set TOKENSCOPE_API_KEY to a key with the scope ingest.

Default upstreams:
${Object.entries(DEFAULT_UPSTREAMS)
  .map(([name, address]) => `  ${name.padEnd(12)}${address}`)
  .join("\n")}`;

const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

async function runProxy(flags: ProxyFlags): Promise<void> {
  const settings = readProxySettings(flags, process.env);
  // Importing undici replaces the dispatcher of the global fetch, which the other commands should keep.
  const [{ startProxy }, { log }] = await Promise.all([import("./server"), import("@/lib/base/log")]);
  const signalled = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  const proxy = await startProxy(settings, log);
  log.info(`The proxy is at ${proxy.url} and sends rows to ${settings.dashboard.endpoint}`);
  for (const { name, origin } of settings.upstreams.values()) log.info(`/${name} goes to ${origin}`);

  await signalled;
  log.info(`Stopping. Calls under way have ${settings.drainMs / 1000} s to end, or until Ctrl-C.`);
  setTimeout(() => process.on("SIGINT", proxy.cutCalls), ECHO_MS);
  await proxy.stop();
}

export function addProxyCommand(program: Command): void {
  program
    .command("proxy")
    .description("pass calls on to model providers, and record each one")
    .option("--port <number>", `the port to listen on (default ${DEFAULTS.port})`)
    .option("--host <address>", `the address to listen on (default ${DEFAULTS.host})`)
    .option("--upstream <name=address>", "pass /name/... on to this address (repeatable)", repeatable)
    .option("--no-default-upstreams", "serve only the upstreams that --upstream names")
    .option("--set <field=value>", "fill rows that have none, such as service=api (repeatable)", repeatable)
    .option("--url <address>", `where rows go (TOKENSCOPE_URL, default ${DEFAULTS.url})`)
    .option("--data-dir <folder>", "rows wait in its proxy-spool (TOKENSCOPE_DATA_DIR, default ~/.tokenscope)")
    .option("--spool-mb <number>", `past this, the oldest waiting rows are dropped (default ${DEFAULTS.spoolMb})`)
    .option("--drain-seconds <number>", `how long calls may go on after a stop (default ${DEFAULTS.drainSeconds})`)
    .addHelpText("after", HELP)
    .action((_, command: Command) => runProxy(command.optsWithGlobals()));
}
