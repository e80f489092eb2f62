import type { Scope } from "../scopes";
import type { ModelRequest } from "./model-request";

export interface Identity {
  id: string;
  retry_count: number;
}

interface Failure extends Identity {
  /** Whether clients try such a failure again, so that an equal request is evidence of a retry. */
  isTransient: boolean;
  expiresAt: number;
  hash: number;
}

const RETRY_WINDOW_MS = 65_000;
const MAX_REQUESTS = 2000;
const OF_THE_SENDER = ["trace_id", "tenant", "user_id", "session_id", "service"] as const;

/** The count of earlier attempts that the OpenAI, Anthropic and AWS clients put on each request. */
function statedRetries({ headers }: ModelRequest): number | undefined {
  const count = /^\d{1,6}$/.exec(headers.get("x-stainless-retry-count") ?? "");
  const attempt = /attempt=([1-9]\d{0,5})/.exec(headers.get("amz-sdk-request") ?? "");
  return count ? Number(count[0]) : attempt ? Number(attempt[1]) - 1 : undefined;
}

/** Cheap enough to work out before every request. Only one that matches a failure's is then hashed. */
const keyOf = ({ url, body }: ModelRequest, { fields, failoverId }: Scope): string =>
  failoverId ?? [...OF_THE_SENDER.map((name) => fields[name]), url.host, url.pathname, body.length].join(" ");

/** Bodies are told apart by a hash (FNV-1a), so that no prompt outlives its call. In a failover, any body will do. */
function hashOf({ body }: ModelRequest, { failoverId }: Scope): number {
  if (failoverId) return 0;
  let hash = 0x811c9dc5;
  for (let at = 0; at < body.length; at++) hash = Math.imul(hash ^ body.charCodeAt(at), 0x01000193);
  return hash;
}

/** Gives the attempts of a request one id. Only an attempt that has already failed can be continued, and only once. */
export class Retries {
  private readonly failures = new Map<string, Failure[]>();

  identify(request: ModelRequest, scope: Scope): Identity {
    const stated = scope.failoverId ? undefined : statedRetries(request);
    const earlier = stated === 0 ? undefined : this.claim(request, scope, stated);
    return earlier
      ? { id: earlier.id, retry_count: earlier.retry_count + 1 }
      : { id: crypto.randomUUID(), retry_count: stated ?? 0 };
  }

  failed(request: ModelRequest, scope: Scope, identity: Identity, isTransient: boolean, statedWaitMs = 0): void {
    const key = keyOf(request, scope);
    const failures = this.failures.get(key)?.slice(1 - MAX_REQUESTS) ?? [];
    const expiresAt = performance.now() + statedWaitMs + RETRY_WINDOW_MS;
    failures.push({ ...identity, isTransient, expiresAt, hash: hashOf(request, scope) });
    // Setting a key afresh keeps the map in order of last failure.
    this.failures.delete(key);
    this.failures.set(key, failures);
    this.forgetOld();
  }

  private claim(request: ModelRequest, scope: Scope, stated: number | undefined): Failure | undefined {
    this.forgetOld();
    // Requests whose bodies could not be read would all look alike.
    if (this.failures.size === 0 || (!request.body && stated === undefined && !scope.failoverId)) return undefined;
    const failures = this.failures.get(keyOf(request, scope));
    if (!failures) return undefined;
    const [now, ownHash] = [performance.now(), hashOf(request, scope)];
    const at = failures.findLastIndex(
      ({ retry_count, isTransient, expiresAt, hash }) =>
        hash === ownHash &&
        expiresAt > now &&
        (stated === undefined ? isTransient || scope.failoverId : retry_count === stated - 1),
    );
    return at < 0 ? undefined : failures.splice(at, 1)[0];
  }

  private forgetOld(): void {
    const now = performance.now();
    for (const [key, failures] of this.failures) {
      if (this.failures.size <= MAX_REQUESTS && failures.some(({ expiresAt }) => expiresAt > now)) return;
      this.failures.delete(key);
    }
  }
}
