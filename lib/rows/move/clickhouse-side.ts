import { isClickHouseSet } from "@/lib/base/settings";
import { sumOf } from "@/lib/base/sum-of";
import type { Session } from "@/lib/db/session";
import { allOf, columnsSql, instant, joined, type Sql, sql, trusted } from "@/lib/db/sql";
import type { StoredRow } from "@/lib/trace/row";
import { selectColumns } from "../clickhouse/connection/client";
import { acceptDays } from "../clickhouse/outbox/audit";
import { enqueueSignedSql } from "../clickhouse/outbox/queue";
import { shipping } from "../clickhouse/outbox/ship";
import { inRangesSql, liveSql, selectVersioned } from "../clickhouse/read/rows";
import { currentView, shippedView, type View } from "../clickhouse/read/view";
import { createTable, dropTable } from "../clickhouse/table/create";
import { isAfterPlaceSql, rangeSql, signedMeasureSql } from "../clickhouse/table/dialect";
import { drawVersion, type SignedRow } from "../clickhouse/table/encode";
import { startSql } from "../clickhouse/table/totals";
import { belongsInLedger, enterRowsSql } from "../clickhouse/write/enter-rows";
import { identityColumns } from "../clickhouse/write/ledger";
import { columnArray } from "../postgres/row-transfer";
import { DURATIONS, EXACT_MEASURES, SLOT_MS } from "./checked-totals";
import { IN_ORDER, type Side, stretchSql } from "./side";

const isAtSql = (times: number[]): Sql => sql`"timestamp" IN ${times}`;

const unsummedSql = ({ summedBefore }: View, where: Sql): Sql => allOf([sql`"timestamp" >= ${summedBefore}`, where]);

const TOTALS_SQL = joined(
  [
    ...EXACT_MEASURES.map(signedMeasureSql),
    ...DURATIONS.map((name) => trusted(`sum(sign * toInt128(floor(least(ifNull(${name}, 0), 1e15))))`)),
  ].map((sum) => sql`toString(ifNull(${sum}, 0))`),
  "|| ' ' ||",
);

/** Removes the entries and copies that these identities have, or with `isAtTime` only those of the very rows. */
async function forget(session: Session, rows: StoredRow[], { isAtTime }: { isAtTime: boolean }): Promise<void> {
  if (rows.length === 0) return;
  const gone = columnsSql([
    ...identityColumns(rows),
    ["id", columnArray(rows, "id")],
    ["timestamp", columnArray(rows, "timestamp")],
  ]);
  const isSame = sql`held.retry_count = gone.retry_count AND (held."timestamp" = gone."timestamp" OR NOT ${isAtTime}::bool)`;
  await session.execute(sql`
    WITH gone AS MATERIALIZED (${gone}), copies AS (DELETE FROM recent_spans held USING gone WHERE held.id = gone.id AND ${isSame})
    DELETE FROM ledger held USING gone WHERE held.key = gone.key AND ${isSame}`);
}

/** Enters the rows that the ledger would still have, had they been posted to ClickHouse. It begins after the others. */
async function enter(session: Session, added: StoredRow[], version: number): Promise<void> {
  const older = added.findLast((row) => !belongsInLedger(row));
  if (older)
    await session.execute(
      sql`UPDATE row_store SET ledger_from = greatest(ledger_from, ${instant(older.timestamp + 1)})`,
    );
  const recent = added.filter(belongsInLedger);
  if (recent.length === 0) return;
  // A call that has moved in time may still be entered at its old one.
  await forget(session, recent, { isAtTime: false });
  await session.execute(enterRowsSql(recent.map((row) => ({ row, version }))));
}

export const clickHouseSide: Side = {
  name: "ClickHouse",
  logged: { table: "outbox", events: [["INSERT", "NEW"]] },

  count: async () => sumOf((await currentView()).days, ({ rows }) => rows),

  async read(stretch, limit) {
    const view = await currentView();
    const where = unsummedSql(view, stretchSql(stretch, { rangeSql, isAfterPlaceSql, isAtSql }));
    // The times come first, so that whole rows are read only of the parts that have the page.
    const [times] = await selectColumns<[number[]]>(
      sql`SELECT "timestamp" FROM ${liveSql({ view, where })} ORDER BY "timestamp" LIMIT ${limit}`,
    );
    if (times.length === 0) return [];
    const upToLast = { view, where: allOf([where, sql`"timestamp" <= ${times.at(-1)!}`]) };
    const page = await selectVersioned(upToLast, sql`${IN_ORDER} LIMIT ${limit}`);
    // A short page says that no other follows, so one that lost rows between the two queries is read again.
    return page.length < times.length ? this.read(stretch, limit) : page;
  },

  async replace(session, removed, added) {
    const version = drawVersion();
    await session.execute(
      enqueueSignedSql([
        ...removed.map((held): SignedRow => ({ row: held.row, version: held.version!, sign: -1 })),
        ...added.map((row): SignedRow => ({ row, version, sign: 1 })),
      ]),
    );
    const gone = removed.map(({ row }) => row);
    await forget(session, gone, { isAtTime: true });
    await enter(session, added, version);
  },

  async keepUp(isLast) {
    const job = shipping(0);
    while (await job.step());
    if (!isLast) return;
    await currentView();
    // The check that follows is against the other store. A day that failed an earlier one has other sums than were shipped.
    await acceptDays();
  },

  async totals(ranges) {
    const view = await currentView();
    const [slots, totals] = await selectColumns<[number[], string[]]>(sql`
      SELECT ${startSql(SLOT_MS)} AS slot, ${TOTALS_SQL} AS sums FROM ${view.table.all}
      WHERE ${unsummedSql(view, inRangesSql(ranges))} GROUP BY slot`);
    return new Map(slots.flatMap((slot, at) => (/[1-9]/.test(totals[at]!) ? [[slot, totals[at]!]] : [])));
  },

  async empty(commit) {
    if (isClickHouseSet()) {
      const { table } = await shippedView();
      // A command that was overtaken must not drop the table that the next one is filling.
      await commit(async () => {});
      await dropTable(table);
    }
    await commit(async (session) => {
      await session.execute(sql`TRUNCATE outbox, ledger, shipped_days, recent_spans`);
      // With another name, the next table is out of reach of a batch that is still on its way.
      await session.execute(sql`
        UPDATE row_store SET table_id = DEFAULT, batch = NULL, batch_tries = 0, sending_until = DEFAULT,
          ledger_from = DEFAULT, pruned_at = DEFAULT`);
      await session.execute(sql`UPDATE retention SET summed_before = DEFAULT`);
    });
  },

  prepare: async () => createTable((await shippedView()).table),
};
