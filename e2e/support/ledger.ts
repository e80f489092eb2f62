import { setTimeout as sleep } from "node:timers/promises";
import type { RollupStatus } from "@/lib/features/status/schemas";
import type { QueryResult } from "@/lib/query/query";
import type { ApiRow } from "@/lib/trace/present";
import { LEDGER_DAYS, type LedgerRow, ledgerRow } from "./ledger-rows";
import { totalsFaults } from "./ledger-totals";

const FAULTS_NAMED = 5;
const ROLLUP_PATIENCE_MS = 120_000;

interface Batch {
  rows: LedgerRow[];
  hasIds: boolean;
  isAcknowledged: boolean;
}

export interface PostOptions {
  /** Without ids, nothing in the store stops a row from being stored twice. Such rows are never sent again. */
  ids?: boolean;
  shiftMs?: number;
  signal?: AbortSignal;
}

export interface Posted {
  /** Null if no whole answer came. */
  status: number | null;
  retryAfter: string | null;
  body: string;
}

export interface CheckOptions {
  /** Waits until nothing is pending, so that the totals come from the rollups alone. It can take 10 seconds. */
  rolledUp?: boolean;
  /** What each row must cost by now, in dollars. */
  costOf?(row: LedgerRow): number | null;
}

/** Posts rows with known values, and holds the product to what it acknowledged. It owns the rows of LEDGER_DAYS. */
export class Ledger {
  private readonly batches: Batch[] = [];
  private readonly headers: Record<string, string>;
  private nextNumber = 0;

  constructor(key?: string) {
    this.headers = key ? { authorization: `Bearer ${key}` } : {};
  }

  get acknowledged(): number {
    return this.batches.reduce((sum, { rows, isAcknowledged }) => sum + (isAcknowledged ? rows.length : 0), 0);
  }

  /** Rows that were sent and got no 200. They may be stored or not. */
  get inDoubt(): number {
    return this.nextNumber - this.acknowledged;
  }

  /** Posts new rows. A refusal or a broken connection leaves them in doubt, and does not throw. */
  post(url: string, count: number, { ids = true, shiftMs, signal }: PostOptions = {}): Promise<Posted> {
    const rows = Array.from({ length: count }, () => ledgerRow(this.nextNumber++, shiftMs));
    const batch = { rows, hasIds: ids, isAcknowledged: false };
    this.batches.push(batch);
    return this.send(url, batch, signal);
  }

  /** Sends the rows in doubt again, as a client would. */
  async resend(url: string): Promise<void> {
    for (const batch of this.batches) if (batch.hasIds && !batch.isAcknowledged) await this.send(url, batch);
  }

  /**
   * Sends an acknowledged post again: which one is a fraction from 0 to 1. Its rows must all be duplicates, or with a `change`
   * all be refused. Gives false if there is none yet, or the server could not answer.
   */
  async repeat(url: string, which: number, change?: Partial<LedgerRow>): Promise<boolean> {
    const known = this.batches.filter(({ hasIds, isAcknowledged }) => hasIds && isAcknowledged);
    const rows = known[Math.floor(which * known.length)]?.rows.map((row) => ({ id: row.trace_id, ...row, ...change }));
    if (!rows) return false;
    const { status, body } = await this.postBody(url, JSON.stringify(rows));
    if (status === null || status === 503) return false;
    const { duplicates, rejected } = JSON.parse(body) as { duplicates?: number; rejected?: unknown[] };
    if ((change ? rejected?.length : duplicates) === rows.length) return true;
    throw new Error(`${change ? "Other calls with used ids" : "A resend"} got ${status}: ${body}`);
  }

