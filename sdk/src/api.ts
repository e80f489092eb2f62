import type { ContextField } from "@/lib/trace/fields";

/** What every row made in a context carries. An inner context adds to the outer one, and wins where they differ. */
export interface Dimensions extends Partial<Record<ContextField, string>> {
  /** Replaces the provider that is read from the address. */
  provider?: string;
  /** Where inference is confined to, such as `us` or `eu`, which some providers charge for. */
  inference_geo?: string;
  /** How long your client waits. An abort that comes this late is a timeout. */
  timeout_ms?: number;
  trace_url?: string;
  metadata?: Record<string, string | number | boolean>;
}

export interface Context extends Dimensions {
  /** Joins a trace that began elsewhere. By default the outermost context starts one. */
  trace_id?: string;
  parent_id?: string;
  /** Records the context itself as a `step` row of this name, the parent of the rows inside it. */
  name?: string;
  /** Counts a call that follows a failed one as its retry, whatever its provider and model. */
  failover?: boolean;
}

/** A trace row. Tokenscope's docs/reference/fields.md defines each field. */
export interface Row extends Dimensions {
  id?: string;
  retry_count?: number;
  timestamp?: string | number | Date;
  trace_id?: string;
  parent_id?: string;
  kind?: "llm" | "tool" | "step";
  name?: string;
  model?: string;
  model_version?: string;
  service_tier?: string;
  /** What is billed beside the tokens, such as `{ web_searches: 2 }`. */
  billed_items?: Record<string, number>;
  /** The provider's usage object, unchanged. */
  usage?: object | null;
  /** That of a stream that broke before its final count. Only its input counts. */
  running_usage?: object | null;
  input_tokens?: number | null;
  uncached_input_tokens?: number | null;
  cached_input_tokens?: number | null;
  cache_write_tokens?: number | null;
  cache_write_1h_tokens?: number | null;
  output_tokens?: number | null;
  reasoning_tokens?: number | null;
  delivered_tokens?: number;
  max_output_tokens?: number;
  streaming?: boolean;
  /** The provider's own word will do. */
  finish_reason?: string | null;
  queue_ms?: number;
  ttft_ms?: number;
  itl_ms?: number;
  max_gap_ms?: number;
  duration_ms?: number;
  status?: "ok" | "partial" | "timeout" | "cancelled" | "rate_limited" | "error";
  http_status?: number;
  provider_request_id?: string;
  /** The provider's error body, or the client's exception. */
  error?: unknown;
  error_type?: "auth" | "invalid_request" | "context_length" | "server" | "network" | "other";
  /** Response headers. Only those on limits, retries, request ids and timing are sent. */
  headers?: Headers | Record<string, string | string[] | undefined>;
  limit_class?: string;
  limit_name?: string;
  safety?: string;
  cost_usd?: number;
}

export interface Problem extends Error {
  /**
   * - `unreachable`: a batch could not be delivered, and will be sent again.
   * - `dropped`: rows were given up.
   * - `rejected`: Tokenscope found fault with rows.
   * - `internal`: the SDK could not measure a call. The call itself went on.
   */
  code: "unreachable" | "dropped" | "rejected" | "internal";
  /** How many rows it concerns. */
  rows: number;
}

export interface TracerOptions {
  /** Tokenscope's address. Default: `TOKENSCOPE_URL`, else `http://127.0.0.1:3000`. */
  url?: string;
  /** Default: `TOKENSCOPE_API_KEY`. Local mode needs none. */
  apiKey?: string;
  defaults?: Dimensions;
  /** The fetch to wrap. Rows do not travel through it. */
  fetch?: typeof fetch;
  /** Told of every problem. Default: `console.warn`, at most once a minute for each code. */
  onError?: (problem: Problem) => void;
  /** How long a row waits for others to share its batch. Default 1,000. */
  flushIntervalMs?: number;
  /** How many rows may wait for Tokenscope. Past it, the oldest are dropped. Default 10,000. */
  maxBufferedRows?: number;
}

/** Counts of rows since the tracer was made. */
export interface Delivery {
  delivered: number;
  rejected: number;
  dropped: number;
  pending: number;
}

/** What the work returned. Its own kind of promise may come back as a plain one. */
export type Traced<Result> = Result extends PromiseLike<infer Value> ? Promise<Value> : Result;

export interface ToolOptions<Value> {
  /** What a run that succeeds costs, or how to read that from its result. */
  cost_usd?: number | ((result: Value) => number | undefined);
}

export interface Tracer {
  /** A `fetch` that records a row for each attempt at a model call, and passes other requests through. */
  fetch: typeof fetch;
  /** Runs `work`, giving the rows made inside it these fields and one `trace_id`. */
  withContext<Result>(context: Context, work: () => Result): Traced<Result>;
  /** Runs `work` and records it as a `tool` row, the parent of the rows made inside it. */
  tool<Result>(name: string, work: () => Result, options?: ToolOptions<Awaited<Result>>): Traced<Result>;
  /** Queues a row of your own, with the defaults, the current context, an id and a time. */
  record(row: Row): void;
  /** Sends the rows of the calls that have ended. Waits at most `timeoutMs` (default 10,000), and never rejects. */
  flush(timeoutMs?: number): Promise<Delivery>;
}
