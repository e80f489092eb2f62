import { database } from "@/lib/db/session";
import { instant, sql } from "@/lib/db/sql";
import { testReads } from "../conformance/reads";
import { TRACE_COLUMN_NAMES } from "../postgres/trace-columns";
import { currentView } from "./read/view";
import { clickHouseStore } from "./store";
import { useTestClickHouse } from "./testing/database";

useTestClickHouse();

const BLANK = Object.fromEntries(TRACE_COLUMN_NAMES.map((name) => [name, null]));

testReads(clickHouseStore, {
  put: (rows) => clickHouseStore.append({ rows: rows.map((row) => ({ ...BLANK, ...row })), priceVersion: 0 }),
  settle: currentView,
  expireBefore: (horizon) => database.execute(sql`UPDATE retention SET horizon = ${instant(horizon)}`),
});
