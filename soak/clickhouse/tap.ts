import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

/** Passes an insert on, and says whether ClickHouse replied. */
export type Send = () => Promise<boolean>;

/** Stands between one server and ClickHouse, and hands each insert to `onInsert`, which chooses when it goes on. */
export async function tap(
  clickHouseUrl: string,
  onInsert: (token: string, send: Send) => void,
): Promise<{ url: string; close(): void }> {
  async function relay(request: http.IncomingMessage, reply: http.ServerResponse): Promise<void> {
    const url = new URL(request.url!, clickHouseUrl);
    const body = await buffer(request);
    const send: Send = () =>
      new Promise((resolve) => {
        const cutOff = (): void => resolve(!reply.destroy());
        http
          .request(url, { method: request.method, headers: request.headers }, (answer) => {
            answer.on("error", cutOff).pipe(reply.writeHead(answer.statusCode!, answer.headers));
            resolve(true);
          })
          .on("error", cutOff)
          .end(body);
      });
    const token = url.searchParams.get("insert_deduplication_token");
    if (token) onInsert(token, send);
    else await send();
  }

  const server = http.createServer({ keepAliveTimeout: 30_000 }, (request, reply) => {
    relay(request, reply).catch(() => reply.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
