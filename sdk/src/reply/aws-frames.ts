import { type Fields, fields, known, parseJson, text } from "../json";

// A frame is its length, its headers' length, a checksum, the headers, the payload and another checksum.
const PRELUDE = 12;
const CHECKSUM = 4;
const MAX_FRAME = 24 * 2 ** 20;
/** The size of a header's value by its type. Bytes (6) and strings (7) state their own. */
const VALUE_SIZES = [0, 0, 1, 2, 4, 8, undefined, undefined, 8, 16];

const decoder = new TextDecoder();
const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function readHeaders(bytes: Uint8Array): Map<string, string> {
  const headers = new Map<string, string>();
  let at = 0;
  const take = (size: number): Uint8Array => bytes.subarray(at, (at += size));
  while (at < bytes.length) {
    const name = decoder.decode(take(take(1)[0]!));
    const size = VALUE_SIZES[take(1)[0]!] ?? viewOf(take(2)).getUint16(0);
    headers.set(name, decoder.decode(take(size)));
  }
  return headers;
}

function readFrame(frame: Uint8Array): Fields {
  const payloadAt = PRELUDE + viewOf(frame).getUint32(4);
  const headers = readHeaders(frame.subarray(PRELUDE, payloadAt));
  const payload = fields(parseJson(decoder.decode(frame.subarray(payloadAt, -CHECKSUM))));
  const failure = headers.get(":exception-type") ?? headers.get(":error-code");
  if (failure) {
    const message = payload.message ?? payload.Message ?? headers.get(":error-message");
    return { error: known({ type: failure, message, status_code: payload.originalStatusCode }) };
  }
  // InvokeModel wraps the model's own events.
  const wrapped = text(payload.bytes);
  if (!wrapped) return { [headers.get(":event-type") ?? ""]: payload };
  return fields(parseJson(decoder.decode(Uint8Array.from(atob(wrapped), (byte) => byte.charCodeAt(0)))));
}

/** A frame whose headers or base64 are broken is passed over, as an event that is not JSON is. */
function readOrSkip(frame: Uint8Array): Fields {
  try {
    return readFrame(frame);
  } catch {
    return {};
  }
}

/** Reads AWS's binary event stream. The caller's client verifies the checksums. */
export function splitAwsFrames(onEvent: (event: Fields) => void): (bytes: Uint8Array) => void {
  let held: Uint8Array | undefined = new Uint8Array();
  return (bytes) => {
    if (!held) return;
    let rest = new Uint8Array(held.length + bytes.length);
    rest.set(held);
    rest.set(bytes, held.length);
    // After a length that cannot be right, the start of the next cannot be found.
    held = undefined;
    while (rest.length >= PRELUDE) {
      const length = viewOf(rest).getUint32(0);
      if (length < PRELUDE + CHECKSUM || length > MAX_FRAME) return;
      if (length > rest.length) break;
      onEvent(readOrSkip(rest.subarray(0, length)));
      rest = rest.subarray(length);
    }
    held = rest;
  };
}
