import type { Job } from "@/lib/base/job";
import { clickHouseMaintenance, clickHouseStore } from "./clickhouse/store";
import { currentHome, type Home } from "./home";
import { postgresMaintenance, postgresStore } from "./postgres/store";
import { spanLinkExpiry } from "./postgres/write/span-links";
import type { RowStore, StoreMaintenance } from "./row-store";

const STORES: Record<Home, RowStore> = { postgres: postgresStore, clickhouse: clickHouseStore };
const MAINTENANCE: Record<Home, StoreMaintenance> = {
  postgres: postgresMaintenance,
  clickhouse: clickHouseMaintenance,
};

const store = async (): Promise<RowStore> => STORES[await currentHome()];

/** Whichever store has the rows. */
export const rows: RowStore = {
  snapshot: async (...asked) => (await store()).snapshot(...asked),
  list: async (...asked) => (await store()).list(...asked),
  async *everyPage(...asked) {
    yield* (await store()).everyPage(...asked);
  },
  find: async (...asked) => (await store()).find(...asked),
  sample: async (...asked) => (await store()).sample(...asked),
  survey: async (...asked) => (await store()).survey(...asked),
  count: async (...asked) => (await store()).count(...asked),
  headroom: async (...asked) => (await store()).headroom(...asked),
  extent: async (...asked) => (await store()).extent(...asked),
  tenants: async (...asked) => (await store()).tenants(...asked),
  totals: async (...asked) => (await store()).totals(...asked),
  append: async (...asked) => (await store()).append(...asked),
  change: async (...asked) => (await store()).change(...asked),
  erase: async (...asked) => (await store()).erase(...asked),
  expire: async (...asked) => (await store()).expire(...asked),
  fence: async (...asked) => (await store()).fence(...asked),
};

const whileAt = (home: Home): Job[] =>
  MAINTENANCE[home].jobs().map((job) => ({ ...job, step: async () => (await currentHome()) === home && job.step() }));

export const maintenance: StoreMaintenance = {
  jobs: () => [...whileAt("postgres"), ...whileAt("clickhouse"), spanLinkExpiry()],
  rebuild: async () => MAINTENANCE[await currentHome()].rebuild(),
  status: async () => MAINTENANCE[await currentHome()].status(),
};
