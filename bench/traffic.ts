import { DAY, HOUR, MINUTE } from "@/lib/base/time-range";

export const SPAN = 30 * DAY;
export const BATCH_ROWS = 1000;
/** Between two rows of every rollup, as a viewer's range is, and with nearly all of the thirty days in one month. */
export const END = Date.parse("2026-01-30T14:42:42Z");

export interface TrafficShape {
  rows: number;
  tenants: number;
  /** The end of the thirty days. */
  end: number;
}

const named = (prefix: string, count: number): string[] => Array.from({ length: count }, (_, at) => prefix + (at + 1));

export const USERS = 200_000;
const MODELS = [
  { provider: "openai", model: "gpt-4o", firstTokenMs: 420, gapMs: 14 },
  { provider: "anthropic", model: "claude-sonnet-4-5", firstTokenMs: 900, gapMs: 18 },
  { provider: "openai", model: "gpt-4o-mini", firstTokenMs: 300, gapMs: 11 },
  { provider: "google", model: "gemini-2.5-flash", firstTokenMs: 340, gapMs: 5 },
  { provider: "anthropic", model: "claude-haiku-4-5", firstTokenMs: 380, gapMs: 8 },
  { provider: "openai", model: "gpt-4.1", firstTokenMs: 480, gapMs: 12 },
  { provider: "google", model: "gemini-2.5-pro", firstTokenMs: 1100, gapMs: 9 },
  { provider: "vllm", model: "house-70b", firstTokenMs: 250, gapMs: 24 },
];
const ROUTES = named("/route-", 30);
const PROMPTS = named("prompt-", ROUTES.length);
const ENVIRONMENTS = ["prod", "staging", "dev"];
const REGIONS = ["us-east", "eu-west", "us-west", "ap-south"];
const ACCOUNTS = named("account-", 3);
const PLANS = ["free", "paid"];
const FEATURES = named("feature-", 8);
const PROJECTS = named("project-", 500);
export const VERSION_DAYS = 7;
const MOST_TURNS = 40;
const FAILED_SHARE = 0.03;
const LATE_SHARE = 0.01;

/** This many runs go on at once, and take a row each in turn. */
const LANES = 64;
/** A lane starts a new run at least this often, so that a row's run is found in a few steps. */
const BLOCK_ROWS = 64 * LANES;

/** The values that match the most rows, which are the slowest to filter by. */
export const BUSIEST = { tenant: "tenant-1", model: "gpt-4o", prompt_name: "prompt-1" };

const THROTTLED = {
  error: { message: "Rate limit reached on tokens per min (TPM). Please try again in 2s.", type: "tokens" },
};
const OVERLOADED = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };

const STREAMS = { run: 1, request: 2, attempt: 3, turns: 4, failure: 5 };

/** From 0 up to 1. */
function hashed(value: number): number {
  let mixed = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
}

const draw = (index: number, stream: number): number => hashed(index * 8 + stream);

const HEX = Array.from({ length: 2 ** 16 }, (_, value) => value.toString(16).padStart(4, "0"));

class Dice {
  private state: number;

  constructor(index: number, stream: number) {
    this.state = (draw(index, stream) * 2 ** 32) | 0;
  }

  next(): number {
    return hashed((this.state = (this.state + 0x9e3779b9) | 0));
  }

  /** An index below `count`. The higher the power, the likelier the first ones. */
  skewed(count: number, power: number): number {
    return Math.floor(this.next() ** power * count);
  }

  pick<Value>(values: Value[], power: number): Value {
    return values[this.skewed(values.length, power)]!;
  }

  logNormal(median: number, spread: number): number {
    const normal = Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
    return median * Math.exp(spread * normal);
  }

  hex(): string {
    const bits = this.next() * 2 ** 32;
    return HEX[bits >>> 16]! + HEX[bits & 0xffff]!;
  }
}

/** A block's last rows never fail, since their retries would have no room. */
const fails = (index: number): boolean =>
  index % BLOCK_ROWS < BLOCK_ROWS - LANES && draw(index, STREAMS.failure) < FAILED_SHARE / (1 - LANES / BLOCK_ROWS);

/** Most runs are short. */
const turnsOf = (run: number): number => 1 + Math.floor((draw(run, STREAMS.turns) ** 2) ** 2 * MOST_TURNS);

/** `run` is the index of the run's first row. The row after a failure in its lane is its retry. */
function placeOf(index: number): { run: number; turn: number; retries: number } {
  let run = index - (index % BLOCK_ROWS) + (index % LANES);
  let turns = turnsOf(run);
  let turn = 0;
  let retries = 0;
  for (let at = run; at < index; at += LANES) {
    retries = fails(at) ? retries + 1 : 0;
    if (retries > 0 || ++turn < turns) continue;
    run = at + LANES;
    turns = turnsOf(run);
    turn = 0;
  }
  return { run, turn, retries };
}

