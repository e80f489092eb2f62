import { Readable } from "node:stream";
import { json, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ClickHouseClient,
  ClickHouseLogLevel,
  type ClickHouseSettings,
  createClient,
  type ExecParams,
} from "@clickhouse/client";
import { currentAsker, stopIfLeft } from "@/lib/base/asker";
import { AppError, isAppError } from "@/lib/base/errors";
import { gate } from "@/lib/base/gate";
import { processWide } from "@/lib/base/process-wide";
import { MINUTE } from "@/lib/base/time-range";
import type { Sql } from "@/lib/db/sql";
import { readAddress } from "./address";
import { refusalOf, unavailable } from "./errors";
import { render } from "./render";

const QUERIES_AT_ONCE = 8;
const MOST_WAITING = 400;
const LONGEST_QUERY_MS = 10 * MINUTE;
/** A batch takes well under a second. One that is given up is sent again. */
const LONGEST_INSERT_MS = 30_000;
const PING_EVERY_MS = 2000;
const LONGEST_PING_MS = 5000;
const LONGEST_PROBE_MS = 30_000;
/** A replica that was not among a batch's quorum fetches it moments later. */
const LAG_RETRIES_MS = [50, 200, 500, 1000, 2000];

const FOR_ALL: ClickHouseSettings = {
  // Otherwise an error can come after a 200 and half an answer.
  wait_end_of_query: 1,
  // Statements hold tenants' names and rows' ids, which must not outlast an erasure in the server's logs.
  log_queries_cut_to_length: "12",
  max_query_size: String(2 ** 26),
  max_ast_elements: String(2 ** 22),
  max_expanded_ast_elements: String(2 ** 22),
};

const FOR_READS: ClickHouseSettings = {
  readonly: "2",
  cancel_http_readonly_queries_on_client_close: 1,
  max_execution_time: LONGEST_QUERY_MS / 1000,
  output_format_json_quote_64bit_integers: 0,
  cast_keep_nullable: 1,
  precise_float_parsing: 1,
  // Considering them adds 40 ms to any statement that counts, so those that read totals ask for them.
  optimize_use_projections: 0,
  enable_shared_storage_snapshot_in_query: 1,
  // A replica that lacks a batch refuses to answer, and no shard is left out.
  select_sequential_consistency: "1",
  skip_unavailable_shards: 0,
  // The user's profile could otherwise make a stale or partial answer pass for whole.
  use_query_cache: 0,
  read_overflow_mode: "throw",
  group_by_overflow_mode: "throw",
  result_overflow_mode: "throw",
  timeout_overflow_mode: "throw",
};

const FOR_INSERTS: ClickHouseSettings = {
  async_insert: 0,
  deduplicate_insert: "enable",
  // It would collapse a row and its copy within one batch, which is rare, at over a third of an insert's cost.
  optimize_on_insert: 0,
  max_partitions_per_insert_block: "0",
};

/** The reply waits until most replicas of every shard have their rows. Sequential reads need such inserts to take turns. */
const FOR_CLUSTER_INSERTS: ClickHouseSettings = {
  distributed_foreground_insert: 1,
  insert_quorum: "auto",
  insert_quorum_parallel: 0,
  insert_quorum_timeout: LONGEST_INSERT_MS,
};

const FOR_STATEMENTS: ClickHouseSettings = {
  // Merging a large day on a cluster outlasts the usual three minutes.
  distributed_ddl_task_timeout: String(LONGEST_QUERY_MS / 1000),
};

/** For a start to learn whether the user's profile forbids any. */
export const settingsInUse = (): ClickHouseSettings => ({
  ...FOR_READS,
  ...FOR_INSERTS,
  ...(readAddress().cluster !== null && FOR_CLUSTER_INSERTS),
  ...FOR_STATEMENTS,
  max_partition_size_to_drop: 0,
});

const shared = processWide("clickhouse", (): { client?: ClickHouseClient; ping?: Promise<boolean> } => ({}));

function client(): ClickHouseClient {
  if (shared.client) return shared.client;
  const { origin, username, password } = readAddress();
  return (shared.client = createClient({
    url: origin,
    username,
    password,
    application: "tokenscope",
    max_open_connections: 4 * QUERIES_AT_ONCE,
    request_timeout: LONGEST_QUERY_MS + MINUTE,
    clickhouse_settings: FOR_ALL,
    log: { level: ClickHouseLogLevel.OFF },
  }));
}

export async function closeClickHouse(): Promise<void> {
  const { client: open } = shared;
  shared.client = undefined;
  await open?.close();
}

export function isAnswering(): Promise<boolean> {
  return (shared.ping ??= client()
    .ping({ select: false, abort_signal: AbortSignal.timeout(LONGEST_PING_MS) })
    .then(({ success }) => success)
    .finally(() => (shared.ping = undefined)));
}

/** A request may take minutes, so a server that has stalled is told from a busy one by pings. */
async function watched<Result>(send: (signal: AbortSignal) => Promise<Result>, ends?: AbortSignal): Promise<Result> {
  const request = new AbortController();
  const abort = (): void => request.abort();
  const timer = setInterval(() => void isAnswering().then((isUp) => isUp || abort()), PING_EVERY_MS);
  ends?.addEventListener("abort", abort);
  try {
    return await send(request.signal);
  } finally {
    clearInterval(timer);
    ends?.removeEventListener("abort", abort);
  }
}

function rethrow(error: unknown): never {
  throw isAppError(error) ? error : unavailable(error);
}

