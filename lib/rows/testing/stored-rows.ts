import { onwardFrom } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { sql } from "@/lib/db/sql";
import type { StoredRow } from "@/lib/trace/row";
import { selectRows as selectInClickHouse, sourceOf } from "../clickhouse/read/rows";
import { currentView } from "../clickhouse/read/view";
import { readHome } from "../home";
import { selectRows } from "../postgres/row-transfer";

const ORDER = sql`ORDER BY "timestamp", id, retry_count`;

/** Every row that the store has, even before the horizon. */
export async function storedRows(): Promise<StoredRow[]> {
  if ((await readHome()) === "postgres") return selectRows(database, sql`SELECT * FROM traces ${ORDER}`);
  return selectInClickHouse(sourceOf(await currentView(), onwardFrom(0), []), undefined, ORDER);
}

export const countStored = async (): Promise<number> => (await storedRows()).length;
