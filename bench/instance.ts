import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@/lib/db/testing/free-port";
import { busyMsIn } from "./timing";

const INHERITED_SETTINGS = /^(TOKENSCOPE_.*|DATABASE_URL|HOST|PORT|npm_.*)$/;

export interface Call {
  method: "GET" | "POST" | "DELETE";
  path: string;
  body?: Buffer | string;
}

/** A 422: the product would not do so much work. */
export class Refusal extends Error {}

export interface Instance {
  url: string;
  /** Gives the reply whatever its status. */
  send(call: Call): Promise<{ status: number; text: string }>;
  /** Gives the reply's text, and throws unless it succeeded. */
  read(call: Call): Promise<string>;
  /** The same, parsed. */
  ask<Reply>(call: Call): Promise<Reply>;
  /** The most resident memory that the web server has held, as Linux records it. */
  peakMegabytes(): number;
  /** The processor time that the web server has taken. */
  busyMs(): number;
  stop(): Promise<void>;
}

/** Starts the built product, as `npm start` does. */
export async function startInstance(settings: Record<string, string>): Promise<Instance> {
  const port = await freePort();
  const inherited = Object.entries(process.env).filter(([name]) => !INHERITED_SETTINGS.test(name));
  const env = { ...Object.fromEntries(inherited), ...settings, PORT: String(port), NODE_ENV: "production" as const };
  const launcher = spawn(process.execPath, ["scripts/start.js"], { env, stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(launcher, "exit");
  const kill = (): boolean => launcher.kill();
  process.on("exit", kill);

  // Node's own client takes far less of the shared processors than fetch does.
  const agent = new http.Agent({ keepAlive: true });
  const send: Instance["send"] = ({ method, path, body }) =>
    new Promise((resolve, reject) => {
      const request = http.request({ host: "127.0.0.1", port, method, path, agent }, (reply) => {
        const chunks: Buffer[] = [];
        reply.on("data", (chunk: Buffer) => chunks.push(chunk));
        reply.on("end", () => resolve({ status: reply.statusCode ?? 0, text: Buffer.concat(chunks).toString() }));
      });
      request.on("error", reject).end(body);
    });

  while ((await send({ method: "GET", path: "/api/health" }).catch(() => null))?.status !== 200) {
    if (launcher.exitCode !== null) throw new Error("Tokenscope did not start.");
    await sleep(200);
  }
  async function read(call: Call): Promise<string> {
    const { status, text } = await send(call);
    if (status >= 300)
      throw new (status === 422 ? Refusal : Error)(`${call.method} ${call.path} gave ${status}: ${text}`);
    return text;
  }
  function readOfWebServer(file: string): string {
    const pid = execFileSync("ps", ["-o", "pid=", "--ppid", String(launcher.pid)], { encoding: "utf8" }).trim();
    return fs.readFileSync(`/proc/${pid}/${file}`, "utf8");
  }
  return {
    url: `http://127.0.0.1:${port}`,
    send,
    read,
    ask: async <Reply>(call: Call) => JSON.parse(await read(call)) as Reply,
    peakMegabytes: () => Number(/VmHWM:\s*(\d+) kB/.exec(readOfWebServer("status"))?.[1]) / 1024,
    busyMs: () => busyMsIn(readOfWebServer("stat")),
    async stop() {
      agent.destroy();
      process.off("exit", kill);
      kill();
      await exited;
    },
  };
}
