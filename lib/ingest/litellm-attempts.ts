import { setTimeout as sleep } from "node:timers/promises";
import { groupBy } from "@/lib/base/group-by";
import { log } from "@/lib/base/log";
import { DAY } from "@/lib/base/time-range";
import {
  isExpired,
  isOvertaken,
  type RowBatch,
  rows as store,
  type RowWith,
  UNCONFINED,
  type WriteOutcome,
} from "@/lib/rows";
import type { StoredRow } from "@/lib/trace/row";
import { cut } from "@/lib/trace/text";
import { isSpendId } from "./sources/litellm/spend-id";

const MAX_ATTEMPTS = 100;
const LONGEST_REQUEST_MS = DAY;
const MAX_ROUNDS = 20;
const ID_PREFIX_LENGTH = 200;
/** A trace may be a long session, in which a success soon follows its failures. */
const MOST_FOLLOWING_ROWS = 5000;
/** How long a reply waits for attempts to be put in order. That reads ClickHouse, without which rows are still taken. */
const PATIENCE_MS = 5000;
const ATTEMPT_COLUMNS = ["duration_ms", "model", "status"] as const;

type StoredAttempt = RowWith<(typeof ATTEMPT_COLUMNS)[number]>;

const succeeded = ({ status }: StoredAttempt): boolean => status === "ok";
const isSameAttempt = (a: StoredAttempt, b: StoredAttempt): boolean =>
  a.timestamp === b.timestamp && a.duration_ms === b.duration_ms && a.model === b.model && a.status === b.status;
const endOf = ({ timestamp, duration_ms }: StoredAttempt): number => timestamp + (duration_ms ?? 0);
const byEnd = (a: StoredAttempt, b: StoredAttempt): number =>
  endOf(a) - endOf(b) || Number(succeeded(a)) - Number(succeeded(b));
const earliestOf = (rows: StoredRow[]): number =>
  rows.reduce((oldest, { timestamp }) => Math.min(oldest, timestamp), Infinity);

/** A failure's id is LiteLLM's call id, but a success has the provider's response id, and the call id beside it. */
const callIdOf = ({ id, metadata }: StoredRow): string => String(metadata?.litellm_call_id ?? id);

function withId(row: StoredRow, id: string): StoredRow {
  return id === row.id ? { ...row } : { ...row, id, metadata: { ...row.metadata, litellm_id: row.id } };
}

/** The provider's id for a response that joins its request is kept. */
const joined = (row: StoredRow, id: string): StoredRow =>
  id === row.id ? { ...row } : { ...withId(row, id), provider_request_id: row.provider_request_id ?? row.id };

interface Identified {
  row: StoredRow;
  /** The identity is this attempt's alone, so if it is taken, the payload was sent before. */
  isFinal?: true;
}

/** The row under the identity that it already has, if it was sent before, or else under its request's next free one. */
function identify(row: StoredRow, attemptsOf: (id: string) => StoredAttempt[]): Identified {
  if (isSpendId(row.id)) return { row, isFinal: true };
  const callId = callIdOf(row);
  const resent = [...attemptsOf(row.id), ...attemptsOf(callId)].find((attempt) => isSameAttempt(attempt, row));
  if (resent) return { row: { ...withId(row, resent.id), retry_count: resent.retry_count }, isFinal: true };

  const followsFailure = attemptsOf(callId).length > 0 && !attemptsOf(callId).some(succeeded);
  const id = followsFailure ? callId : row.id;
  const earlier = attemptsOf(id);
  // A request succeeds once. Some servers give every response the same id, and those calls are no retries.
  if ((succeeded(row) && earlier.some(succeeded)) || earlier.length >= MAX_ATTEMPTS) {
    const own = `${cut(id, ID_PREFIX_LENGTH)}-${row.timestamp}-${row.duration_ms ?? 0}`;
    return { row: withId(row, own), isFinal: true };
  }
  const identified = joined(row, id);
  while (earlier.some(({ retry_count }) => retry_count === identified.retry_count)) identified.retry_count++;
  earlier.push(identified);
  return { row: identified };
}

async function identifyAll(rows: StoredRow[]): Promise<Identified[]> {
  const attempts = new Map(rows.flatMap((row) => [row.id, callIdOf(row)]).map((id) => [id, [] as StoredAttempt[]]));
  const since = earliestOf(rows) - LONGEST_REQUEST_MS;
  for (const attempt of await store.find(UNCONFINED, { ids: [...attempts.keys()], since, columns: ATTEMPT_COLUMNS }))
    attempts.get(attempt.id)?.push(attempt);
  const inOrder = rows.toSorted(byEnd);
  const identified = new Map(inOrder.map((row) => [row, identify(row, (id) => attempts.get(id) ?? [])]));
  return rows.map((row) => identified.get(row)!);
}

