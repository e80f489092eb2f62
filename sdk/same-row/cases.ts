import fs from "node:fs";
import { crc32 } from "node:zlib";

/** An event or a JSON body, text to be sent as it is, or a pause in milliseconds. */
type Step = Record<string, unknown> | string | number;

/** One exchange with a provider, and the row that every way in must make of it. */
export interface Case {
  name: string;
  /** Named in the SDKs' context, and as the proxy's upstream. */
  provider?: string;
  path: string;
  requestHeaders?: Record<string, string>;
  /** The request goes as a form, with a file. */
  form?: boolean;
  request: Record<string, unknown>;
  status?: number;
  headers?: Record<string, string>;
  /** Server-sent events or AWS's frames. Without it, each step is a line of JSON. */
  format?: "events" | "frames";
  newline?: string;
  gzip?: boolean;
  /** The most bytes in one write. */
  splitEvery?: number;
  body: Step[];
  /** Sent in place of `body` to a request that asks for usage. The caller must still get `body`. */
  bodyWithUsage?: Step[];
  /** When the caller has read the body, it hangs up or the connection drops. Or it drops before the headers. */
  ending?: "hang-up" | "drop" | "no-answer";
  firstTokenAfterMs?: number;
  /** Some of the stored row's fields. A `ttft_ms` is "measured" or null. Null for what is no model call. */
  row: Record<string, unknown> | null;
}

const FOLDER = new URL("cases/", import.meta.url);

export const CASES: Case[] = fs.readdirSync(FOLDER).flatMap((file) => {
  const cases = JSON.parse(fs.readFileSync(new URL(file, FOLDER), "utf8")) as Case[];
  return cases.map((one) => ({ ...one, name: `${file.replace(".json", "")}: ${one.name}` }));
});

function u32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** The event's one key is its type. */
function awsFrame(event: Record<string, unknown>): Buffer {
  const [type, value] = Object.entries(event)[0]!;
  const kind = type.endsWith("Exception") ? "exception" : "event";
  const headers = Buffer.concat(
    Object.entries({ ":message-type": kind, [`:${kind}-type`]: type }).map(([name, text]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, text.length, ...Buffer.from(text)]),
    ),
  );
  const json = Buffer.from(JSON.stringify(value));
  const payload = type === "chunk" ? Buffer.from(JSON.stringify({ bytes: json.toString("base64") })) : json;
  const lengths = Buffer.concat([u32(16 + headers.length + payload.length), u32(headers.length)]);
  const message = Buffer.concat([lengths, u32(crc32(lengths)), headers, payload]);
  return Buffer.concat([message, u32(crc32(message))]);
}

export function bytesOf({ format, newline = "\n" }: Case, step: Step): Buffer {
  if (typeof step === "number") return Buffer.alloc(0);
  if (typeof step === "string") return Buffer.from(step.replaceAll("\n", newline));
  if (format === "frames") return awsFrame(step);
  const json = JSON.stringify(step);
  const lines = format === "events" ? [...(step.type ? [`event: ${step.type}`] : []), `data: ${json}`, ""] : [json];
  return Buffer.from(lines.join(newline) + newline);
}

export const callersBytes = (one: Case): Buffer => Buffer.concat(one.body.map((step) => bytesOf(one, step)));
