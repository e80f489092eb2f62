import { endpoint, Reply } from "@/lib/base/endpoint";
import { toIso } from "@/lib/base/time-range";
import { isDiskFull } from "@/lib/db/database-error";
import { isLocalMode } from "@/lib/features/access";
import { recordAudit } from "@/lib/features/audit";
import { clickHouseStatus, confinementOf, isConfined, maintenance, rows } from "@/lib/rows";
import { instanceStatusSchema, type RollupStatus, rollupStatusSchema } from "./schemas";

export const instanceStatus = endpoint({
  route: "GET /api/v1/status",
  access: "read",
  summary: "Say what is stored.",
  reply: instanceStatusSchema,
  async handle({ caller }) {
    const confinement = confinementOf(caller);
    const [{ first, last }, demo] = await Promise.all([
      rows.extent(confinement),
      rows.extent(confinement, [{ field: "simulated", in: [true] }]),
    ]);
    return {
      first_row_at: first === null ? null : toIso(first),
      last_row_at: last === null ? null : toIso(last),
      has_demo: demo.first !== null,
      local_mode: !isConfined(confinement) && (await isLocalMode()),
      ...(!isConfined(confinement) && isDiskFull() && { disk_full: true as const }),
    };
  },
});

async function readRollupStatus(): Promise<RollupStatus> {
  const { pendingRows, rebuildingBefore } = await maintenance.status();
  return {
    pending_rows: pendingRows,
    rebuilding_before: rebuildingBefore === null ? null : toIso(rebuildingBefore),
    clickhouse: await clickHouseStatus(),
  };
}

export const rollupStatus = endpoint({
  route: "GET /api/v1/rollups",
  access: "read-all",
  summary: "Say how far behind the rollups are.",
  reply: rollupStatusSchema,
  handle: readRollupStatus,
});

export const rebuildRollups = endpoint({
  route: "POST /api/v1/rollups/rebuild",
  access: "admin",
  summary: "Rebuild the rollups in the background.",
  reply: rollupStatusSchema,
  async handle() {
    await maintenance.rebuild();
    await recordAudit({ action: "rollups.rebuild_started", subject: "Stored totals" });
    return new Reply(await readRollupStatus(), { status: 202 });
  },
});
