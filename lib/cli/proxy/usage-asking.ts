import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import { readEndpoint } from "@/sdk/src/call/endpoint";
import { fields, parseJson } from "@/sdk/src/json";
import { type Address, isDocumented, isSigned, UsageAsker } from "@/sdk/src/usage/ask-for-usage";
import { isEncoded } from "./decoders";
import { LABEL_PREFIX } from "./headers";
import { creditUpstream, type Route } from "./upstreams";

export interface Asking {
  /** To send in place of the client's own. */
  body: Buffer;
  /** The upstream refused it, and took the client's own. */
  giveUp(): void;
}

export type ChatAddress = Address & { queryNames: string[] };

const CHAT_PATH = /^[^?]*\/completions(?:\?|$)/;
/** Any other query may hold a key, which must not outlive its call. */
const KEEPABLE_PATH = /^[^?]*(?:\?api-version=[\w-]*)?$/;
const MAX_ADDRESSES = 1000;

/** Applies the SDK's rules on asking for usage. A call waits for this, so it reads as little as it can. */
export class UsageAsking {
  private readonly asker = new UsageAsker();
  private readonly addresses = new Map<string, ChatAddress>();

  constructor(private readonly defaultProvider: string | undefined) {}

  /** Undefined unless the body is all that remains to decide whether to ask. */
  candidate({ method, headers }: IncomingMessage, route: Route): ChatAddress | undefined {
    if (method !== "POST" || !CHAT_PATH.test(route.path) || isEncoded(headers)) return undefined;
    const address = this.addressOf(route);
    const declared = headers[`${LABEL_PREFIX}provider`]?.toString() || this.defaultProvider;
    if (!address || !isDocumented(address, declared)) return undefined;
    return isSigned(headers.authorization ?? "", Object.keys(headers).concat(address.queryNames)) ? undefined : address;
  }

  ask({ url }: Address, own: Buffer): Asking | undefined {
    // Bytes that are not UTF-8 would not come back from text.
    if (!isUtf8(own)) return undefined;
    const body = own.toString();
    const asked = { url, body, json: () => fields(parseJson(body)) };
    const json = this.asker.bodyFor(asked);
    return json === undefined ? undefined : { body: Buffer.from(json), giveUp: () => this.asker.stopAsking(asked) };
  }

  private addressOf({ upstream, path }: Route): ChatAddress | undefined {
    const key = upstream.name + path;
    const known = this.addresses.get(key);
    if (known) return known;
    const url = new URL(upstream.origin + path);
    const endpoint = readEndpoint(url);
    if (!endpoint) return undefined;
    creditUpstream(endpoint, upstream);
    const address = { url, endpoint, queryNames: [...url.searchParams.keys()] };
    if (this.addresses.size === MAX_ADDRESSES) this.addresses.clear();
    if (KEEPABLE_PATH.test(path)) this.addresses.set(key, address);
    return address;
  }
}
