import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import type http from "node:http";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "@/lib/db/testing/free-port";
import { bundleCli } from "@/scripts/support/bundle-cli.js";
import { startHarness } from "@/sdk/testing/harness";
import { scriptFor } from "@/sdk/testing/scripts";
import { scratchFolder, spooledText, startUpstream } from "./testing/start-test-proxy";

const PATIENCE = { timeout: 20_000 };
const script = scriptFor("/chat/completions", 5);
// Outside the checkout, where the bundle can lean on no installed package.
const home = fs.mkdtempSync(path.join(os.tmpdir(), "tokenscope-bundle-"));
const entry = path.join(home, "start.mjs");

beforeAll(async () => {
  await bundleCli("proxy", path.join(home, "proxy.mjs"));
  fs.writeFileSync(entry, 'import { main } from "./proxy.mjs"; await main();');
});
afterAll(() => fs.rmSync(home, { recursive: true }));

function run(args: string[], env: Record<string, string>) {
  const child = spawn(process.execPath, [entry, "proxy", "--no-default-upstreams", ...args], {
    env: { ...process.env, TOKENSCOPE_LOG_LEVEL: "info", ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (bytes) => (output += bytes));
  const says = (words: string) => vi.waitFor(() => expect(output).toContain(words), PATIENCE);
  return { child, says, exitCode: once(child, "close").then(([code]) => code as unknown) };
}

/** A proxy in a process of its own, before an upstream whose streams stay open until the test ends them. */
async function start(env: Record<string, string>, ...args: string[]) {
  const streams: http.ServerResponse[] = [];
  const upstream = await startUpstream((_, response) => {
    streams.push(response);
    response.writeHead(200, { "content-type": "text/event-stream" }).write(script.token);
  });
  const port = await freePort();
  const proxy = run(["--port", String(port), "--upstream", `openai=${upstream}`, ...args], env);
  await proxy.says(`The proxy is at http://127.0.0.1:${port}`);
  const chat = () => fetch(`http://127.0.0.1:${port}/openai/v1/chat/completions`, { method: "POST", body: "{}" });
  return { ...proxy, port, streams, chat };
}

test.each(["SIGTERM", "SIGINT"] as const)(
  "%s lets a stream end, takes no new call, and sends the row",
  async (signal) => {
    const { url, posts } = await startHarness();
    const env = { TOKENSCOPE_URL: url, TOKENSCOPE_API_KEY: "ingest-key", TOKENSCOPE_DATA_DIR: scratchFolder() };
    const proxy = await start(env, "--drain-seconds", "600");
    const silent = net.connect(proxy.port, "127.0.0.1").resume();
    const reply = await proxy.chat();
    proxy.child.kill(signal);
    await proxy.says("Stopping");
    await expect(proxy.chat()).rejects.toThrow();
    proxy.streams[0]!.end(script.closing);

    expect(await text(reply.body!)).toBe(script.token + script.closing);
    expect(await proxy.exitCode).toBe(0);
    expect(posts).toMatchObject([{ authorization: "Bearer ingest-key", rows: [{ status: "ok" }] }]);
    silent.destroy();
  },
);

test("a stream that outlasts the drain is cut, and has its row", async () => {
  const { url, rows } = await startHarness();
  const proxy = await start({ TOKENSCOPE_URL: url, TOKENSCOPE_DATA_DIR: scratchFolder() }, "--drain-seconds", "0");
  const reply = await proxy.chat();
  proxy.child.kill();
  await expect(reply.text()).rejects.toThrow();
  expect(await proxy.exitCode).toBe(0);
  expect(await rows()).toMatchObject([{ status: "cancelled" }]);
});

test("a row outlives a kill while the dashboard is down, and the next proxy sends it", async () => {
  const [down, up] = [await startUpstream((_, response) => response.destroy()), await startHarness()];
  const dataDir = scratchFolder();
  const first = await start({ TOKENSCOPE_URL: down, TOKENSCOPE_DATA_DIR: dataDir });
  await first.chat();
  first.streams[0]!.end(script.closing);
  await vi.waitFor(() => expect(spooledText(dataDir)).toContain('"status":"ok"'), PATIENCE);
  first.child.kill("SIGKILL");
  await first.exitCode;

  await start({ TOKENSCOPE_URL: up.url, TOKENSCOPE_DATA_DIR: dataDir });
  await vi.waitFor(async () => expect(await up.rows()).toMatchObject([{ status: "ok", output_tokens: 5 }]), PATIENCE);
});

test("a port that is taken is named", async () => {
  const taken = await startUpstream(() => {});
  const { port } = new URL(taken);
  const proxy = run(["--port", port, "--upstream", `a=${taken}`], {
    TOKENSCOPE_URL: taken,
    TOKENSCOPE_DATA_DIR: scratchFolder(),
  });
  expect(await proxy.exitCode).toBe(1);
  await proxy.says(`Port ${port} is already in use: stop what is using it, or choose another with --port.`);
});
