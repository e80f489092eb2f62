import type { Session } from "@/lib/db/session";
import type { StoredRow } from "@/lib/trace/row";
import type { RowChange, RowIdentity, WriteOutcome } from "../../writes";

/** Every store commits its writes in Postgres, so what decides them is written once, around these. */
export interface RowWriter {
  insertRows(session: Session, rows: StoredRow[], priceVersion: number): Promise<WriteOutcome[]>;
  /** Gives how many rows changed. */
  changeRows(session: Session, identities: RowIdentity[], change: RowChange): Promise<number>;
}
