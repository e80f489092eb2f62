import { type ChildProcess, fork, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { freePort } from "@/lib/db/testing/free-port";
import { bundleCli } from "@/scripts/support/bundle-cli.js";

export interface Server {
  url: string;
  child: ChildProcess;
}

const START_MS = 180_000;

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "tokenscope-bench-"));
const children: ChildProcess[] = [];
process.on("SIGINT", () => process.exit(130)).on("SIGTERM", () => process.exit(143));
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  fs.rmSync(scratch, { recursive: true, force: true });
});

export async function startServer(...args: ["provider"] | ["bare", provider: string]): Promise<Server> {
  const child = fork(new URL("servers.ts", import.meta.url), args);
  children.push(child);
  const [url] = (await once(child, "message")) as [string];
  return { url, child };
}

async function startProgram(program: string, args: string[], env: Record<string, string | undefined>): Promise<Server> {
  const port = await freePort();
  const child = spawn(program, [...args, "--host", "127.0.0.1", "--port", String(port)], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "inherit"],
    cwd: scratch,
  });
  children.push(child);
  const url = `http://127.0.0.1:${port}`;
  for (const start = Date.now(); child.exitCode === null && Date.now() - start < START_MS; await sleep(100)) {
    if (await fetch(url).catch(() => false)) return { url, child };
  }
  throw new Error(`${program} did not start.`);
}

/** The bundle that users run, with the provider as its only upstream and as its dashboard. */
export async function startTokenscope(provider: string): Promise<Server> {
  const [bundle, entry] = [path.join(scratch, "proxy.mjs"), path.join(scratch, "start.mjs")];
  await bundleCli("proxy", bundle);
  fs.writeFileSync(entry, `import { main } from "${pathToFileURL(bundle)}"; await main();`);
  const upstreams = ["openai", "anthropic"].flatMap((name) => ["--upstream", `${name}=${provider}`]);
  const env = { TOKENSCOPE_URL: provider, TOKENSCOPE_DATA_DIR: scratch };
  return startProgram(process.execPath, [entry, "proxy", "--no-default-upstreams", ...upstreams], env);
}

/** One worker, with no database, key, callback or log. */
export function startLiteLlm(program: string, provider: string, model: string): Promise<Server> {
  const config = path.join(scratch, "litellm.yaml");
  const litellm_params = { model: `openai/${model}`, api_base: `${provider}/v1`, api_key: "none" };
  fs.writeFileSync(config, JSON.stringify({ model_list: [{ model_name: model, litellm_params }] }));
  const env = { LITELLM_LOCAL_MODEL_COST_MAP: "True", LITELLM_LOG: "ERROR", DATABASE_URL: undefined };
  return startProgram(program, ["--config", config, "--telemetry", "False"], env);
}