function outcomeOf(
  isFailed: boolean,
  input: number,
  { provider, firstTokenMs, gapMs }: (typeof MODELS)[number],
  dice: Dice,
): Record<string, unknown> {
  if (isFailed) {
    const [fate, duration_ms] = [dice.next(), Math.round(dice.logNormal(90, 0.5))];
    if (fate < 0.45) return { http_status: 429, error: THROTTLED, duration_ms };
    if (fate < 0.55) return { http_status: 529, error: OVERLOADED, duration_ms };
    if (fate < 0.8) return { http_status: 500, error: "Internal server error", duration_ms };
    if (fate < 0.9) return { duration_ms: 60_000, timeout_ms: 60_000 };
  }
  const cached = dice.next() < 0.6 ? Math.floor(input * 0.8) : 0;
  const output = Math.ceil(dice.logNormal(180, 0.8));
  const queue = provider === "vllm" ? Math.round(dice.logNormal(30, 1.2)) : undefined;
  const ttft = Math.round(dice.logNormal(firstTokenMs + (input - cached) / 20, 0.5)) + (queue ?? 0);
  const gap = Math.round(dice.logNormal(gapMs, 0.25) * 100) / 100;
  const finish = dice.next() < 0.02 ? "length" : "stop";
  return {
    http_status: 200,
    error: isFailed ? "socket hang up" : undefined,
    input_tokens: input,
    cached_input_tokens: cached,
    output_tokens: isFailed ? undefined : output,
    finish_reason: isFailed ? undefined : finish,
    queue_ms: queue,
    ttft_ms: ttft,
    itl_ms: gap,
    duration_ms: Math.round(ttft + gap * output),
  };
}

/** It makes a day about twice as busy at its peak as at its trough. */
export const SWING_MS = 1.3 * HOUR;

/** A time just after every row before `index`. */
export function timeAt(index: number, { rows, end }: TrafficShape): number {
  const steady = (index / rows) * SPAN;
  return Math.round(end - SPAN + steady + SWING_MS * Math.sin((2 * Math.PI * steady) / DAY));
}

/**
 * Row `index` of the traffic, which is stored as exactly one row. It depends on nothing else, so any batch can be made again.
 * Past `rows`, the traffic goes on.
 */
export function trafficRow(index: number, shape: TrafficShape): Record<string, unknown> {
  const { run, turn, retries } = placeOf(index);
  const first = index - retries * LANES;
  const ofRun = new Dice(run, STREAMS.run);
  const ofRequest = new Dice(first, STREAMS.request);
  const dice = new Dice(index, STREAMS.attempt);

  const start = shape.end - SPAN;
  const lateBy = dice.next() < LATE_SHARE ? Math.min(2 * DAY, MINUTE + dice.logNormal(20 * MINUTE, 1.8)) : 0;
  const timestamp = Math.max(start, Math.floor(timeAt(index + dice.next(), shape) - 1 - lateBy));
  const days = (timestamp - start) / DAY;
  const user = Math.floor(ofRun.next() * USERS);
  const route = ofRun.skewed(ROUTES.length, 2);
  // Nineteen calls in twenty use one of the route's three models.
  const choice = ofRequest.skewed(ofRequest.next() < 0.95 ? 3 : MODELS.length, 2);
  const served = MODELS[(route + choice) % MODELS.length]!;
  // A prompt grows with its run.
  const input = Math.min(190_000, Math.ceil(ofRequest.logNormal((1200 + 80 * route) * (1 + turn / 6), 1.1)));
  const outcome = outcomeOf(fails(index), input, served, dice);
  // One literal with every field: adding fields to so large an object makes it a slow dictionary.
  return {
    id: `${ofRequest.hex()}${ofRequest.hex()}-${first.toString(36)}`,
    retry_count: retries,
    timestamp,
    trace_id: ofRun.hex() + ofRun.hex() + ofRun.hex() + ofRun.hex(),
    // Zipf's law: the tenant of rank n has about 1/n of the first one's users, and so of its traffic.
    tenant: `tenant-${Math.round(0.5 * (2 * shape.tenants + 1) ** ((user + 0.5) / USERS))}`,
    user_id: `user-${user + 1}`,
    // The runs that a user starts on one day.
    session_id: `session-${user + 1}-${Math.floor(timeAt(run, shape) / DAY)}`,
    service: route % 3 === 2 ? "worker" : "api",
    environment: ofRun.pick(ENVIRONMENTS, 4),
    release: `1.${Math.floor(days)}.0`,
    region: ofRequest.pick(REGIONS, 2),
    route: ROUTES[route],
    provider: served.provider,
    provider_account: ofRequest.pick(ACCOUNTS, 2),
    model: served.model,
    prompt_name: PROMPTS[route],
    // Each version takes over from the last across a day.
    prompt_version: `v${1 + Math.floor((days + (route % VERSION_DAYS) + ofRun.next()) / VERSION_DAYS)}`,
    streaming: true,
    provider_request_id: `req_${dice.hex()}${dice.hex()}${dice.hex()}`,
    metadata: {
      plan: ofRun.pick(PLANS, 2),
      feature: ofRequest.pick(FEATURES, 2),
      project: ofRequest.pick(PROJECTS, 1),
      job: dice.hex() + index.toString(36),
    },
    http_status: outcome.http_status,
    error: outcome.error,
    timeout_ms: outcome.timeout_ms,
    input_tokens: outcome.input_tokens,
    cached_input_tokens: outcome.cached_input_tokens,
    output_tokens: outcome.output_tokens,
    finish_reason: outcome.finish_reason,
    queue_ms: outcome.queue_ms,
    ttft_ms: outcome.ttft_ms,
    itl_ms: outcome.itl_ms,
    duration_ms: outcome.duration_ms,
  };
}

/** The request bodies for rows `first` up to `last`. */
export function* trafficBodies(shape: TrafficShape, first: number, last: number): Generator<Buffer> {
  for (let start = first; start < last; start += BATCH_ROWS) {
    const batch = Array.from({ length: Math.min(BATCH_ROWS, last - start) }, (_, at) => trafficRow(start + at, shape));
    yield Buffer.from(JSON.stringify(batch));
  }
}
