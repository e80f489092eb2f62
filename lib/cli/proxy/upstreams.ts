import { AppError } from "@/lib/base/errors";
import { SetupError } from "@/lib/base/setup-error";
import { knownProvider } from "@/lib/trace/providers";
import type { Endpoint } from "@/sdk/src/call/endpoint";

export interface Upstream {
  name: string;
  origin: string;
  /** Empty, or with a slash at its start and none at its end. */
  basePath: string;
  /** The provider that the name is or starts with, as in `azure-eu`. */
  provider?: string;
}

export type Upstreams = ReadonlyMap<string, Upstream>;

export interface Route {
  upstream: Upstream;
  /** With the query, and spelled as the client spelled it. */
  path: string;
}

/** Each is a bare origin, so what follows the name is the path that the provider documents. */
export const DEFAULT_UPSTREAMS = {
  openai: "https://api.openai.com",
  anthropic: "https://api.anthropic.com",
  google: "https://generativelanguage.googleapis.com",
  gemini: "https://generativelanguage.googleapis.com",
  mistral: "https://api.mistral.ai",
  groq: "https://api.groq.com",
  deepseek: "https://api.deepseek.com",
  xai: "https://api.x.ai",
  openrouter: "https://openrouter.ai",
  together: "https://api.together.xyz",
  fireworks: "https://api.fireworks.ai",
  cerebras: "https://api.cerebras.ai",
  perplexity: "https://api.perplexity.ai",
  cohere: "https://api.cohere.com",
};

const EXAMPLE = "such as --upstream vllm=http://127.0.0.1:8000";
const NAMED_ADDRESS = /^([a-z\d][\w.-]{0,63})=(.*)$/is;
const TARGET = /^\/([^/?]*)([^?]*)(.*)$/s;
/** `..` as a segment, in the spellings that one server or another resolves: encoded, twice encoded, `\` and `..;`. */
const PARENT_SEGMENT = /(?:[/\\]|%(?:25)*(?:2f|5c))(?:\.|%(?:25)*2e){2}(?:[/\\;#%]|$)/i;

/** No message repeats the address, which may hold a key. */
function readUpstream(name: string, address: string): Upstream {
  const url = /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  if (!url) throw new SetupError(`The upstream ${name} needs a full address, ${EXAMPLE}.`);
  if (url.username || url.password || url.search || url.hash) {
    throw new SetupError(`The upstream ${name} has a password, query or fragment: leave those to the client.`);
  }
  const provider = knownProvider(name) ?? knownProvider(name.replace(/[-_.].*/, ""));
  return { name, origin: url.origin, basePath: url.pathname.replace(/\/+$/, ""), provider };
}

/** `given` holds the values of --upstream, each of which replaces a default of its name. */
export function readUpstreams(given: string[], withDefaults: boolean): Upstreams {
  const named = new Map<string, string>();
  for (const text of given) {
    const [, name, address = ""] = NAMED_ADDRESS.exec(text) ?? [];
    if (!name)
      throw new SetupError(`--upstream takes a name of letters, digits and dashes and an address, ${EXAMPLE}.`);
    if (named.has(name)) throw new SetupError(`--upstream names ${name} twice: give each address its own name.`);
    named.set(name, address);
  }
  const all = [...(withDefaults ? Object.entries(DEFAULT_UPSTREAMS) : []), ...named];
  if (all.length === 0) throw new SetupError(`--no-default-upstreams leaves no upstream: add one, ${EXAMPLE}.`);
  return new Map(all.map(([name, address]) => [name, readUpstream(name, address)]));
}

/** The target is never resolved as a URL, so nothing in it can name a host. */
export function findRoute(upstreams: Upstreams, target: string): Route {
  const [, name = "", rest = "", query = ""] = TARGET.exec(target) ?? [];
  const upstream = upstreams.get(name);
  if (!upstream) {
    const names = [...upstreams.keys()].map((known) => `/${known}`).join(", ");
    throw new AppError(404, "unknown_upstream", `Start the path with an upstream's name: ${names}.`);
  }
  if (PARENT_SEGMENT.test(rest)) {
    throw new AppError(400, "invalid_path", 'The path has a ".." segment, which could lead out of the upstream.');
  }
  return { upstream, path: (upstream.basePath + rest || "/") + query };
}

/** Where the host does not tell the provider, the upstream's name may. */
export function creditUpstream(endpoint: Endpoint, { provider }: Upstream): void {
  if (provider && !endpoint.isProviders) Object.assign(endpoint, { provider, isCertain: true });
}
