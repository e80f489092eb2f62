// Moves the benchmark's traffic to ClickHouse and back, beside a server that takes up to 20 posts a second.
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { startPostgresServer } from "@/lib/db/testing/postgres-server";
import { startTestClickHouse } from "@/lib/rows/clickhouse/testing/server";
import { startInstance } from "./instance";
import { ingestRate, post } from "./load";
import { elapsedMs } from "./timing";
import { trafficBodies } from "./traffic";

const ROWS = Number(process.argv[2] ?? 200_000);
const POST_EVERY_MS = 50;

const [postgres, clickHouse] = await Promise.all([startPostgresServer(), startTestClickHouse()]);
const instance = await startInstance({ DATABASE_URL: postgres.url });
const env = { ...process.env, DATABASE_URL: postgres.url, TOKENSCOPE_CLICKHOUSE_URL: clickHouse.url };

async function measure(to: string): Promise<void> {
  let [isMoving, slowestMs] = [true, 0];
  async function keepPosting(): Promise<void> {
    for (; isMoving; await sleep(POST_EVERY_MS)) {
      const body = Buffer.from(JSON.stringify({ model: "gpt-4o", timestamp: Date.now() - 1000 }));
      slowestMs = Math.max(slowestMs, await elapsedMs(() => post(instance, body)));
    }
  }
  async function move(): Promise<void> {
    const { stdout } = await promisify(execFile)(process.execPath, ["scripts/start.js", "move", "--to", to], { env });
    console.log(stdout.split("\n")[0]);
  }
  const [ms] = await Promise.all([elapsedMs(move).finally(() => (isMoving = false)), keepPosting()]);
  console.log(`  ${Math.round((ROWS / ms) * 1000)} rows/s in all. The slowest post took ${Math.round(slowestMs)} ms.`);
}

try {
  const shape = { rows: ROWS, tenants: 5000, end: Date.now() };
  console.log(`Posted ${Math.round(await ingestRate(instance, trafficBodies(shape, 0, ROWS)))} rows/s.`);
  for (const to of ["clickhouse", "postgres"]) await measure(to);
} finally {
  await instance.stop();
  await clickHouse.stop();
  postgres.stop();
}
