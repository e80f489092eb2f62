import { Transform } from "node:stream";
import zlib from "node:zlib";
import { Decompress } from "fzstd";
import type { HeaderMap } from "./headers";

/** Node reads zstd only from 22.15. */
function createUnzstd(): Transform {
  const decoder = new Transform({
    transform(chunk: Buffer, _, done) {
      try {
        frames.push(chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    },
  });
  const frames = new Decompress((bytes) => {
    // Nothing else interrupts a small input that unpacks without end.
    if (decoder.destroyed) throw new Error("The decoder was closed.");
    if (bytes.length > 0) decoder.push(Buffer.from(bytes));
  });
  return decoder;
}

// A body that breaks off gives up what it has.
const createUnzip = (): Transform => zlib.createUnzip({ finishFlush: zlib.constants.Z_SYNC_FLUSH });
const createUnbrotli = (): Transform =>
  zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH });

const DECODERS = new Map([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createUnbrotli],
  ["zstd", createUnzstd],
]);

const encodingOf = (headers: HeaderMap): string => String(headers["content-encoding"] || "identity").toLowerCase();

export const isEncoded = (headers: HeaderMap): boolean => encodingOf(headers) !== "identity";

/** Undefined for a plain body, and for an encoding that is not known. */
export const createDecoder = (headers: HeaderMap): Transform | undefined => DECODERS.get(encodingOf(headers))?.();
