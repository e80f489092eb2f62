import { setTimeout as sleep } from "node:timers/promises";
import type { ClickHouseStatus } from "@/lib/base/reply-schemas";
import { isClickHouseSet, settings } from "@/lib/base/settings";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import { currentHome } from "../home";
import { isAnswering } from "./connection/client";

/** Kubernetes gives a probe one second, and a replica must stay ready while ClickHouse is stalled. */
const BRIEFLY_MS = 600;

/** Undefined while the rows are in Postgres. */
export async function clickHouseStatus(patienceMs = BRIEFLY_MS): Promise<ClickHouseStatus | undefined> {
  if ((await currentHome()) !== "clickhouse") return undefined;
  const [answers, [found]] = await Promise.all([
    isClickHouseSet() && Promise.race([isAnswering(), sleep(patienceMs, false, { ref: false })]),
    database.rows<Omit<ClickHouseStatus, "answers" | "backlog_limit">>(sql`
      SELECT (SELECT coalesce(sum(rows), 0)::float8 FROM outbox) AS backlog_rows,
        (SELECT round(extract(epoch FROM clock_timestamp() - queued_at), 3)::float8 FROM outbox ORDER BY seq LIMIT 1) AS backlog_age_seconds,
        (SELECT count(*)::int FROM shipped_days WHERE is_amiss) AS days_amiss`),
  ]);
  return { answers, backlog_limit: settings.clickHouseBacklog, ...found! };
}

/** ClickHouse is set, but the rows have not been moved there. */
export const isMoveDue = async (): Promise<boolean> => isClickHouseSet() && (await currentHome()) === "postgres";
