import type { Row } from "../api";
import { retryAfterMs } from "../delivery/post-batch";
import { type Guard, ignore } from "../problems";
import { BodyReader, type ResponseHead } from "../reply/body-reader";
import type { Arrival } from "../reply/pace";
import type { Scope } from "../scopes";
import type { UsageHider } from "../usage/usage-hider";
import { afterCaller } from "../within";
import { type Ended, attemptRow } from "./attempt-row";
import { Evidence } from "./evidence";
import type { ModelRequest } from "./model-request";
import { type Ending, Relay, type Watcher } from "./relay";
import { relayedResponse } from "./relayed-response";
import { type Identity, Retries } from "./retries";

export interface Recorder {
  send: (row: Row) => void;
  guard: Guard;
  retries: Retries;
  evidence: Evidence;
  /** Attempts that have ended for the caller, and whose rows are still being made. */
  closing: Set<Promise<void>>;
}

export function createRecorder(send: Recorder["send"], guard: Guard): Recorder {
  return { send, guard, retries: new Retries(), evidence: new Evidence(), closing: new Set() };
}

const isTransient = (status: number): boolean => [408, 409, 429, 498].includes(status) || status >= 500;

/** One request to a model, followed from its sending to its row. */
export class Attempt implements Watcher {
  private identity!: Identity;
  private response?: ResponseHead;
  private body?: BodyReader;
  private readonly unread: Array<[Uint8Array, Arrival]> = [];
  private hasEnded = false;
  private closed = ignore;

  constructor(
    private readonly request: ModelRequest,
    private readonly scope: Scope,
    private readonly recorder: Recorder,
    private readonly timestamp = Date.now(),
    private readonly sentAt = performance.now(),
  ) {
    this.onceRead(() => (this.identity = recorder.retries.identify(request, scope)));
  }

  /** `hasBody` says that its bytes will follow. */
  answered(response: ResponseHead, hasBody: boolean): void {
    const { request, recorder } = this;
    const { headers, status, ok } = (this.response = response);
    // The retry may leave before this body has been read.
    if (!ok) {
      this.onceRead(() =>
        recorder.retries.failed(request, this.scope, this.identity, isTransient(status), retryAfterMs(headers)),
      );
    }
    if (hasBody) this.body = new BodyReader(response, request.endpoint);
  }

  /** Returns the response that the caller is to have. */
  watch(response: Response, hider?: UsageHider): Response {
    const { body, ok } = response;
    this.answered(response, typeof body?.getReader === "function" && !body.locked);
    if (!body || !this.body) {
      this.end({ by: "provider" });
      return response;
    }
    const isOnDemand = response.type === "default" && this.body.mayStream;
    const source = { body, signal: this.request.signal, isError: !ok, isOnDemand, hider };
    return relayedResponse(response, hider !== undefined, () => new Relay(source, this));
  }

  chunk(bytes: Uint8Array, arrival: Arrival): void {
    if (!this.hasEnded && this.unread.push([bytes, arrival]) === 1) afterCaller(this.readChunks);
  }

  private readonly readChunks = (): void => {
    for (const [bytes, arrival] of this.unread.splice(0)) {
      this.recorder.guard(() => this.body?.feed(bytes, arrival));
      // Some servers keep the connection open after the last event, and some clients stop reading at it.
      if (this.body?.reply.isOver) return this.end({ by: "provider" }, arrival);
    }
  };

  closing(): void {
    if (this.hasEnded || this.closed !== ignore) return;
    const closing = new Promise<void>((resolve) => (this.closed = resolve));
    this.recorder.closing.add(closing);
    void closing.then(() => this.recorder.closing.delete(closing));
  }

  end(ending: Ending, arrival: Arrival = { at: performance.now(), wasReady: false, heldMs: 0 }): void {
    this.readChunks();
    if (this.hasEnded) return;
    this.closing();
    this.hasEnded = true;
    const { request, response, body, sentAt } = this;
    const { signal } = request;
    const abort = signal?.aborted && ending.by !== "provider" ? { reason: signal.reason as unknown } : undefined;
    this.recorder.guard(() => body?.end(ending.by === "provider"));
    const record = (): void =>
      this.onceRead(() => {
        this.closed();
        this.record({ request, response, body, sentAt, ending, arrival, abort });
      });
    // After a success the caller goes first. A failure must be known before its retry is.
    if (ending.by === "provider" && body?.reply.isComplete) afterCaller(record);
    else record();
  }

  private record(ended: Ended): void {
    const { request, scope, identity, recorder } = this;
    if (!recorder.evidence.showsModelCall(request, ended.body)) return;
    const row = attemptRow(ended, scope.fields);
    if (row.status !== "ok" && ended.response?.ok !== false) {
      recorder.retries.failed(request, scope, identity, row.status !== "cancelled");
    }
    recorder.send({ ...row, ...identity, timestamp: this.timestamp });
  }

  /** Runs `work` when the request's body is at hand, which nearly always is at once. */
  private onceRead(work: () => unknown): void {
    const guarded = (): unknown => this.recorder.guard(work);
    if (this.request.reading) void this.request.reading.then(guarded);
    else guarded();
  }
}
