import { isUtf8 } from "node:buffer";
import type { IncomingHttpHeaders } from "node:http";
import { SetupError } from "@/lib/base/setup-error";
import { CONTEXT_FIELDS, fieldForKey } from "@/lib/trace/fields";
import { readMetadata } from "@/lib/trace/metadata";
import { MAX_TEXT_LENGTH } from "@/lib/trace/text";
import type { Row } from "@/sdk/src/api";
import { known } from "@/sdk/src/json";
import { ignore } from "@/sdk/src/problems";
import { LABEL_PREFIX } from "./headers";

const TEXT_FIELDS: readonly string[] = [
  ...CONTEXT_FIELDS,
  "provider",
  "inference_geo",
  "trace_id",
  "parent_id",
  "name",
];
const METADATA_KEY = /^metadata[-.](.+)$/;
/** What agents send of their own accord. A label of the same field outranks it. */
const AGENT_HEADERS = { "x-claude-code-session-id": "session_id", "x-claude-code-agent-id": "metadata.agent_id" };

/** Undefined for a key that is no label. Metadata is cleaned here as the server would, since rows wait on disk. */
function readLabel(key: string, value: string): Row | undefined {
  const metadataKey = METADATA_KEY.exec(key)?.[1];
  const field = fieldForKey(key)?.name ?? "";
  if (metadataKey || field === "metadata") {
    return known({ metadata: readMetadata(metadataKey ? { [metadataKey]: value } : value, ignore) ?? undefined });
  }
  if (field === "timeout_ms") return /^[1-9]\d{0,8}$/.test(value) ? { timeout_ms: Number(value) } : undefined;
  if (field === "trace_url") return { trace_url: value };
  // A longer one would cost the whole row.
  return TEXT_FIELDS.includes(field) ? { [field]: [...value].slice(0, MAX_TEXT_LENGTH).join("") } : undefined;
}

function withLabel(row: Row, label: Row = {}): Row {
  return { ...row, ...label, ...(label.metadata && { metadata: { ...row.metadata, ...label.metadata } }) };
}

/** Node reads a header as Latin-1, which is what `fetch` sends. Most other clients send UTF-8. */
function spelled(value: string): string {
  const bytes = Buffer.from(value, "latin1");
  return isUtf8(bytes) ? bytes.toString() : value;
}

/** `given` holds the values of --set. */
export function readDefaultLabels(given: string[]): Row {
  return given.reduce<Row>((row, text) => {
    const [, key = "", value = ""] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    const label = readLabel(key, value);
    if (label) return withLabel(row, label);
    const fields = [...TEXT_FIELDS, "timeout_ms", "trace_url", "metadata.KEY"].join(", ");
    throw new SetupError(`--set is ${JSON.stringify(text)}: use field=value, with one of ${fields}.`);
  }, {});
}

/** A header that cannot be read is passed over, because a label must never break a call. */
export function readLabels(headers: IncomingHttpHeaders, defaults: Row): Row {
  const own = Object.keys(headers).filter((name) => name.startsWith(LABEL_PREFIX));
  const keys = [
    ...Object.entries(AGENT_HEADERS),
    ...own.map((name) => [name, name.slice(LABEL_PREFIX.length)] as const),
  ];
  return keys.reduce((row, [name, key]) => {
    const value = headers[name];
    return value ? withLabel(row, readLabel(key, spelled(String(value)))) : row;
  }, defaults);
}
