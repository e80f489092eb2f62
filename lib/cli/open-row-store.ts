import { isClickHouseSet } from "@/lib/base/settings";
import { SetupError } from "@/lib/base/setup-error";
import { withClient } from "@/lib/db/migration/connect";
import type { Home } from "@/lib/rows/home";
import { withRowStore } from "./row-store";
import type { Settings } from "./settings";

/** A plain query, so that a start without ClickHouse does not load the row store. */
async function requireRowsInPostgres(url: string): Promise<void> {
  const { rows } = await withClient(url, (client) => client.query<{ home: Home }>("SELECT home FROM row_store"));
  if (rows[0]!.home === "postgres") return;
  throw new SetupError(
    "The rows are in ClickHouse, and TOKENSCOPE_CLICKHOUSE_URL is not set: set it again, and to do without it, first run tokenscope move --to postgres.",
  );
}

/** Readies ClickHouse for the web server, and gives the rows' home. Gives null if ClickHouse is not set. */
export async function openRowStore(url: string, settings: Settings): Promise<Home | null> {
  if (!isClickHouseSet()) return requireRowsInPostgres(url).then(() => null);
  const { home, isReady } = await withRowStore(url, settings, (store) => store.startOnClickHouse());
  process.env.TOKENSCOPE_CLICKHOUSE_UNREADY = isReady ? "0" : "1";
  return home;
}
