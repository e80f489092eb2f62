import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils";
import { cut } from "@/lib/trace/text";

const SPEND_SUFFIX = ":spend";
/** Leaves room for a suffix. */
const MAX_ID_LENGTH = 200;
/** The proxy hands out ids that hold the provider's own, in base64, beside what it needs to route them. */
const WRAPPED_ID = /^litellm(?::([^;:]+);model,|.*;(?:llm_batch_id|response_id):([^;]+))/;

/** An id that fits a row. LiteLLM's wrapped ids may not, and a rejection would lose the call. */
export const shortId = (id: string): string =>
  id.length <= MAX_ID_LENGTH ? id : `${cut(id, 40)}-${bytesToHex(sha256(utf8ToBytes(id)))}`;

/** Takes either alphabet and any length, which `atob` does not. The Import page runs this too, and has no `Buffer`. */
function fromBase64(text: string): string {
  const digits = text
    .split("=", 1)[0]!
    .replaceAll("-", "+")
    .replaceAll("_", "/")
    .replace(/[^A-Za-z\d+/]/g, "");
  const bytes = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

export function providersOwnId(id: string): string {
  const decoded = fromBase64(id.slice(0, 2000).replace(/^(?:batch|resp)_/, ""));
  return shortId(WRAPPED_ID.exec(decoded)?.slice(1).find(Boolean) ?? id);
}

/** The id of the one row that has the spend of a batch or a background response, which every poll reports again. */
export const spendIdOf = (id: string): string => providersOwnId(id) + SPEND_SUFFIX;

export const isSpendId = (id: string): boolean => id.endsWith(SPEND_SUFFIX);
