import type { Session } from "@/lib/db/session";
import { readHorizon } from "../../postgres/retention/horizon";
import type { Lookup, RowColumn, RowWith } from "../../reads";
import { LEDGER_FIELDS, readAttempts, readLedgerFrom } from "../write/ledger";

/** Answers from the ledger a lookup that ingest makes, so that it goes on without ClickHouse. Null if the ledger cannot. */
export async function findRecent<Column extends RowColumn>(
  session: Session,
  lookup: Lookup<Column>,
): Promise<RowWith<Column>[] | null> {
  if (!("ids" in lookup) || lookup.since === undefined) return null;
  const { ids, since, columns, inOrderFrom, limit, withExpired } = lookup;
  const isPlain = inOrderFrom === undefined && limit === undefined && !withExpired;
  if (!isPlain || !columns?.every((name) => (LEDGER_FIELDS as readonly string[]).includes(name))) return null;
  if (since < (await readLedgerFrom(session))) return null;
  const horizon = await readHorizon(session);
  const names = ["id", "retry_count", "timestamp", ...columns] as const;
  return (await readAttempts(session, [...new Set(ids)]))
    .filter(({ timestamp }) => timestamp >= horizon)
    .map((call) => Object.fromEntries(names.map((name) => [name, call[name as keyof typeof call]])) as RowWith<Column>);
}
