import type { IncomingMessage } from "node:http";
import { PassThrough } from "node:stream";

/** A body that has come whole, one that is still coming, or none. */
export type Upload = Buffer | PassThrough | null;

/** This stream is destroyed when its call ends early. The client's own lives on, to be read out and carry the reply. */
function streamed(request: IncomingMessage, first: Buffer): PassThrough {
  const rest = new PassThrough();
  rest.write(first);
  rest.once("close", () => request.unpipe(rest).resume());
  return request.pipe(rest);
}

/** Hands over the request's body as soon as it is whole, or more than `heldBytes` of it have come. */
export function takeUpload(request: IncomingMessage, heldBytes: number, take: (upload: Upload) => void): void {
  const { "content-length": stated, "transfer-encoding": chunked } = request.headers;
  if (!chunked && !Number(stated)) return take(null);
  const chunks: Buffer[] = [];
  let size = 0;

  function handOver(isWhole = true): void {
    request.off("data", add).off("end", handOver);
    const bytes = chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks);
    take(isWhole ? bytes : streamed(request, bytes));
  }

  function add(chunk: Buffer): void {
    chunks.push(chunk);
    size += chunk.length;
    const isWhole = size === Number(stated);
    if (isWhole || size > heldBytes) handOver(isWhole);
  }

  request.on("data", add).on("end", handOver);
}
