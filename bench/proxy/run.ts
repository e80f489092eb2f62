// What the proxy adds to a call. Usage: npm run bench:proxy -- [--litellm PROGRAM] [--calls 400] [--streams 1000] [--tokens 150]
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { compare, MACHINE, milliseconds, printReport, progress, record, rounded, verdict } from "../report";
import { median } from "../timing";
import { type Server, startLiteLlm, startServer, startTokenscope } from "./site";

const CHAT = "/v1/chat/completions";
const PROMPT = "A sentence of the prompt. ".repeat(160);
const QUICK_MODEL = "mock-3-1";
/** Lets each side finish what it does after a call, so that this is not charged to the next side. */
const REST_MS = 4;
const GAP_MS = 50;
const LONG_STREAM = 5;
/** As OpenAI's client sends them. */
const HEADERS = {
  accept: "application/json",
  "accept-encoding": "gzip, deflate",
  authorization: "Bearer none",
  "content-type": "application/json",
  "user-agent": "OpenAI/JS 6.49.0",
  "x-stainless-arch": "x64",
  "x-stainless-lang": "js",
  "x-stainless-os": "Linux",
  "x-stainless-package-version": "6.49.0",
  "x-stainless-retry-count": "0",
  "x-stainless-runtime": "node",
  "x-stainless-runtime-version": process.version,
};

const agent = new http.Agent({ keepAlive: true });
const asking = (model: string): string =>
  JSON.stringify({ model, stream: true, max_tokens: 100, messages: [{ role: "user", content: PROMPT }] });

/** Reads a whole stream, and gives the time to the first byte of its body. */
async function timeCall(url: string, body: string, onFirstByte?: () => void): Promise<number> {
  const start = performance.now();
  const request = http.request(url, { method: "POST", headers: HEADERS, agent }).end(body);
  const [response] = (await once(request, "response")) as [http.IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
  let firstByteMs = NaN;
  response.once("data", () => {
    firstByteMs = performance.now() - start;
    onFirstByte?.();
  });
  await once(response, "end");
  return firstByteMs;
}

/** What each address adds to the first one's median. They take turns, so that a busy moment slows them alike. */
async function addedMs(urls: string[], body: string, calls: number): Promise<number[]> {
  const times = urls.map((): number[] => []);
  for (let round = 0; round < 2 * calls; round++) {
    for (let turn = 0; turn < urls.length; turn++) {
      const side = (round + turn) % urls.length;
      times[side]!.push(await timeCall(urls[side]!, body));
      await sleep(REST_MS);
    }
  }
  // The first half warms up.
  const [direct = NaN, ...others] = times.map((taken) => median(taken.slice(calls)));
  return others.map((ms) => ms - direct);
}

async function compareFirstBytes(provider: Server, calls: number, liteLlmProgram?: string): Promise<void> {
  const [bare, ours] = [await startServer("bare", provider.url), await startTokenscope(provider.url)];
  const cases = [
    ["a chat stream whose usage the proxy asks for", "openai", CHAT, asking(QUICK_MODEL)],
    ["an Anthropic stream", "anthropic", "/v1/messages", asking(QUICK_MODEL)],
  ] as const;
  for (const [work, name, path, body] of cases) {
    const [byBare, byOurs] = await addedMs(
      [provider.url + path, bare.url + path, `${ours.url}/${name}${path}`],
      body,
      calls,
    );
    const title = `Added time to first byte of ${work}`;
    compare(title, milliseconds(byOurs!), "bare Node pass-through", milliseconds(byBare!), { atMost: 1.5 });
  }
  if (liteLlmProgram) {
    const liteLlm = await startLiteLlm(liteLlmProgram, provider.url, QUICK_MODEL);
    const urls = [provider.url, `${ours.url}/openai`, liteLlm.url].map((base) => base + CHAT);
    const [byOurs, byLiteLlm] = await addedMs(urls, asking(QUICK_MODEL), Math.ceil(calls / 5));
    const title = `Added time to first byte of ${cases[0][0]}`;
    compare(title, milliseconds(byOurs!), "LiteLLM's proxy", milliseconds(byLiteLlm!), { atLeast: 10 });
    liteLlm.child.kill();
  }
  await stop(ours);
}

async function stop({ child }: Server): Promise<void> {
  child.kill();
  await once(child, "exit");
}

/** Runs streams at once through a new proxy, and gives its peak resident memory in MB, from Linux's /proc. */
async function runStreams(provider: Server, streams: number, tokens: number): Promise<number> {
  const countRows = async (): Promise<number> => Number(await (await fetch(provider.url)).text());
  const before = await countRows();
  const ours = await startTokenscope(provider.url);
  let [open, mostOpen] = [0, 0];
  const opened = (): void => void (mostOpen = Math.max(mostOpen, ++open));
  const body = asking(`mock-${tokens}-${GAP_MS}`);
  await Promise.all(
    Array.from({ length: streams }, () => timeCall(`${ours.url}/openai${CHAT}`, body, opened).then(() => open--)),
  );
  const peakKb = Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${ours.child.pid}/status`, "utf8"))?.[1]);
  await stop(ours);
  const rows = (await countRows()) - before;
  const work = `Rows of ${rounded(streams)} streams of ${rounded(tokens)} tokens, ${rounded(mostOpen)} of them open at once`;
  record([work, String(rows), "", "", verdict("all", rows === streams && mostOpen === streams)]);
  return peakKb / 1024;
}

const { values } = parseArgs({
  options: {
    litellm: { type: "string" },
    calls: { type: "string", default: "400" },
    streams: { type: "string", default: "1000" },
    tokens: { type: "string", default: "150" },
  },
});
const [calls, streams, tokens] = [Number(values.calls), Number(values.streams), Number(values.tokens)];
if (!(calls >= 1 && streams >= 1 && tokens >= 1)) throw new Error("Give --calls, --streams and --tokens of 1 or more.");

const provider = await startServer("provider");
progress(`Timing ${calls} calls on each side`);
await compareFirstBytes(provider, calls, values.litellm);
const short = await runStreams(provider, streams, tokens);
const long = await runStreams(provider, streams, LONG_STREAM * tokens);
compare(
  `Peak memory with streams of ${rounded(LONG_STREAM * tokens)} tokens`,
  { value: long, unit: "MB" },
  `of ${rounded(tokens)} tokens`,
  { value: short, unit: "MB" },
  { atMost: 1.25 },
);
printReport(
  `${MACHINE}; load ${os.loadavg()[0]!.toFixed(1)}.${values.litellm ? "" : " Give --litellm to time LiteLLM too."}`,
);
process.exit();
