import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { endpoint } from "@/lib/base/endpoint";
import { AppError } from "@/lib/base/errors";
import { clickHouseStatusSchema } from "@/lib/base/reply-schemas";
import { pingDatabase } from "@/lib/db/ping";
import { clickHouseStatus } from "@/lib/rows";
import { isStopping } from "./shutdown";

const clickhouse = clickHouseStatusSchema
  .optional()
  .describe("Only while the rows are in ClickHouse. Ingest goes on without it, so it never fails this check.");

/** It reads tables, which may be locked, and a probe must not wait for that. */
const LONGEST_STATUS_MS = 800;

const backlog = (): ReturnType<typeof clickHouseStatus> =>
  Promise.race([clickHouseStatus(), sleep(LONGEST_STATUS_MS, undefined, { ref: false })]);

export const health = endpoint({
  route: "GET /api/health",
  access: "anyone",
  summary: "Check that the database answers.",
  reply: z.object({ status: z.literal("ok"), clickhouse }),
  async handle() {
    await pingDatabase();
    return { status: "ok" as const, clickhouse: await backlog() };
  },
});

export const readiness = endpoint({
  route: "GET /api/ready",
  access: "anyone",
  summary: "Check that this replica should get traffic: it is not stopping, and the database answers.",
  reply: z.object({ status: z.literal("ready"), clickhouse }),
  async handle() {
    if (isStopping()) throw new AppError(503, "stopping", "This replica is stopping. Send requests to another.", 1);
    await pingDatabase();
    return { status: "ready" as const, clickhouse: await backlog() };
  },
});
