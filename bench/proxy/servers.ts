// What stands around the proxy, each in a process of its own: `provider`, or `bare ADDRESS`.
import http from "node:http";
import { json, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "@/sdk/testing/mock-provider";
import { scriptFor } from "@/sdk/testing/scripts";

/** What a request's `model` asks of the provider, as `mock-TOKENS-GAP_MS`. */
const PLAN = /mock-(\d+)-(\d+)/;

/** Streams its first token at once. It also takes rows, and says on a GET how many distinct ones were whole. */
function provider(): http.RequestListener {
  const ids = new Set<string>();
  return async (request, response) => {
    if (request.method === "GET") return void response.end(String(ids.size));
    if (request.url === "/api/v1/traces") {
      const rows = (await json(request)) as Array<{ id: string; status?: string; usage?: object }>;
      for (const { id, status, usage } of rows) if (status === "ok" && usage) ids.add(id);
      return void response.end("{}");
    }
    const [, tokens = 1, gapMs = 0] = PLAN.exec(await text(request))?.map(Number) ?? [];
    const { opening, token, closing } = scriptFor(request.url ?? "", tokens);
    response.writeHead(200, { "content-type": "text/event-stream" }).write(opening + token);
    for (let sent = 1; sent < tokens && !response.destroyed; sent++) {
      if (gapMs > 0) await sleep(gapMs);
      response.write(token);
    }
    response.end(closing);
  };
}

function bare(address: string): http.RequestListener {
  const { hostname, port } = new URL(address);
  const agent = new http.Agent({ keepAlive: true });
  return (request, response) => {
    const { url: path, method, headers } = request;
    const onward = http.request({ hostname, port, path, method, headers, agent }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers));
    });
    request.pipe(onward);
  };
}

const [role, address = ""] = process.argv.slice(2);
const { url } = await serve(role === "bare" ? bare(address) : provider());
process.on("disconnect", () => process.exit());
process.send!(url);
