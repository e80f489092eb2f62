import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { NODE } from "@/components/features/first-run/ways/services";
import { createTracer, type Problem } from "@/sdk/src/index";
import { serve, startProvider } from "@/sdk/testing/mock-provider";
import { WORD } from "@/sdk/testing/scripts";
import { type Launched, startProduct } from "../support/launch";
import { CLIENTS, openai } from "./clients";

const run = promisify(execFile);
const COUNTS = { input_tokens: 100, cached_input_tokens: 60, model: "mock", model_version: "mock-2026-01-01" };
const TOKEN_LIMIT = {
  status: 429,
  headers: { "retry-after-ms": "10" },
  body: { error: { type: "tokens", message: "Rate limit reached on tokens per min (TPM): Limit 100, Used 90" } },
};

let product: Launched;
let provider: Awaited<ReturnType<typeof startProvider>>;
let folder: string;

async function rowsOf(service: string) {
  const query = new URLSearchParams({ from: "now-1h", to: "now+1h", sort: "timestamp", limit: "200" });
  query.set("filters", JSON.stringify({ service }));
  return (await (await fetch(`${product.url}/api/v1/traces?${query}`)).json()).rows;
}

function tracing(service: string, url = product.url) {
  const problems: Problem[] = [];
  const tracer = createTracer({
    url,
    defaults: { service },
    flushIntervalMs: 20,
    onError: (one) => problems.push(one),
  });
  const rows = () => tracer.flush(60_000).then(() => rowsOf(service));
  return { tracer, problems, rows, setup: { url: provider.url, fetch: tracer.fetch } };
}

test.beforeAll(async () => {
  test.setTimeout(360_000);
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "tokenscope-sdk-"));
  provider = await startProvider();
  product = await startProduct({ env: { TOKENSCOPE_DATA_DIR: path.join(folder, "data") } });
});
test.beforeEach(() => void provider.plans.splice(0));
test.afterAll(async () => {
  await Promise.all([provider.close(), product.dispose()]);
  fs.rmSync(folder, { recursive: true });
});

for (const [name, client] of Object.entries(CLIENTS)) {
  test(`${name}: a whole reply, a paced stream and a retry give their rows`, async () => {
    const { tracer, setup, rows, problems } = tracing(name);
    provider.plans.push({}, { refuse: TOKEN_LIMIT }, { tokens: 20, firstTokenMs: 200, gapMs: 30 });
    await tracer.withContext({ tenant: "acme" }, async () => {
      expect(await client.whole(setup)).toBe(WORD.repeat(5));
      expect(await client.stream(setup)).toBe(WORD.repeat(20));
    });
    const stored = await rows();
    const [whole, refused, stream] = stored;
    const shared = { tenant: "acme", trace_id: whole.trace_id };
    expect(stored).toMatchObject([
      { ...COUNTS, status: "ok", streaming: false, output_tokens: 5, finish_reason: "stop", ttft_ms: null },
      { ...shared, status: "rate_limited", limit_class: "token_rate", retry_count: 0, streaming: true },
      { ...shared, ...COUNTS, id: refused.id, retry_count: 1, status: "ok", output_tokens: 20, itl_source: "measured" },
    ]);
    // A busy machine can only make things later. The exact figures are tested on a simulated clock.
    expect(stream.ttft_ms).toBeGreaterThan(195);
    expect(stream.duration_ms).toBeGreaterThan(765);
    expect(stream.itl_ms).toBeGreaterThan(10);
    expect(stream.itl_ms).toBeLessThanOrEqual(stream.max_gap_ms);
    expect(problems).toEqual([]);
  });

  test(`${name}: its timeout is told from its caller's abort`, async () => {
    const { setup, rows } = tracing(`${name} aborts`);
    provider.plans.push(...Array(3).fill({ hang: true }));
    const controller = new AbortController();
    const aborted = expect(client.whole({ ...setup, timeout: 60_000, signal: controller.signal })).rejects.toThrow();
    await expect.poll(() => provider.plans.length).toBe(2);
    setTimeout(() => controller.abort());
    await aborted;
    await expect(client.whole({ ...setup, timeout: 500 })).rejects.toThrow();
    const [first, ...timedOut] = await rows();
    expect(first.status).toBe("cancelled");
    // The Vercel AI SDK's timeout covers all attempts.
    const attempts = name.startsWith("ai ") ? [0] : [0, 1];
    expect(timedOut).toMatchObject(
      attempts.map((retry_count) => ({ id: timedOut[0].id, status: "timeout", retry_count })),
    );
  });
}

test("openai: embeddings, a loop that breaks, and a request that runs no model", async () => {
  const { setup, rows } = tracing("openai extras");
  const client = openai(setup);
  provider.plans.push({}, {}, { then: "stall" });
  await client.models.retrieve("mock");
  await client.embeddings.create({ model: "mock", input: "Hello", encoding_format: "float" });
  for await (const chunk of await client.chat.completions.create({ model: "mock", messages: [], stream: true })) {
    if (chunk.choices[0].delta.content) break;
  }
  expect(await rows()).toMatchObject([
    { status: "ok", input_tokens: 100, output_tokens: 0 },
    { status: "cancelled", output_tokens: null },
  ]);
});

