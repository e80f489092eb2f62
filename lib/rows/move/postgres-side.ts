import { setTimeout as sleep } from "node:timers/promises";
import type { TimeRange } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { anyOf, array, epochMs, instant, list, type Sql, sql, trusted } from "@/lib/db/sql";
import { BACKGROUND_BACKLOG, drainBelow } from "../postgres/rollups/backlog";
import { countPending, enqueueSql, PENDING_COLUMNS } from "../postgres/rollups/pending";
import { emptyRollups, rebuildStep, startRebuild } from "../postgres/rollups/rebuild";
import { readBuiltFrom, waitForRollupLock } from "../postgres/rollups/state";
import { columnList, rowsSql, selectRows } from "../postgres/row-transfer";
import { isAfterPlaceSql, measureSql } from "../postgres/sql/dialect";
import { TRACE_COLUMN_NAMES } from "../postgres/trace-columns";
import { vacuumEmbedded, vacuumPending } from "../postgres/vacuum";
import { changeRows } from "../postgres/write/change-rows";
import { DURATIONS, EXACT_MEASURES, SLOT_MS } from "./checked-totals";
import { IN_ORDER, type Side, stretchSql } from "./side";

/** Postgres cannot read the instant after the last. */
const rangeSql = ({ from, to }: TimeRange): Sql => sql`"timestamp" BETWEEN ${instant(from)} AND ${instant(to - 1)}`;
const isAtSql = (times: number[]): Sql => sql`"timestamp" = ANY (${array(times, "timestamptz")})`;

const TOTALS_SQL = list(
  [
    ...EXACT_MEASURES.map(measureSql),
    ...DURATIONS.map((name) => trusted(`sum(floor(least(coalesce(${name}, 0), 1e15))::int8)`)),
  ].map((sum) => sql`coalesce(${sum}, 0)::text`),
);

export const postgresSide: Side = {
  name: "Postgres",
  logged: {
    table: "traces",
    events: [
      ["INSERT", "NEW"],
      ["UPDATE", "OLD"],
      ["UPDATE", "NEW"],
      ["DELETE", "OLD"],
    ],
  },

  async count() {
    const [found] = await database.rows<{ rows: number }>(sql`SELECT count(*)::float8 AS rows FROM traces`);
    return found!.rows;
  },

  async read(stretch, limit) {
    const where = stretchSql(stretch, { rangeSql, isAfterPlaceSql, isAtSql });
    const query = sql`SELECT ${columnList(TRACE_COLUMN_NAMES)} FROM traces WHERE ${where} ${IN_ORDER} LIMIT ${limit}`;
    return (await selectRows(database, query)).map((row) => ({ row }));
  },

  async replace(session, removed, added) {
    const identities = removed.map(({ row }) => row);
    await changeRows(session, identities, () => null);
    if (added.length === 0) return;
    const columns = TRACE_COLUMN_NAMES.filter((name) => added.some((row) => row[name] !== null));
    await session.execute(sql`
      WITH inserted AS (INSERT INTO traces (${columnList(columns)}) ${rowsSql(added, columns)} RETURNING ${PENDING_COLUMNS})
      ${enqueueSql(sql`inserted`, 1)}`);
  },

  async keepUp(isLast) {
    if (!isLast && (await countPending()) < BACKGROUND_BACKLOG) return;
    await this.prepare();
    await drainBelow(1);
    await vacuumPending({ shrink: isLast });
    if (isLast) await vacuumEmbedded();
  },

  async totals(ranges) {
    const slot = sql`date_bin(${SLOT_MS}::int * interval '1 ms', "timestamp", timestamptz 'epoch')`;
    const found = await database.select<{ at: number; totals: string }>(sql`
      SELECT ${epochMs(sql`slot`)} AS at, totals FROM (
        SELECT ${slot} AS slot, array_to_string(ARRAY[${TOTALS_SQL}], ' ') AS totals FROM traces WHERE ${anyOf(ranges.map(rangeSql))} GROUP BY 1
      ) summed`);
    return new Map(found.map(({ at, totals }) => [at, totals]));
  },

  empty: (commit) =>
    commit(async (session) => {
      await waitForRollupLock(session);
      await emptyRollups(session);
      await session.execute(sql`TRUNCATE traces, pending`);
    }),

  async prepare() {
    await startRebuild({ ifOutdated: true });
    while ((await readBuiltFrom(database)) !== 0) {
      await drainBelow(BACKGROUND_BACKLOG);
      if (!(await rebuildStep())) await sleep(100);
    }
  },
};
