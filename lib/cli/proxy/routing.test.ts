import { describe, expect, it } from "vitest";
import { readProxySettings } from "./settings";
import { call, startTestProxy, startWitness } from "./testing/start-test-proxy";

describe("where a request goes", () => {
  it("keeps the path and query as spelled, below the upstream's base path", async () => {
    const [upstream, other] = [await startWitness(), await startWitness()];
    const proxy = await startTestProxy({ team: `${upstream.url}/base/`, bare: upstream.url, other: other.url });
    const otherHost = new URL(other.url).host;
    const rests = [
      "",
      "/",
      "?a=1",
      "/v1/a%2Fb%3A0/..x?q=../%2e&q=",
      `//${otherHost}/x`,
      `/@${otherHost}`,
      `/${other.url}`,
    ];
    for (const rest of rests) await call(proxy, `/team${rest}`, { method: "GET" });
    for (const rest of ["?a=1", `//${otherHost}/x`]) await call(proxy, `/bare${rest}`, { method: "GET" });

    const expected = [...rests.map((rest) => `/base${rest}`), "/?a=1", `//${otherHost}/x`];
    expect(upstream.seen.map(({ url }) => url)).toEqual(expected);
    expect(other.seen).toEqual([]);
    expect(await proxy.rows()).toEqual([]);
  });

  it("refuses a path that climbs, an unknown name, a whole address and a WebSocket", async () => {
    const upstream = await startWitness();
    const proxy = await startTestProxy({ team: `${upstream.url}/base` });
    const statusOf = async (target: string, headers = {}) =>
      (await call(proxy, target, { method: "GET", headers })).status;

    for (const rest of [
      "/..",
      "/../x",
      "/a/%2e%2E/x",
      "/.%2e?q",
      "/a%2f..%2fx",
      "/%252e%252e/x",
      "/a\\..\\x",
      "/..;/x",
    ])
      expect(await statusOf(`/team${rest}`), rest).toBe(400);
    for (const target of [
      "/",
      "/teams/x",
      "/constructor",
      "//team/x",
      "/x/../team",
      "/openai/v1",
      `${upstream.url}/team/x`,
    ])
      expect(await statusOf(target), target).toBe(404);
    expect(await statusOf("/team/v1/responses", { connection: "upgrade", upgrade: "websocket" })).toBe(426);
    expect(upstream.seen).toEqual([]);
  });

  it("passes on every header but those of the hop, the labels and the ones that name a host", async () => {
    const other = await startWitness();
    const upstream = await startWitness((response) => {
      const headers = { "set-cookie": ["a=1", "b=2"], "x-name": Buffer.from("東京").toString("latin1") };
      response.writeHead(307, { ...headers, location: other.url, connection: "x-hop", "x-hop": "1" }).end();
    });
    const proxy = await startTestProxy({ team: upstream.url });
    const { host } = new URL(other.url);
    const kept = { authorization: "Bearer own", "anthropic-beta": "x", "accept-encoding": "br", "content-length": "2" };
    const hop = {
      connection: "Upgrade, X-Hop",
      "x-hop": "1",
      upgrade: "h2c",
      te: "trailers",
      "proxy-authorization": "x",
    };
    const ours = { host, "x-forwarded-host": host, forwarded: `host=${host}`, "x-tokenscope-anything": "1" };
    const reply = await call(proxy, "/team/x", {
      headers: { ...kept, ...hop, ...ours, expect: "100-continue" },
      body: "{}",
    });

    expect(upstream.seen[0]!.headers).toEqual({ ...kept, host: new URL(upstream.url).host, connection: "keep-alive" });
    expect(String(upstream.seen[0]!.body)).toBe("{}");
    expect(reply).toMatchObject({ status: 307, headers: { location: other.url, "set-cookie": ["a=1", "b=2"] } });
    expect(Buffer.from(String(reply.headers["x-name"]), "latin1").toString()).toBe("東京");
    expect(reply.headers).not.toHaveProperty("x-hop");
    expect(other.seen).toEqual([]);
  });
});

describe("the options", () => {
  it("listen on loopback whatever the dashboard's variables say, and add to the default upstreams", () => {
    const upstream = ["openai=http://127.0.0.1:1/", "azure-eu=http://127.0.0.1:2", "gateway=http://127.0.0.1:3"];
    const { host, port, upstreams } = readProxySettings({ upstream }, { HOST: "0.0.0.0", PORT: "3000" });
    expect([host, port]).toEqual(["127.0.0.1", 4100]);
    expect(upstreams.get("openai")).toMatchObject({ origin: "http://127.0.0.1:1", basePath: "" });
    expect(upstreams.get("anthropic")?.origin).toBe("https://api.anthropic.com");
    const providers = ["azure-eu", "gemini", "gateway"].map((name) => upstreams.get(name)?.provider);
    expect(providers).toEqual(["azure", "google", undefined]);
  });

  it.each([
    [{ port: "70000" }, '--port is "70000"'],
    [{ upstream: ["http://127.0.0.1:1/?key=secret"] }, "--upstream takes a name"],
    [{ upstream: ["a=localhost:8000"] }, "The upstream a needs a full address"],
    [{ upstream: ["a=http://me:secret@127.0.0.1:1"] }, "The upstream a has a password"],
    [{ upstream: ["a=http://127.0.0.1:1", "a=http://127.0.0.1:2"] }, "names a twice"],
    [{ defaultUpstreams: false }, "leaves no upstream"],
    [{ set: ["cost_usd=1"] }, '--set is "cost_usd=1"'],
    [{ url: "http://me:secret@127.0.0.1:1" }, "--url must be a full address"],
    [{ spoolMb: "0" }, '--spool-mb is "0"'],
    [{ drainSeconds: "soon" }, '--drain-seconds is "soon"'],
  ])("refuse %j by name, and repeat no secret", (flags, message) => {
    expect(() => readProxySettings(flags, {})).toThrow(message);
    expect(() => readProxySettings(flags, {})).not.toThrow("secret");
  });
});
