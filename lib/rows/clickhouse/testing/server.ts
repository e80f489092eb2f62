import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@/lib/db/testing/free-port";
import type { Fault } from "./front";

const SCRIPT = path.join(import.meta.dirname, "serve.ts");

/** chdb behind the HTTP front, in a process of its own. */
export interface TestClickHouse {
  url: string;
  dataDir: string;
  /** Starts it again on the same port and folder, and waits until it answers. */
  start(): Promise<void>;
  /** `kill -9`. */
  kill(): Promise<void>;
  /** SIGSTOP: connections stay open, and nothing answers. */
  pause(): void;
  resume(): void;
  /** Each spoils one of the next inserts. Gives how many faults now wait. */
  fail(...faults: Fault[]): Promise<number>;
  /** Stops it, in whatever state it is, and deletes its data. */
  stop(): Promise<void>;
}

/** `flags` are those of `npm run clickhouse:test`. */
export async function startTestClickHouse(flags: string[] = []): Promise<TestClickHouse> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), "tokenscope-clickhouse-"));
  let child: ChildProcess;
  let exited: Promise<unknown>;
  const killNow = (): boolean => child.kill("SIGKILL");

  async function start(): Promise<void> {
    const args = ["--import", "tsx", SCRIPT, "--port", String(port), "--data-dir", dataDir, ...flags];
    // Each query holds one of these threads.
    const env = { ...process.env, UV_THREADPOOL_SIZE: "32" };
    child = spawn(process.execPath, args, { env, stdio: ["ignore", "ignore", "inherit"] });
    exited = once(child, "exit");
    while (!(await fetch(`${url}/ping`).catch(() => null))?.ok) {
      if (child.exitCode !== null || child.signalCode !== null) throw new Error("The test ClickHouse did not start.");
      await sleep(100);
    }
  }

  async function kill(): Promise<void> {
    killNow();
    await exited;
  }

  function abandon(): void {
    killNow();
    fs.rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
  }

  process.on("exit", abandon);
  await start();
  return {
    url,
    dataDir,
    start,
    kill,
    pause: () => void child.kill("SIGSTOP"),
    resume: () => void child.kill("SIGCONT"),
    async fail(...faults) {
      const next = new URLSearchParams(faults.map((fault) => ["next", fault]));
      return Number(await (await fetch(`${url}/faults?${next}`, { method: "POST" })).text());
    },
    async stop() {
      process.off("exit", abandon);
      await kill();
      abandon();
    },
  };
}
