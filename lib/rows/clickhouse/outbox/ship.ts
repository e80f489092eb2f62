import { setTimeout as sleep } from "node:timers/promises";
import { stopIfLeft, unasked } from "@/lib/base/asker";
import type { Job } from "@/lib/base/job";
import { processWide } from "@/lib/base/process-wide";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { vacuumQueues } from "../../postgres/vacuum";
import { outage } from "../connection/errors";
import { type Table, tableOf } from "../table/names";
import { insertEncoded } from "../table/native";
import { readDaySums } from "./audit";
import { type Batch, type BatchDay, closeBatch, readBatch, readBatchDays, releaseBatch, takeBatch } from "./batches";
import { countQueued, noteQueued } from "./queue";

/** ClickHouse prefers few, large inserts. Nobody waits for these: a read ships what it needs. */
const GATHER_MS = 2000;
const GATHER_ROWS = 30_000;
const PATIENCE_MS = 12_000;
const POLL_MS = 25;
const BATCHES_PER_VACUUM = 100;
const ROWS_PER_VACUUM = 50_000;

const shipper = processWide("shipper", () => ({ shipping: null as Promise<boolean> | null, rows: 0, batches: 0 }));

/** Those of the days of which ClickHouse now holds what it would `before` or `after` the batch. */
async function daysAt(stage: "before" | "after", table: Table, days: BatchDay[]): Promise<number[]> {
  if (days.length === 0) return [];
  const held = await readDaySums(
    table,
    days.map(({ day }) => day),
  );
  return days.filter((each) => (held.get(each.day) ?? "0 0") === each[stage]).map(({ day }) => day);
}

/**
 * Gives the days that ClickHouse passed over though it lacks them. A resend cannot go by its token alone:
 * - ClickHouse forgets the tokens of a part that has become empty. So the days that have arrived are left out.
 * - A table that is not replicated notes a token before it adds the part, and may have been killed between the two.
 */
async function send(batch: Batch): Promise<number[]> {
  const table = tableOf(batch.tableId);
  const days = batch.isResend ? await readBatchDays(batch) : [];
  const arrived = await daysAt("after", table, days);
  const rows = await readBatch(batch, arrived);
  if (rows) await insertEncoded(table, batch.token, rows);
  const sent = days.filter(({ day }) => !arrived.includes(day));
  return table.cluster === null ? daysAt("before", table, sent) : [];
}

/** Sends one batch. Gives false if nothing waits, or another shipper is at work. */
export async function shipBatch(): Promise<boolean> {
  const batch = await takeBatch();
  if (!batch) return false;
  try {
    const shipped = await closeBatch(batch, await send(batch));
    noteQueued(-shipped);
    shipper.rows += shipped;
    shipper.batches++;
    return true;
  } catch (error) {
    await releaseBatch(batch);
    throw error;
  }
}

const shipOrJoin = (): Promise<boolean> =>
  (shipper.shipping ??= unasked(shipBatch).finally(() => (shipper.shipping = null)));

async function isQueued(seq: number): Promise<boolean> {
  return (await database.rows(sql`SELECT 1 FROM outbox WHERE seq <= ${String(seq)}::int8 LIMIT 1`)).length > 0;
}

/** Returns once ClickHouse has every entry up to `seq`, which was queued a moment ago. It sends them itself if nobody else does. */
export async function shipThrough(seq: number): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  do {
    stopIfLeft();
    if (performance.now() > deadline) {
      const cause = `${(await countQueued()).toLocaleString("en-US")} rows have yet to reach it, and no figure is given without them.`;
      throw outage("clickhouse_behind", `${cause} Try again shortly.`);
    }
    if (!(await shipOrJoin())) await sleep(POLL_MS);
  } while (await isQueued(seq));
}

async function vacuumOutbox(): Promise<void> {
  Object.assign(shipper, { rows: 0, batches: 0 });
  await vacuumQueues(["outbox"], ["row_store", "shipped_days", "day_changes"]);
}

export function shipping(gatherMs: number = GATHER_MS): Job {
  let shippedAt = -Infinity;
  return {
    name: "shipping",
    restMs: 250,
    async step() {
      if (shipper.rows >= ROWS_PER_VACUUM || shipper.batches >= BATCHES_PER_VACUUM) await vacuumOutbox();
      const queued = await countQueued();
      if (queued === 0 || (queued < GATHER_ROWS && performance.now() - shippedAt < gatherMs)) return false;
      shippedAt = performance.now();
      return shipOrJoin();
    },
  };
}
