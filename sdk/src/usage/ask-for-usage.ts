import type { ModelRequest } from "../call/model-request";
import { fields, text } from "../json";
import { ignore } from "../problems";
import { within } from "../within";
import { withoutMember } from "./without-member";

/** Each documents `stream_options.include_usage`, and counts a stream only when it is set. */
const PROVIDERS = new Set(["openai", "azure", "xai", "dashscope", "ollama", "vllm"]);
const FIRST_AZURE_VERSION = "2024-09-01";
const SIGNING_NAME = /signature|digest|md5|sha-?256|hmac|checksum/i;
export const REFUSAL_STATUSES = [400, 422];
export const REFUSAL = /stream_options|include_usage|extra (?:inputs|fields)/i;
const REFUSAL_WAIT_MS = 1000;
const MAX_REFUSERS = 1000;

type Call = Parameters<typeof fetch>;

export type Address = Pick<ModelRequest, "url" | "endpoint">;
export type Asked = Pick<ModelRequest, "url" | "body" | "json">;

/** `names` are those of the request's headers and query. */
export function isSigned(authorization: string, names: string[]): boolean {
  return !/^(?:(?:Bearer|Basic)\b|\S*$)/i.test(authorization) || SIGNING_NAME.test(names.join(" "));
}

export function isDocumented({ url, endpoint }: Address, declared: string | undefined): boolean {
  const provider = (endpoint.isProviders ? endpoint.provider : (declared ?? endpoint.provider)) ?? "";
  if (!url.pathname.endsWith("/completions") || !PROVIDERS.has(provider)) return false;
  if (provider !== "azure" || url.pathname.includes("/openai/v1/")) return true;
  return endpoint.deployment !== undefined && (url.searchParams.get("api-version") ?? "") >= FIRST_AZURE_VERSION;
}

/** The text is edited, and not written afresh, which would round a long integer such as a seed. */
function askingBody(request: Asked): string | undefined {
  if (!/"stream"\s*:\s*true/.test(request.body)) return undefined;
  const { stream, stream_options, data_sources } = request.json();
  // Azure refuses the option beside data sources.
  if (stream !== true || fields(stream_options).include_usage || data_sources) return undefined;
  const rest = stream_options === undefined ? request.body : withoutMember(request.body, "stream_options");
  const options = JSON.stringify({ ...fields(stream_options), include_usage: true });
  return `${rest.slice(0, rest.lastIndexOf("}"))},"stream_options":${options}}`;
}

function withBody([input, init]: Call, request: ModelRequest, json: string): Call {
  const headers = new Headers(request.headers);
  headers.delete("content-length");
  const changed = request.headers.has("content-length") ? { headers } : {};
  const given = init?.body;
  if (typeof given === "string") return [input, { ...init, ...changed, body: json }];
  const body = given instanceof Blob ? new Blob([json], { type: given.type }) : new TextEncoder().encode(json);
  if (given) return [input, { ...init, ...changed, body }];
  return [new Request(input, { headers, body }), init?.headers ? { ...init, ...changed } : init];
}

const keyOf = (request: Asked): string =>
  [request.url.host, request.url.pathname, text(request.json().model)].join(" ");

/** Has a chat stream end with its token counts, where its caller did not ask for them. */
export class UsageAsker {
  private readonly refusers = new Set<string>();

  /** `declared` is the provider that the caller's context names. */
  mayAsk(request: ModelRequest, declared: string | undefined): boolean {
    const { headers, url } = request;
    if (!isDocumented(request, declared) || !request.areHeadersKnown) return false;
    return !isSigned(headers.get("authorization") ?? "", [...headers.keys(), ...url.searchParams.keys()]);
  }

  /** The body to send in place of the caller's, if there is one. */
  bodyFor(request: Asked): string | undefined {
    const json = askingBody(request);
    return json !== undefined && this.refusers.size > 0 && this.refusers.has(keyOf(request)) ? undefined : json;
  }

  /** The call to make in place of the caller's, if there is one. */
  rewrite(request: ModelRequest, call: Call): Call | undefined {
    const json = this.bodyFor(request);
    // Bytes that are not UTF-8 would not come back from text.
    if (json === undefined || (typeof call[1]?.body !== "string" && json.includes("\uFFFD"))) return undefined;
    return withBody(call, request, json);
  }

  async isRefusal(response: Response): Promise<boolean> {
    if (!REFUSAL_STATUSES.includes(response.status)) return false;
    let body = "";
    const read = async (): Promise<string> => (body = await response.clone().text());
    await within(REFUSAL_WAIT_MS, read().catch(ignore));
    return REFUSAL.test(body);
  }

  stopAsking(request: Asked): void {
    if (this.refusers.size === MAX_REFUSERS) this.refusers.clear();
    this.refusers.add(keyOf(request));
  }
}
