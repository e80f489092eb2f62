import type * as rowStore from "@/lib/rows";
import type { Settings } from "./settings";

/**
 * Lets `work` use the row store, and `lib/db/session`, from the launcher's process. The database at `url` must be migrated.
 * Its connections are closed afterwards, since the embedded database is one session and the web server needs it.
 */
export async function withRowStore<Result>(
  url: string,
  { databaseUrl }: Pick<Settings, "databaseUrl">,
  work: (store: typeof rowStore) => Promise<Result>,
): Promise<Result> {
  Object.assign(process.env, { DATABASE_URL: url, TOKENSCOPE_EMBEDDED: databaseUrl ? "0" : "1" });
  // Loaded late, as most commands do without the Prisma client.
  const [store, { disconnect }] = await Promise.all([import("@/lib/rows"), import("@/lib/db/client")]);
  try {
    return await work(store);
  } finally {
    await Promise.all([store.closeClickHouse(), disconnect()]);
  }
}
