import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { constants, createGzip } from "node:zlib";
import { type LocalServer, serve } from "../testing/mock-provider";
import { CASES, type Case, bytesOf } from "./cases";

const CONTENT_TYPES = { events: "text/event-stream", frames: "application/vnd.amazon.eventstream" };
/** A recorder leaves unknown the time of bytes that had to wait for it, so each step gives it time to be back. */
const STEP_MS = 25;

async function writeBody(one: Case, steps: Case["body"], response: ServerResponse): Promise<void> {
  const gzip = one.gzip ? createGzip({ flush: constants.Z_SYNC_FLUSH }) : undefined;
  gzip?.pipe(response);
  const body = gzip ?? response;
  for (const step of steps) {
    await sleep(typeof step === "number" ? step : STEP_MS);
    const bytes = bytesOf(one, step);
    const size = one.splitEvery ?? bytes.length;
    for (let at = 0; at < bytes.length; at += size) {
      body.write(bytes.subarray(at, at + size));
      await nextTurn();
    }
  }
  if (!one.ending) body.end();
}

/** Answers the case that `x-case` numbers. A caller that has read all of a case that drops says so at /drop. */
export function startCaseProvider(): Promise<LocalServer> {
  const answering = new Map<unknown, ServerResponse>();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const number = request.headers["x-case"];
    if (request.url === "/drop") {
      answering.get(number)!.destroy();
      return response.end();
    }
    const one = CASES[Number(number)]!;
    const isAsked = /"include_usage":\s*true/.test(await text(request));
    if (one.ending === "no-answer") return response.destroy();
    answering.set(number, response);
    response.sendDate = false;
    response.writeHead(one.status ?? 200, {
      "content-type": one.format ? CONTENT_TYPES[one.format] : "application/json",
      ...(one.gzip && { "content-encoding": "gzip" }),
      ...one.headers,
    });
    response.flushHeaders();
    return writeBody(one, (isAsked && one.bodyWithUsage) || one.body, response);
  }

  return serve((request, response) => void answer(request, response));
}
