import type { ServerResponse } from "node:http";
import { finished, type Transform } from "node:stream";
import type { Dispatcher } from "undici";
import type { Ending } from "@/sdk/src/call/relay";
import type { Arrival } from "@/sdk/src/reply/pace";
import { UsageHider } from "@/sdk/src/usage/usage-hider";
import { createDecoder, isEncoded } from "./decoders";
import { type HeaderMap, headersForClient } from "./headers";
import type { Recording } from "./recording";

export interface Answer {
  status: number;
  headers: HeaderMap;
  /** The proxy asked for usage that the client did not. */
  hidesUsage: boolean;
  source: Pick<Dispatcher.DispatchController, "pause" | "resume">;
}

/** Bytes that come sooner than this after the last were there already. */
const READY_MS = 1;

/** Passes an upstream's reply to the client at the client's pace, and a decoded copy to the recording. */
export class ReplyRelay {
  private readonly decoder?: Transform;
  private readonly hider?: UsageHider;
  private readonly source: Answer["source"];
  private arrival: Arrival = { at: 0, wasReady: false, heldMs: 0 };
  private readyAt = performance.now();
  private pausedAt?: number;
  private pausedMs = 0;
  private hasWritten = false;

  constructor(
    { status, headers, hidesUsage, source }: Answer,
    private readonly response: ServerResponse,
    private readonly recording: Recording,
  ) {
    this.source = source;
    const isPlain = !isEncoded(headers);
    if (!isPlain && recording.isModelCall()) this.decoder = createDecoder(headers);
    const isReadable = isPlain || this.decoder !== undefined;
    const passed = headersForClient(headers);
    if (hidesUsage && isReadable) {
      this.hider = new UsageHider();
      delete passed["content-length"];
      delete passed["content-encoding"];
    }
    response.writeHead(status, passed).on("drain", this.resume);
    // The headers share a packet with any body that came with them, and wait for no other.
    process.nextTick(() => this.hasWritten || response.flushHeaders());
    recording.answered(status, headers, isReadable && status !== 204);
    this.decoder?.on("data", this.read).on("drain", this.resume).on("error", this.resume);
  }

  pass(bytes: Buffer): void {
    const at = performance.now();
    const wasReady = at - this.readyAt < READY_MS;
    // Bytes that had to be waited for show that the backlog is cleared, unless they are the first after a pause.
    this.arrival = { at, wasReady, heldMs: wasReady || this.pausedMs > 0 ? this.arrival.heldMs + this.pausedMs : 0 };
    this.pausedMs = 0;
    if (!this.hider) this.write(bytes);
    if (this.decoder) this.decoder.write(bytes);
    else this.read(bytes);
    this.readyAt = performance.now();
    if (!this.isBehind()) return;
    this.pausedAt ??= this.readyAt;
    this.source.pause();
  }

  end(ending: Ending): void {
    const at = performance.now();
    const heldMs = this.arrival.heldMs + this.pausedMs + at - (this.pausedAt ?? at);
    const close = (error?: Error | null): void => {
      const how: Ending = error && this.hider && ending.by === "provider" ? { by: "failure", error } : ending;
      if (this.hider) this.write(this.hider.takeLine());
      // A reply that broke off must not look whole to the client, which still gets what did come.
      if (how.by === "provider") this.response.end();
      else this.response.socket?.destroySoon();
      this.recording.end(how, { at, wasReady: false, heldMs });
    };
    if (this.decoder) finished(this.decoder.end(), close);
    else close();
  }

  private readonly read = (plain: Buffer): void => {
    if (this.hider) this.write(this.hider.pass(plain));
    this.recording.chunk(plain, this.arrival);
    // Of several pieces that one read unpacks to, only the first was waited for.
    if (this.decoder) this.arrival = { ...this.arrival, wasReady: true };
  };

  private write(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.response.write(bytes);
    // Node would hold the first bytes until all that came with them had been handled.
    if (!this.hasWritten) this.response.socket?.uncork();
    this.hasWritten = true;
  }

  private isBehind(): boolean {
    return this.response.writableNeedDrain || this.decoder?.writableNeedDrain === true;
  }

  private readonly resume = (): void => {
    if (this.pausedAt === undefined || this.isBehind()) return;
    this.readyAt = performance.now();
    this.pausedMs += this.readyAt - this.pausedAt;
    this.pausedAt = undefined;
    this.source.resume();
  };
}
