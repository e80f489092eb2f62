import protobuf from "protobufjs/minimal.js";
import { decodeJsonLogs, decodeJsonSpans } from "./decode-json";
import { decodeProtobufLogs, decodeProtobufSpans } from "./decode-protobuf";
import { delimited, varint } from "./protobuf-reader";
import type { SentRecord, SentSpan } from "./span";

/** With nothing rejected, a message is a warning. */
export interface ExportResult {
  rejected: number;
  errorMessage: string;
}

/** What JSON calls the count of a partial success. */
export type RejectedKey = "rejectedSpans" | "rejectedLogRecords" | "rejectedDataPoints";

export interface Encoding {
  contentType: string;
  decodeSpans(body: Buffer): SentSpan[];
  decodeLogs(body: Buffer): SentRecord[];
  /** The response to an export. In protobuf, those of all signals are alike. */
  encodeResult(result: ExportResult, key: RejectedKey): Uint8Array | string;
  /** A google.rpc.Status. */
  encodeStatus(code: number, message: string): Uint8Array | string;
}

/** Both replies are a number in field 1 and a text in field 2. */
const numberAndText = (number: number, text: string): Uint8Array =>
  protobuf.Writer.create().uint32(varint(1)).uint32(number).uint32(delimited(2)).string(text).finish();

const PROTOBUF: Encoding = {
  contentType: "application/x-protobuf",
  decodeSpans: decodeProtobufSpans,
  decodeLogs: decodeProtobufLogs,
  encodeResult: ({ rejected, errorMessage }) =>
    errorMessage
      ? protobuf.Writer.create().uint32(delimited(1)).bytes(numberAndText(rejected, errorMessage)).finish()
      : new Uint8Array(),
  encodeStatus: numberAndText,
};

export const JSON_ENCODING: Encoding = {
  contentType: "application/json",
  decodeSpans: decodeJsonSpans,
  decodeLogs: decodeJsonLogs,
  encodeResult: ({ rejected, errorMessage }, key) =>
    JSON.stringify(errorMessage ? { partialSuccess: { [key]: String(rejected), errorMessage } } : {}),
  encodeStatus: (code, message) => JSON.stringify({ code, message }),
};

export function encodingOf(contentType: string | null): Encoding | undefined {
  const type = contentType?.split(";")[0]?.trim().toLowerCase();
  if (type === JSON_ENCODING.contentType) return JSON_ENCODING;
  return type === PROTOBUF.contentType || type === "application/protobuf" ? PROTOBUF : undefined;
}