function explainRead(error: unknown): never {
  stopIfLeft();
  const refusal = refusalOf(error);
  const fix = "Add a filter, group by less, or use a shorter range.";
  if (refusal === "TOO_MANY_ROWS") throw new AppError(422, "too_many_groups", `This query has too many groups. ${fix}`);
  if (refusal !== "TIMEOUT_EXCEEDED") rethrow(error);
  throw new AppError(422, "too_long", `Reading these rows takes over ${LONGEST_QUERY_MS / MINUTE} minutes. ${fix}`);
}

async function replyTo(asked: ExecParams, signal: AbortSignal): Promise<Readable> {
  const { stream } = await client().exec({ ...asked, abort_signal: signal });
  // The client's own signal ends with the reply's headers.
  signal.addEventListener("abort", () => stream.destroy(new Error("The reply was given up.")));
  return stream;
}

async function read(query: Sql, format: string, settings?: ClickHouseSettings): Promise<unknown> {
  const asked = { query: `${render(query)} FORMAT ${format}`, clickhouse_settings: { ...FOR_READS, ...settings } };
  for (let tries = 0; ; tries++) {
    try {
      return await watched(async (signal) => json(await replyTo(asked, signal)), currentAsker()?.signal);
    } catch (error) {
      if (refusalOf(error) !== "REPLICA_IS_NOT_IN_QUORUM" || tries === LAG_RETRIES_MS.length) explainRead(error);
      await sleep(LAG_RETRIES_MS[tries]);
    }
  }
}

/** The lines of a short answer, as text. A failure is left as it is, and is not logged. */
export async function probe(statement: Sql, settings?: ClickHouseSettings): Promise<string[][]> {
  const asked = { query: render(statement), clickhouse_settings: settings };
  const send = async (signal: AbortSignal): Promise<string> => text(await replyTo(asked, signal));
  const lines = (await watched(send, AbortSignal.timeout(LONGEST_PROBE_MS))).split("\n");
  return lines.filter(Boolean).map((line) => line.split("\t"));
}

const inTurn = gate({ name: "ClickHouse queries", room: QUERIES_AT_ONCE, mostWaiting: MOST_WAITING });

/** A query's columns, by position. Names are left out because in ClickHouse an alias hides the column of its name. */
export async function selectColumns<Columns extends unknown[][]>(
  query: Sql,
  settings?: ClickHouseSettings,
): Promise<Columns> {
  const reply = await inTurn(() => read(query, "JSONColumnsWithMetadata", settings));
  const { meta, data } = reply as { meta: { name: string }[]; data: Record<string, unknown[]> };
  return meta.map(({ name }) => data[name] ?? []) as Columns;
}

/** A query's rows, by name. It waits behind no other query, so it is for short ones. */
export async function selectNamed<Row>(query: Sql, settings?: ClickHouseSettings): Promise<Row[]> {
  return ((await read(query, "JSON", settings)) as { data: Row[] }).data;
}

const FOR_STREAMS: ClickHouseSettings = {
  ...FOR_READS,
  wait_end_of_query: 0,
  max_execution_time: 0,
  // The reader is slower than one thread, and more would only take memory.
  max_threads: 1,
  max_block_size: "8192",
};

/** A query's rows as they are read, each of `width` values. The query has begun when this returns. The caller must `close`. */
export async function selectStream(
  query: Sql,
  width: number,
): Promise<{ batches: AsyncIterable<unknown[][]>; close(): void }> {
  const asked = { query: `${render(query)} FORMAT JSONCompactEachRow`, clickhouse_settings: FOR_STREAMS };
  const { stream } = await watched((signal) => client().exec({ ...asked, abort_signal: signal })).catch(rethrow);
  const chunks: AsyncIterator<string> = stream.setEncoding("utf8")[Symbol.asyncIterator]();
  const next = (): Promise<IteratorResult<string>> =>
    watched((signal) => {
      signal.addEventListener("abort", () => stream.destroy(new Error("The reply was given up.")));
      return chunks.next();
    }).catch(rethrow);
  // An error that comes after the first rows is written among them.
  const broken = (line: string): Error => unavailable(new Error(`its reply broke off with: ${line.slice(0, 300)}`));
  function rowOf(line: string): unknown[] {
    const row = line.startsWith("[") && line.endsWith("]") ? (JSON.parse(line) as unknown[]) : [];
    if (row.length !== width) throw broken(line);
    return row;
  }
  async function* batches(first: IteratorResult<string>): AsyncGenerator<unknown[][]> {
    let rest = "";
    for (let chunk = first; !chunk.done; chunk = await next()) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop()!;
      if (lines.length > 0) yield lines.map(rowOf);
    }
    if (rest) throw broken("half a row");
  }
  return { batches: batches(await next()), close: () => void stream.destroy() };
}

export async function execute(statement: Sql, settings?: ClickHouseSettings): Promise<void> {
  const asked = { query: render(statement), clickhouse_settings: { ...FOR_STATEMENTS, ...settings } };
  await watched((signal) => client().command({ ...asked, abort_signal: signal })).catch(rethrow);
}

/** Inserts a block in Native. ClickHouse ignores what it has already taken under the same token. */
export async function insertOnce(into: Sql, token: string, block: Buffer): Promise<void> {
  const send = async (signal: AbortSignal): Promise<void> => {
    const { stream } = await client().exec({
      query: `INSERT INTO ${render(into)} FORMAT Native`,
      values: Readable.from([block], { objectMode: false }),
      clickhouse_settings: {
        ...FOR_INSERTS,
        ...(readAddress().cluster !== null && FOR_CLUSTER_INSERTS),
        insert_deduplication_token: token,
      },
      abort_signal: signal,
    });
    stream.resume();
  };
  await watched(send, AbortSignal.timeout(LONGEST_INSERT_MS)).catch(rethrow);
}