test("no call fails and no row is lost or doubled while Tokenscope is slow, down and restarted", async () => {
  test.slow();
  // Passes each batch on. While `isSlow`, Tokenscope stores it but the SDK never hears so.
  let [isSlow, forwarded] = [true, 0];
  const proxy = await serve(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const reply = await fetch(product.url + request.url, { method: "POST", body }).catch(() => null);
    const text = await reply?.text();
    if (!reply) return void response.destroy();
    if (!isSlow) response.writeHead(reply.status).end(text);
    forwarded++;
  });
  const { setup, rows, tracer, problems } = tracing("outage", proxy.url);
  const askTen = async () => {
    const answers = await Promise.all(Array.from({ length: 10 }, () => CLIENTS["openai chat"].stream(setup)));
    expect(answers).toEqual(Array(10).fill(WORD.repeat(5)));
  };

  await askTen();
  await expect.poll(() => forwarded, { timeout: 60_000 }).toBeGreaterThan(0);
  isSlow = false;
  await askTen();
  await product.dispose();
  await askTen();
  const causes = () => problems.map(({ message }) => message).join();
  await expect.poll(causes, { timeout: 60_000 }).toMatch(/No answer in time.*UND_ERR_SOCKET/);
  product = await startProduct({ env: { PORT: product.port, TOKENSCOPE_DATA_DIR: product.dataDir } });
  await askTen();

  expect(await rows()).toMatchObject(Array(40).fill({ status: "ok", retry_count: 0 }));
  expect(await tracer.flush()).toEqual({ delivered: 40, rejected: 0, dropped: 0, pending: 0 });
  await proxy.close();
});

test("the packed SDK installs alone, has types, ends with its process, and runs the first-run snippet", async () => {
  test.slow();
  const cwd = path.join(folder, "service");
  fs.mkdirSync(cwd);
  const packed = await run("npm", ["pack", "--json", "--pack-destination", cwd], { cwd: "sdk" });
  fs.writeFileSync(path.join(cwd, "package.json"), "{}");
  await run("npm", ["install", "--offline", "--no-audit", JSON.parse(packed.stdout)[0].filename], { cwd });

  const script = `
    const tracer = createTracer({ url: process.argv[2], defaults: { service: "packed" }, flushIntervalMs: 600000 });
    tracer.record({ model: "recorded" });
    const endless = new ReadableStream({ pull: (body) => body.enqueue(Buffer.from(": wait\\n\\n")) });
    const other = createTracer({ url: process.argv[2], defaults: { service: "packed" }, fetch: async () => new Response(endless) });
    other.fetch("http://provider/v1/responses", { method: "POST", body: '{"model":"unread"}' });`;
  const typed = `import { createTracer, type Row } from "@tokenscope/sdk";
    const found: Promise<Row> = createTracer().tool("t", async () => ({ model: "m" }));
    // @ts-expect-error
    createTracer({ url: 1 });`;
  for (const [name, source] of Object.entries({
    "a.mjs": `import { createTracer } from "@tokenscope/sdk";${script}`,
    "a.cjs": `const { createTracer } = require("@tokenscope/sdk");${script}`,
    "b.mts": typed,
    "b.cts": typed,
  })) {
    fs.writeFileSync(path.join(cwd, name), source);
  }

  for (const file of ["a.mjs", "a.cjs"]) expect((await run("node", [file, product.url], { cwd })).stderr).toBe("");
  const stored = (await rowsOf("packed")).map(({ model, status }) => `${model} ${status}`);
  expect(stored.sort()).toEqual(["recorded ok", "recorded ok", "unread cancelled", "unread cancelled"]);

  const silent = await serve(() => {});
  expect((await run("node", ["a.mjs", silent.url], { cwd })).stderr).toContain("Dropped 1 row: the process is ending");
  await silent.close();

  const tsc = path.resolve("node_modules/typescript/bin/tsc");
  await run("node", [tsc, "--noEmit", "--strict", "--module", "node16", "b.mts", "b.cts"], { cwd });

  fs.symlinkSync(path.resolve("node_modules/openai"), path.join(cwd, "node_modules/openai"));
  const [, program, command] = NODE.pastes({ origin: product.url, key: null, service: "api", exampleId: "" });
  fs.writeFileSync(path.join(cwd, "app.mjs"), program.code);
  const env = { ...process.env, OPENAI_BASE_URL: `${provider.url}/v1`, OPENAI_API_KEY: "none" };
  await run("sh", ["-c", command.code], { cwd, env });
  expect(await rowsOf("api")).toMatchObject([
    { tenant: "acme", prompt_version: "v1", model: "gpt-4o-mini", status: "ok", output_tokens: 5 },
  ]);
});

test("the example answers with no provider key, and its trace arrives though it is stopped", async () => {
  const env = { ...process.env, PORT: "0", TOKENSCOPE_URL: product.url };
  const service = spawn(process.execPath, ["--import", "tsx", "examples/chat-service.ts"], { env });
  const closed = once(service, "close");
  try {
    const [url] = /http:[^"]+/.exec(String(await once(service.stdout, "data")))!;
    expect(await (await fetch(url)).text()).toContain("needs no key");
  } finally {
    service.kill("SIGTERM");
    await closed;
  }
  const rows = (await rowsOf("chat-example")).sort((a, b) => a.kind.localeCompare(b.kind));
  expect(rows).toMatchObject([
    { kind: "llm", tenant: "acme", status: "ok", parent_id: rows[1].id, cost_usd: expect.any(Number) },
    { kind: "step", name: "answer" },
    { kind: "tool", name: "search", parent_id: rows[1].id },
  ]);
});
