import type { IncomingMessage } from "node:http";
import type { Row } from "@/sdk/src/api";
import { Attempt, type Recorder } from "@/sdk/src/call/attempt";
import { ERROR_LEFT_OUT } from "@/sdk/src/call/attempt-row";
import { ModelRequest } from "@/sdk/src/call/model-request";
import type { Ending } from "@/sdk/src/call/relay";
import { ignore } from "@/sdk/src/problems";
import type { Arrival } from "@/sdk/src/reply/pace";
import { afterCaller, within } from "@/sdk/src/within";
import { type HeaderMap, toFetchHeaders } from "./headers";
import { readLabels } from "./labels";
import { RequestCopy } from "./request-copy";
import { creditUpstream, type Route } from "./upstreams";

/** An upstream may answer before the request's body has all come. */
const UPLOAD_WAIT_MS = 1000;
/** A request is read while a slow upstream thinks, and after a quick one has been heard. */
const REQUEST_DELAY_MS = 20;

/**
 * Makes an exchange's row with the SDK's readers. It is told of each event as it happens, and reads it only once the
 * bytes have been passed on, so that none of its work delays them.
 */
export class Recording {
  /** Resolves when the exchange has ended, and its row has been sent if it has one. */
  readonly done: Promise<void>;
  private finish = ignore;
  private readonly steps: Array<() => void> = [];
  private timer?: { handle: NodeJS.Timeout; delayMs: number };
  private attempt?: Attempt;
  private copy?: RequestCopy;

  constructor(
    private readonly request: IncomingMessage,
    route: Route,
    defaults: Row,
    private readonly recorder: Recorder,
  ) {
    this.done = new Promise((resolve) => (this.finish = resolve));
    const [timestamp, sentAt] = [Date.now(), performance.now()];
    this.later(() => this.begin(route, defaults, timestamp, sentAt), REQUEST_DELAY_MS);
    request.on("data", (bytes: Buffer) => this.later(() => this.copy?.write(bytes), REQUEST_DELAY_MS));
    request.on("end", () => this.later(() => this.copy?.end(), REQUEST_DELAY_MS));
  }

  /** This one question is answered at once, at the price of the work that was put off. */
  isModelCall(): boolean {
    this.catchUp();
    return this.attempt !== undefined;
  }

  answered(status: number, headers: HeaderMap, isReadable: boolean): void {
    const ok = status >= 200 && status < 300;
    this.later(() => this.attempt?.answered({ ok, status, headers: toFetchHeaders(headers) }, isReadable));
  }

  chunk(bytes: Buffer, arrival: Arrival): void {
    this.later(() => this.attempt?.chunk(bytes, arrival));
  }

  end(ending: Ending, arrival: Arrival): void {
    this.later(() => this.attempt?.end(ending, arrival));
    this.later(() => void this.awaitRow(ending).then(this.finish));
  }

  private begin({ upstream, path }: Route, defaults: Row, timestamp: number, sentAt: number): void {
    const { request, recorder } = this;
    const init = { method: request.method, headers: toFetchHeaders(request.headers) };
    const call = ModelRequest.from(upstream.origin + path, init);
    if (!call) return;
    creditUpstream(call.endpoint, upstream);
    const copy = (this.copy = new RequestCopy(request.headers, call.isMultipart));
    call.expect(copy.json);
    // Only a request that has been read can be taken out of the provider's error. A limit's error quotes none.
    const mayQuote = ({ error, http_status }: Row): boolean =>
      !copy.isRead && error !== undefined && http_status !== undefined && http_status !== 429;
    const send = (row: Row): void => recorder.send(mayQuote(row) ? { ...row, error: ERROR_LEFT_OUT } : row);
    const scope = { fields: readLabels(request.headers, defaults) };
    this.attempt = new Attempt(call, scope, { ...recorder, send }, timestamp, sentAt);
  }

  private async awaitRow({ by }: Ending): Promise<void> {
    const { copy, request } = this;
    if (!copy) return;
    if (!request.readableEnded && (by === "caller" || !(await within(UPLOAD_WAIT_MS, copy.json)))) copy.abandon();
    await copy.json;
    // The attempt makes the row of a success one turn later still.
    await new Promise<void>(afterCaller);
  }

  private later(step: () => void, delayMs = 0): void {
    this.steps.push(step);
    if (this.timer && this.timer.delayMs <= delayMs) return;
    clearTimeout(this.timer?.handle);
    this.timer = { handle: setTimeout(this.catchUp, delayMs), delayMs };
  }

  private readonly catchUp = (): void => {
    clearTimeout(this.timer?.handle);
    this.timer = undefined;
    for (const step of this.steps.splice(0)) this.recorder.guard(step);
  };
}