/** The rows of a request whose identities would differ had they come in order, as they are and as they should be. */
function misplaced(attempts: StoredRow[], successes: StoredRow[]): [StoredRow, StoredRow][] {
  const [first] = attempts.toSorted(byEnd) as [StoredRow];
  const success = attempts.some(succeeded) ? undefined : successes.find((row) => byEnd(first, row) < 0);
  const all = [...attempts, ...(success ? [success] : [])].sort((a, b) => byEnd(a, b) || a.retry_count - b.retry_count);
  // A sender's rows must not renumber another tenant's.
  if (all.some(({ tenant }) => tenant !== first.tenant)) return [];
  const numbers = all.map(({ retry_count }) => retry_count).sort((a, b) => a - b);
  let retry_count = -1;
  return all.flatMap((row, at): [StoredRow, StoredRow][] => {
    retry_count = Math.max(retry_count + 1, numbers[at]!);
    const isInPlace = row.id === first.id && row.retry_count === retry_count;
    return isInPlace ? [] : [[row, { ...joined(row, first.id), retry_count }]];
  });
}

async function renumber(failures: StoredRow[], priceVersion: number): Promise<void> {
  const from = earliestOf(failures);
  const ids = [...new Set(failures.map(({ id }) => id))];
  const attempts = await store.find(UNCONFINED, { ids, since: from - LONGEST_REQUEST_MS });
  // No index leads from a call id to its success, but they share a trace.
  const traceIds = [...new Set(failures.flatMap(({ trace_id }) => trace_id ?? []))];
  const inOrderFrom = { timestamp: from, id: "", retry_count: 0 };
  const following =
    traceIds.length > 0 ? await store.find(UNCONFINED, { traceIds, inOrderFrom, limit: MOST_FOLLOWING_ROWS }) : [];
  const successes = groupBy(
    following.filter((row) => succeeded(row) && !isSpendId(row.id) && !ids.includes(row.id)),
    (row) => [callIdOf(row)],
  );
  const moves = [...groupBy(attempts, ({ id }) => [id])].flatMap(([key, own]) =>
    misplaced(own, successes.get(key) ?? []),
  );
  const removed = moves.map(([old]) => old);
  await store.append({ rows: moves.map(([, next]) => next), priceVersion, replacing: { seen: removed, removed } });
}

/**
 * A failure that arrives after its request's later attempts would count as its outcome, or as a call of its own.
 * The rows are stored by now, and LiteLLM throws away a batch that is refused, so no error here is the sender's.
 */
async function putInOrder(failures: StoredRow[], priceVersion: number, round = 1): Promise<void> {
  try {
    await renumber(failures, priceVersion);
  } catch (error) {
    if (isOvertaken(error) && round < MAX_ROUNDS) return putInOrder(failures, priceVersion, round + 1);
    log.warn({ err: error }, "LiteLLM's attempts were left in their order of arrival");
  }
}

/** Each poll of a batch has its own time, and may have another caller. It reports the same spend all the same. */
export const outcomeOfPoll = (row: StoredRow, outcome: WriteOutcome): WriteOutcome =>
  isSpendId(row.id) && outcome !== "inserted" && !isExpired(outcome) ? "duplicate" : outcome;

/** LiteLLM does not number a request's attempts, so they are numbered here, in the order in which they ended. */
export async function commitAttempts({ rows, priceVersion }: RowBatch): Promise<WriteOutcome[]> {
  const outcomes = new Map<StoredRow, WriteOutcome>();
  const failures: StoredRow[] = [];
  let waiting = rows;
  for (let round = 0; round < MAX_ROUNDS && waiting.length > 0; round++) {
    const identified = await identifyAll(waiting);
    const results = await store.append({ rows: identified.map(({ row }) => row), priceVersion });
    waiting.forEach((row, at) => outcomes.set(row, results[at]!));
    for (const { row } of identified) if (!succeeded(row) && !isSpendId(row.id)) failures.push(row);
    // Another post may have taken a number since it was looked up.
    waiting = waiting.filter(
      (_, at) => results[at] !== "inserted" && !isExpired(results[at]!) && !identified[at]!.isFinal,
    );
  }
  if (failures.length > 0)
    await Promise.race([putInOrder(failures, priceVersion), sleep(PATIENCE_MS, undefined, { ref: false })]);
  return rows.map((row) => outcomeOfPoll(row, outcomes.get(row)!));
}