  /** Throws, naming the faults, unless rows and rollups agree with the ledger. No post may be under way. */
  async check(url: string, { rolledUp = false, costOf }: CheckOptions = {}): Promise<{ stored: number }> {
    await this.awaitRollups(url, rolledUp);
    const exported = await this.call(url, `traces?${new URLSearchParams({ ...LEDGER_DAYS, format: "ndjson" })}`);
    const stored = exported.split("\n").flatMap((line) => (line ? [JSON.parse(line) as ApiRow] : []));
    const faults = [
      this.rowFaults(stored, costOf),
      await totalsFaults(
        stored,
        async (query) => (JSON.parse(await this.call(url, "query", query)) as QueryResult).rows,
      ),
    ];
    const named = faults.flatMap((some) => some.slice(0, FAULTS_NAMED));
    if (named.length > 0) throw new Error(`The ledger found ${faults.flat().length} faults:\n${named.join("\n")}`);
    return { stored: stored.length };
  }

  private postBody(url: string, body: string, signal?: AbortSignal): Promise<Posted> {
    return fetch(`${url}/api/v1/traces`, { method: "POST", headers: this.headers, body, signal })
      .then(async (reply) => ({
        status: reply.status,
        retryAfter: reply.headers.get("retry-after"),
        body: await reply.text(),
      }))
      .catch((error: unknown) => ({ status: null, retryAfter: null, body: String(error) }));
  }

  private async send(url: string, batch: Batch, signal?: AbortSignal): Promise<Posted> {
    const body = JSON.stringify(batch.rows.map((row) => (batch.hasIds ? { id: row.trace_id, ...row } : row)));
    const posted = await this.postBody(url, body, signal);
    if (posted.status !== 200) return posted;
    const { accepted, duplicates } = JSON.parse(posted.body) as { accepted: number; duplicates: number };
    if (accepted + duplicates !== batch.rows.length) throw new Error(`Sound rows were rejected: ${posted.body}`);
    batch.isAcknowledged = true;
    return posted;
  }

  private rowFaults(stored: ApiRow[], costOf: CheckOptions["costOf"]): string[] {
    const faults: string[] = [];
    const unclaimed = new Map<string | null, ApiRow>();
    for (const row of stored) {
      if (unclaimed.has(row.trace_id)) faults.push(`doubled: ${row.trace_id}`);
      unclaimed.set(row.trace_id, row);
    }
    for (const { rows, isAcknowledged } of this.batches) {
      // A post is one statement, so even one in doubt is stored whole or not at all.
      if (!isAcknowledged && !rows.some(({ trace_id }) => unclaimed.has(trace_id))) continue;
      for (const sent of rows) {
        const found = unclaimed.get(sent.trace_id);
        unclaimed.delete(sent.trace_id);
        if (!found) faults.push(`${isAcknowledged ? "lost" : "missing from a stored post"}: ${sent.trace_id}`);
        else faults.push(...changesIn(found, costOf ? { ...sent, cost_usd: costOf(sent) } : sent));
      }
    }
    return [...faults, ...[...unclaimed.values()].map(({ id }) => `never sent: ${id}`)];
  }

  /** During a rebuild the totals would come from the rows themselves, and prove nothing. */
  private async awaitRollups(url: string, rolledUp: boolean): Promise<void> {
    for (const deadline = Date.now() + ROLLUP_PATIENCE_MS; ; await sleep(100)) {
      const status = JSON.parse(await this.call(url, "rollups")) as RollupStatus;
      if (status.rebuilding_before === null && !(rolledUp && status.pending_rows > 0)) return;
      if (Date.now() > deadline) throw new Error(`The rollups did not catch up: ${JSON.stringify(status)}`);
    }
  }

  private async call(url: string, path: string, body?: object): Promise<string> {
    const request = body && { method: "POST", body: JSON.stringify(body) };
    const reply = await fetch(`${url}/api/v1/${path}`, { headers: this.headers, ...request });
    if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${await reply.text()}`);
    return reply.text();
  }
}

function changesIn(found: ApiRow, expected: Partial<ApiRow>): string[] {
  return (Object.keys(expected) as (keyof ApiRow)[])
    .filter((field) => found[field] !== expected[field])
    .map((field) => `changed: ${found.trace_id} has ${field} ${String(found[field])}, not ${String(expected[field])}`);
}
