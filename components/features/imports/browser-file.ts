import { isAppError } from "@/lib/base/errors";
import type { Connection } from "@/lib/features/imports/file/send-batch";
import { CutShort, type StoredFile, unpack, type Unpacked, unreadable } from "@/lib/features/imports/file/unpack";
import type { Picked } from "./picked-files";

const CHANGED = "The file could not be read. It may have changed since it was chosen.";
const DAMAGED = "The gzip data is damaged, or is several files joined, which only tokenscope import can read.";

async function* gunzip(parts: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { writable, readable } = new DecompressionStream("gzip");
  const [writer, reader] = [writable.getWriter(), readable.getReader()];
  let isAllTaken = false;
  async function feed(): Promise<void> {
    for await (const part of parts) await writer.write(part as Uint8Array<ArrayBuffer>);
    // A failure drops the output that is still unread, and a write waits until there is none.
    await writer.write(new Uint8Array());
    isAllTaken = true;
    await writer.close();
  }
  feed().catch((error) => writer.abort(error));
  try {
    for (let part = await reader.read(); !part.done; part = await reader.read()) yield part.value;
  } catch (error) {
    if (isAppError(error)) throw error;
    throw isAllTaken ? new CutShort() : unreadable(DAMAGED);
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

function storedFile([path, file]: [string, File]): StoredFile {
  async function read(at: number, length: number): Promise<Uint8Array> {
    try {
      return new Uint8Array(await file.slice(at, at + length).arrayBuffer());
    } catch {
      throw unreadable(CHANGED);
    }
  }
  return { path, size: file.size, read };
}

export async function openPicked({ list, isFolder }: Picked): Promise<Unpacked> {
  return unpack((await list()).map(storedFile), isFolder, gunzip);
}

/** A stop takes effect between batches, so the totals shown are the rows that were stored. */
export function browserConnection(stop: AbortSignal, onWait: (cause: string) => void): Connection {
  return {
    async post(path, body) {
      stop.throwIfAborted();
      try {
        const response = await fetch(path, { method: "POST", body });
        return {
          status: response.status,
          body: await response.text(),
          retryAfter: response.headers.get("retry-after"),
        };
      } catch {
        return { status: 0, body: "Tokenscope did not answer." };
      }
    },
    wait: (ms, cause) =>
      new Promise((resolve) => {
        onWait(cause);
        setTimeout(resolve, stop.aborted ? 0 : ms);
        stop.addEventListener("abort", () => resolve(), { once: true });
      }),
  };
}
