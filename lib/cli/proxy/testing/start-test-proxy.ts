import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import type { Dispatcher } from "undici";
import { onTestFinished } from "vitest";
import { createLog } from "@/lib/base/log";
import type { TraceRow } from "@/lib/trace/row";
import { type Harness, startHarness } from "@/sdk/testing/harness";
import { serve } from "@/sdk/testing/mock-provider";
import { type RunningProxy, startProxy } from "../server";
import { type ProxyFlags, readProxySettings } from "../settings";

export interface TestProxy extends RunningProxy {
  dashboard: Harness;
  dataDir: string;
  logged: string[];
  /** Stops the proxy, and gives its rows as Tokenscope would store them. */
  rows(): Promise<TraceRow[]>;
}

export interface Seen {
  url: string;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
}

export function scratchFolder(): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tokenscope-proxy-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A proxy with only these upstreams, so that no test can reach a real provider. */
export async function startTestProxy(
  upstreams: Record<string, string>,
  flags: ProxyFlags = {},
  dispatcher?: Dispatcher,
): Promise<TestProxy> {
  const dashboard = await startHarness();
  const dataDir = flags.dataDir ?? scratchFolder();
  const upstream = Object.entries(upstreams).map((entry) => entry.join("="));
  const given = { url: dashboard.url, drainSeconds: "10", ...flags, dataDir, upstream, defaultUpstreams: false };
  const logged: string[] = [];
  const log = createLog((line) => logged.push(line));
  const proxy = await startProxy({ ...readProxySettings(given, {}), port: 0 }, log, dispatcher);
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => (stopped ??= proxy.stop());
  onTestFinished(() => (proxy.cutCalls(), stop()));
  return { ...proxy, stop, dashboard, dataDir, logged, rows: () => stop().then(dashboard.rows) };
}

export async function startUpstream(handler: http.RequestListener): Promise<string> {
  const { url, close } = await serve(handler);
  onTestFinished(close);
  return url;
}

/** An upstream that keeps each request, and answers once it has the whole of it. */
export async function startWitness(
  answer: (response: http.ServerResponse, request: Seen) => void = (response) => response.end("{}"),
): Promise<{ url: string; seen: Seen[] }> {
  const seen: Seen[] = [];
  const url = await startUpstream(async (request, response) => {
    seen.push({ url: request.url!, headers: request.headers, body: await buffer(request) });
    answer(response, seen.at(-1)!);
  });
  return { url, seen };
}

/** Unlike `fetch`, this sends a target and headers as they are written, and decodes nothing. */
export function open({ url }: RunningProxy, target: string, options: http.RequestOptions = {}): http.ClientRequest {
  return http.request(url, { method: "POST", path: target, agent: false, ...options }).on("error", () => {});
}

export async function responseTo(request: http.ClientRequest): Promise<http.IncomingMessage> {
  return ((await once(request, "response")) as [http.IncomingMessage])[0];
}

export async function call(
  proxy: RunningProxy,
  target: string,
  { body, ...options }: http.RequestOptions & { body?: string | Buffer } = {},
): Promise<{ status?: number; headers: http.IncomingHttpHeaders; body: Buffer }> {
  const response = await responseTo(open(proxy, target, options).end(body));
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

export function spooledFiles(dataDir: string): string[] {
  const names = fs.readdirSync(dataDir, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(".ndjson")).map((name) => path.join(dataDir, name));
}

export function spooledText(dataDir: string): string {
  return spooledFiles(dataDir)
    .map((file) => fs.readFileSync(file, "utf8"))
    .join("");
}
