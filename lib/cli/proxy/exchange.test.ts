import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type http from "node:http";
import { buffer, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import zlib from "node:zlib";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI, { toFile } from "openai";
import { describe, expect, it, onTestFinished } from "vitest";
import { serve, startProvider } from "@/sdk/testing/mock-provider";
import { chatChunk, scriptFor, sse, WORD } from "@/sdk/testing/scripts";
import { MAX_COPY_BYTES } from "./request-copy";
import { call, open, responseTo, startTestProxy, startUpstream, startWitness } from "./testing/start-test-proxy";

const CHAT = "/openai/v1/chat/completions";
const PROMPT = "I have had chest pain since Tuesday";
const messages = [{ role: "user" as const, content: PROMPT }];
const STREAMED = JSON.stringify({ model: "gpt-4o", stream: true, messages });
const EVENTS = { "content-type": "text/event-stream" };
const JSON_TYPE = { "content-type": "application/json" };
const COUNTS = { status: "ok", input_tokens: 100, cached_input_tokens: 60, output_tokens: 5 };
const script = scriptFor(CHAT, 5);
const WITHOUT_USAGE = `${script.opening}${script.token}${sse(chatChunk({}, "stop"))}data: [DONE]\n\n`;

/** A zstd frame of one raw block, since Node 20 cannot write zstd. */
function zstd(plain: string): Buffer {
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
  head.writeUIntLE((Buffer.byteLength(plain) << 3) | 1, 6, 3);
  return Buffer.concat([head, Buffer.from(plain)]);
}

const ENCODERS = Object.entries<(plain: string) => Buffer>({
  gzip: zlib.gzipSync,
  deflate: zlib.deflateSync,
  br: zlib.brotliCompressSync,
  zstd,
});

async function startWithProvider() {
  const provider = await startProvider();
  onTestFinished(provider.close);
  const proxy = await startTestProxy({ openai: provider.url, anthropic: provider.url, gemini: provider.url });
  return { provider, proxy, openai: new OpenAI({ baseURL: `${proxy.url}/openai/v1`, apiKey: "sk-own" }) };
}

/** An upstream whose one exchange the test carries out by hand. */
async function startByHand() {
  let arrive!: (exchange: [http.IncomingMessage, http.ServerResponse]) => void;
  const arrived = new Promise<Parameters<typeof arrive>[0]>((resolve) => (arrive = resolve));
  const proxy = await startTestProxy({ openai: await startUpstream((...exchange) => arrive(exchange)) });
  return { proxy, arrived };
}

describe("the providers' own clients", () => {
  it("need only another base URL", async () => {
    const { proxy, openai } = await startWithProvider();
    const anthropic = new Anthropic({ baseURL: `${proxy.url}/anthropic`, apiKey: "sk-own" });
    const google = new GoogleGenAI({ apiKey: "own", httpOptions: { baseUrl: `${proxy.url}/gemini` } });
    const said = { chat: "", gemini: "" };
    for await (const chunk of await openai.chat.completions.create({ model: "a", messages, stream: true }))
      said.chat += chunk.choices[0]!.delta.content ?? "";
    const response = await openai.responses.create({ model: "b", input: PROMPT });
    const claude = await anthropic.messages.stream({ model: "c", max_tokens: 9, messages }).finalText();
    for await (const chunk of await google.models.generateContentStream({ model: "d", contents: PROMPT }))
      said.gemini += chunk.text ?? "";

    expect([said.chat, response.output_text, claude, said.gemini]).toEqual(Array(4).fill(WORD.repeat(5)));
    expect(await proxy.rows()).toMatchObject([
      { ...COUNTS, provider: "openai", model: "a", ttft_ms: expect.any(Number), provider_request_id: "req_mock" },
      { ...COUNTS, provider: "openai", model: "b", streaming: false },
      { ...COUNTS, provider: "anthropic", model: "c", max_output_tokens: 9 },
      { ...COUNTS, provider: "google", model: "d" },
    ]);
  });

  it("do their own retrying, and the attempts share an id", async () => {
    const { provider, proxy, openai } = await startWithProvider();
    const body = { error: { message: "Rate limit reached on tokens per min (TPM): Limit 900.", type: "tokens" } };
    const refuse = { status: 429, body, headers: { "retry-after-ms": "1" } };
    provider.plans.push({ refuse }, { refuse });
    await openai.chat.completions.create({ model: "gpt-4o", messages });

    const rows = await proxy.rows();
    expect(rows).toMatchObject([
      { retry_count: 0, status: "rate_limited", limit_class: "token_rate" },
      { retry_count: 1, status: "rate_limited", id: rows[0]!.id },
      { retry_count: 2, status: "ok", id: rows[0]!.id },
    ]);
  });

  it("upload a form, whose fields are read", async () => {
    const usage = { type: "duration", seconds: 7 };
    const upstream = await startWitness((response) =>
      response.writeHead(200, JSON_TYPE).end(JSON.stringify({ text: "hi", usage })),
    );
    const proxy = await startTestProxy({ openai: upstream.url });
    const audio = randomBytes(3_000_000);
    const openai = new OpenAI({ baseURL: `${proxy.url}/openai/v1`, apiKey: "sk-own" });
    await openai.audio.transcriptions.create({ file: await toFile(audio, "a.mp3"), model: "whisper-1" });

    expect(upstream.seen[0]!.body.includes(audio)).toBe(true);
    expect(await proxy.rows()).toMatchObject([{ status: "ok", model: "whisper-1" }]);
  });
});

describe("labels", () => {
  it("come from the options, an agent's headers and Tokenscope's, in rising rank", async () => {
    const upstream = await startWitness((response) => response.end(JSON.stringify(script.whole)));
    const proxy = await startTestProxy(
      { openai: upstream.url },
      { set: ["service=api", "tenant=none", "metadata.a=1"] },
    );
    const agent = { "x-claude-code-session-id": "s-1", "x-claude-code-agent-id": "a-1" };
    const own = {
      "X-Tokenscope-Tenant": Buffer.from("Zoë").toString("latin1"),
      "x-tokenscope-prompt-version": "1.10",
      "x-tokenscope-trace-id": "t".repeat(300),
      "x-tokenscope-session-id": "s-2",
      "x-tokenscope-provider": "groq",
      "x-tokenscope-metadata": '{"b":2}',
      "x-tokenscope-metadata-plan": "pro",
      "x-tokenscope-timeout-ms": "soon",
      "x-tokenscope-cost-usd": "9",
    };
    await call(proxy, CHAT, { body: Buffer.from("{}"), headers: agent });
    await call(proxy, CHAT, { body: Buffer.from("{}"), headers: { ...agent, ...own } });

    const [first, second] = await proxy.rows();
    expect(first).toMatchObject({ service: "api", tenant: "none", session_id: "s-1", provider: "openai" });
    expect(second).toMatchObject({ tenant: "Zoë", prompt_version: "1.10", session_id: "s-2", provider: "groq" });
    expect(second).toMatchObject({ trace_id: "t".repeat(256), timeout_ms: null, reported_cost_usd: null });
    expect(second!.metadata).toEqual({ a: "1", agent_id: "a-1", b: 2, plan: "pro" });
    expect(upstream.seen[1]!.headers).toMatchObject(agent);
  });

  it("keep one tenant's request from being taken for the retry of another's", async () => {
    const upstream = await startWitness((response) => response.writeHead(429).end("Slow down"));
    const proxy = await startTestProxy({ openai: upstream.url });
    for (const tenant of ["acme", "globex", "acme"])
      await call(proxy, CHAT, { body: STREAMED, headers: { "x-tokenscope-tenant": tenant } });
    expect((await proxy.rows()).map(({ retry_count }) => retry_count)).toEqual([0, 0, 1]);
  });
});

describe("usage that the client did not ask for", () => {
  it.each([["identity", (plain: string) => Buffer.from(plain)] as const, ...ENCODERS])(
    "is asked for, and hidden in a reply in %s",
    async (encoding, encode) => {
      const bytes = encode(script.opening + script.token + script.closing);
      const headers = { ...EVENTS, "content-encoding": encoding, "content-length": bytes.length };
      const upstream = await startWitness((response) => response.writeHead(200, headers).end(bytes));
      const proxy = await startTestProxy({ openai: upstream.url });
      const reply = await call(proxy, CHAT, { body: STREAMED });

      expect(String(upstream.seen[0]!.body)).toBe(`${STREAMED.slice(0, -1)},"stream_options":{"include_usage":true}}`);
      expect(String(reply.body)).toBe(WITHOUT_USAGE);
      expect(reply.headers).not.toHaveProperty("content-encoding");
      expect(await proxy.rows()).toMatchObject([COUNTS]);
    },
  );

  it("is not asked of an unknown provider, nor in a signed request", async () => {
    const upstream = await startWitness((response) => response.writeHead(200, EVENTS).end(WITHOUT_USAGE));
    const proxy = await startTestProxy({ openai: upstream.url, gateway: upstream.url });
    await call(proxy, "/gateway/v1/chat/completions", { body: STREAMED });
    await call(proxy, CHAT, { body: STREAMED, headers: { "x-signature": "abc" } });
    expect(upstream.seen.map(({ body }) => String(body))).toEqual([STREAMED, STREAMED]);
  });

  it("is given up where it is refused, and any other refusal is the client's", async () => {
    const upstream = await startWitness((response, { body }) => {
      if (body.includes("unknown-model")) response.writeHead(400, JSON_TYPE).end('{"error":"No such model"}');
      else if (body.includes("stream_options")) response.writeHead(400).end("Unknown field stream_options");
      else response.writeHead(200, EVENTS).end(WITHOUT_USAGE);
    });
    const proxy = await startTestProxy({ openai: upstream.url });
    const replies = [];
    for (const body of [STREAMED, STREAMED, STREAMED.replace("gpt-4o", "unknown-model")])
      replies.push(String((await call(proxy, CHAT, { body })).body));

    expect(replies).toEqual([WITHOUT_USAGE, WITHOUT_USAGE, '{"error":"No such model"}']);
    expect(upstream.seen.map(({ body }) => body.includes("stream_options"))).toEqual([true, false, false, true]);
    expect((await proxy.rows()).map(({ http_status }) => http_status)).toEqual([200, 200, 400]);
  });
});

describe("bytes", () => {
  it.each(ENCODERS)("in %s pass unchanged both ways, and are read", async (encoding, encode) => {
    const [asked, answer] = [
      encode(JSON.stringify({ model: "gpt-4o", messages })),
      encode(JSON.stringify(script.whole)),
    ];
    const headers = { ...JSON_TYPE, "content-encoding": encoding };
    const upstream = await startWitness((response) => response.writeHead(200, headers).end(answer));
    const proxy = await startTestProxy({ openai: upstream.url });

    expect(await call(proxy, CHAT, { body: asked, headers })).toMatchObject({ headers, body: answer });
    expect(upstream.seen[0]).toMatchObject({ headers, body: asked });
    expect(await proxy.rows()).toMatchObject([{ ...COUNTS, model: "gpt-4o" }]);
  });

  it.each(["gzip", "zstd", "unheard-of"])("that are wrongly labelled %s pass too", async (encoding) => {
    const [body, headers] = [randomBytes(300_000), { "content-encoding": encoding }];
    const upstream = await startWitness((response) => response.writeHead(200, headers).end(body));
    const proxy = await startTestProxy({ openai: upstream.url });
    expect((await call(proxy, CHAT, { body, headers })).body.equals(body)).toBe(true);
    expect(await proxy.rows()).toMatchObject([{ http_status: 200, input_tokens: null }]);
  });

  it("pass before the next ones exist", async () => {
    const { proxy, arrived } = await startByHand();
    const client = open(proxy, "/openai/v1/responses");
    client.write('{"model":');
    const [request, response] = await arrived;
    expect(String(await once(request, "data"))).toBe('{"model":');
    client.end('"gpt-5"}');
    response.writeHead(200, EVENTS).flushHeaders();
    const reply = await responseTo(client);
    for (const piece of [": ping\n\n", 'data: {"type":"response.comp', 'leted","response":{}}\n\n']) {
      response.write(piece);
      expect(String(await once(reply, "data"))).toBe(piece);
    }
    response.end();
    expect(await proxy.rows()).toMatchObject([{ model: "gpt-5", status: "ok" }]);
  });

  /** Writes until the other end takes no more, and says how many megabytes that was. */
  async function fill(stream: http.OutgoingMessage): Promise<number> {
    let written = 0;
    do stream.write(Buffer.alloc(2 ** 20));
    while (++written < 200 && (await Promise.race([once(stream, "drain"), sleep(250, false)])));
    return written;
  }

  it("wait for a slow reader, either way", async () => {
    const { proxy, arrived } = await startByHand();
    const client = open(proxy, "/openai/v1/files");
    const sent = await fill(client);
    const [request, response] = await arrived;
    client.end();
    expect((await buffer(request)).length).toBe(sent * 2 ** 20);
    const replying = responseTo(client);
    const answered = await fill(response.writeHead(200, { connection: "close" }));
    response.end();
    expect((await buffer(await replying)).length).toBe(answered * 2 ** 20);
    expect(Math.max(sent, answered)).toBeLessThan(100);
  });

  it("that are not JSON pass, and an error that may quote them is left out", async () => {
    const upstream = await startWitness((response, { body }) => response.writeHead(400).end(`Cannot parse ${body}`));
    const proxy = await startTestProxy({ openai: upstream.url });
    expect(String((await call(proxy, CHAT, { body: `prompt=${PROMPT}` })).body)).toContain(PROMPT);
    expect(await proxy.rows()).toMatchObject([{ http_status: 400, error: expect.stringContaining("left out") }]);
  });

  it("of a request too large to read pass whole, and its error is left out", async () => {
    const upstream = await startWitness((response) => response.writeHead(400).end(`Cannot take "${PROMPT}"`));
    const proxy = await startTestProxy({ openai: upstream.url });
    const body = Buffer.concat([Buffer.from(STREAMED), Buffer.alloc(MAX_COPY_BYTES + 2 ** 20, " ")]);
    expect((await call(proxy, CHAT, { body })).status).toBe(400);

    expect(upstream.seen[0]!.body.equals(body)).toBe(true);
    expect(await proxy.rows()).toMatchObject([{ http_status: 400, error: expect.stringContaining("left out") }]);
  });
});

describe("a call that does not end well", () => {
  it.each(["before the first byte", "in mid-stream"])("is cancelled when its client hangs up %s", async (when) => {
    const { proxy, arrived } = await startByHand();
    const client = open(proxy, CHAT).end(STREAMED);
    const [, response] = await arrived;
    if (when === "in mid-stream") {
      response.writeHead(200, EVENTS).write(script.token);
      await once(await responseTo(client), "data");
    }
    client.destroy();
    await once(response, "close");
    expect(await proxy.rows()).toMatchObject([{ status: "cancelled", model: "gpt-4o", output_tokens: null }]);
  });

  it("is cancelled when its client hangs up in mid-upload", async () => {
    const { proxy, arrived } = await startByHand();
    const client = open(proxy, "/openai/v1/responses");
    client.write("{");
    const [, response] = await arrived;
    client.destroy();
    await once(response, "close");
    expect(await proxy.rows()).toMatchObject([{ status: "cancelled" }]);
  });

  it("is a timeout when its client hangs up after the wait that it stated", async () => {
    const { proxy, arrived } = await startByHand();
    const client = open(proxy, CHAT, { headers: { "x-tokenscope-timeout-ms": "20" } }).end(STREAMED);
    await arrived.then(() => sleep(30));
    client.destroy();
    expect(await proxy.rows()).toMatchObject([{ status: "timeout" }]);
  });

  it("keeps the body of a 429 that its client did not wait for", async () => {
    const { proxy, arrived } = await startByHand();
    const client = open(proxy, CHAT).end(STREAMED);
    const [, response] = await arrived;
    response.writeHead(429, JSON_TYPE).flushHeaders();
    await responseTo(client);
    await once(client.destroy(), "close").then(() => sleep(20));
    response.end('{"error":{"message":"Rate limit reached on tokens per min (TPM): Limit 900."}}');
    expect(await proxy.rows()).toMatchObject([{ status: "rate_limited", limit_class: "token_rate" }]);
  });

  it("breaks off for the client as it did for the proxy", async () => {
    const { provider, proxy } = await startWithProvider();
    provider.plans.push({ then: "reset" });
    const reply = await responseTo(open(proxy, CHAT).end(STREAMED));
    let got = "";
    await expect(
      once(
        reply.on("data", (bytes) => (got += bytes)),
        "end",
      ),
    ).rejects.toThrow("aborted");
    expect(got).toBe(script.opening + script.token.repeat(5));
    expect(await proxy.rows()).toMatchObject([{ status: "partial", error_type: "network", delivered_tokens: 5 }]);
  });

  it("passes on an answer that comes before the upload has ended", async () => {
    const proxy = await startTestProxy({
      openai: await startUpstream((_, response) => response.writeHead(401).end("No")),
    });
    const client = open(proxy, "/openai/v1/responses", { headers: { connection: "keep-alive" } });
    client.write('{"model":');
    const reply = await responseTo(client);
    client.end('"gpt-5"}');
    expect(await text(reply)).toBe("No");
    expect(await proxy.rows()).toMatchObject([{ http_status: 401, model: "gpt-5", error: "No" }]);
  });

  it("gets a 502 and a row when the upstream cannot be reached", async () => {
    const gone = await serve(() => {});
    const proxy = await startTestProxy({ openai: gone.url });
    await gone.close();
    const openai = new OpenAI({ baseURL: `${proxy.url}/openai/v1`, apiKey: "sk-own", maxRetries: 0 });
    for (const input of [PROMPT, PROMPT.repeat(50_000)]) {
      const calling = openai.responses.create({ model: "gpt-5", input });
      await expect(calling).rejects.toThrow("502 The upstream openai gave no answer (ECONNREFUSED).");
    }
    const row = { status: "error", error_type: "network", model: "gpt-5", http_status: null };
    expect(await proxy.rows()).toMatchObject([row, row]);
  });
});
