// Posting a hundred million rows would take hours. So ClickHouse repeats some that were posted, and draws afresh whatever depends
// on a row's place in the traffic or has many values: its time, ids, tenant, user, release and prompt version.
import { firstReaching } from "@/lib/base/first-reaching";
import { DAY } from "@/lib/base/time-range";
import { COLUMN_DEFINITIONS } from "@/lib/rows/clickhouse/table/columns";
import { progress, rounded } from "../report";
import type { ServerSite } from "../site";
import { BATCH_ROWS, SPAN, SWING_MS, timeAt, type TrafficShape, USERS, VERSION_DAYS } from "../traffic";
import type { ClickHouse } from "./site";

const MOST_SEED_ROWS = 131_072;

/** In one thread the rows come sorted, and in one block they become one part, which needs no merging. */
const ONE_SORTED_PART = {
  max_threads: 1,
  query_plan_join_swap_table: "false",
  min_insert_block_size_rows: String(2 ** 30),
  min_insert_block_size_bytes: "0",
  optimize_on_insert: 0,
  insert_deduplicate: 0,
} as const;

interface Day {
  start: number;
  /** The traffic's rows from `first` up to `last` lie in it. */
  first: number;
  last: number;
}

function daysOf(shape: TrafficShape): Day[] {
  const firstFrom = (time: number): number => firstReaching(time, shape.rows, (index) => timeAt(index, shape));
  return Array.from({ length: SPAN / DAY + 1 }, (_, at) => {
    const start = (Math.floor((shape.end - SPAN) / DAY) + at) * DAY;
    return { start, first: firstFrom(start), last: firstFrom(start + DAY) };
  });
}

/** As `trafficRow` has them. Rows of one run, or attempts of one request, still share what they did. */
function drawnColumns({ tenants }: TrafficShape): Record<string, string> {
  const hex = (of: string, digits: number): string => `lower(left(hex(murmurHash3_128(${of}, copy)), ${digits}))`;
  const user = `cityHash64(run, copy) % ${USERS}`;
  const jittered = (name: string, places: number): string =>
    `round(${name} * (0.95 + intHash32(i) % 101 / 1000), ${places})`;
  return {
    id: `concat(${hex("id", 16)}, substring(id, 17))`,
    timestamp: "at",
    received_at: "at + 5000",
    trace_id: hex("run", 32),
    provider_request_id: `concat('req_', ${hex("n", 24)})`,
    tenant: `concat('tenant-', toString(toUInt32(round(0.5 * exp2(${Math.log2(2 * tenants + 1)} * (${user} + 0.5) / ${USERS})))))`,
    user_id: `concat('user-', toString(${user} + 1))`,
    session_id: `concat('session-', toString(${user} + 1), '-', toString(intDiv(at, ${DAY})))`,
    release: "concat('1.', toString(toUInt8(days)), '.0')",
    prompt_version: `concat('v', toString(1 + toUInt8((days + weekday + run % 1000 / 1000) / ${VERSION_DAYS})))`,
    metadata: `mapFromArrays(mapKeys(metadata), arrayPushBack(labels, ${hex("n + 1", 12)}))`,
    ttft_ms: jittered("ttft_ms", 0),
    itl_ms: jittered("itl_ms", 2),
    duration_ms: jittered("duration_ms", 0),
    version: `1 + intHash32(intDiv(i, ${BATCH_ROWS})) % ${2 ** 31 - 1}`,
  };
}

function daySql({ start, first, last }: Day, shape: TrafficShape, seedRows: number): string {
  const drawn = drawnColumns(shape);
  const steady = `(i / ${shape.rows} * ${SPAN})`;
  const time = `toInt64(${shape.end - SPAN} + ${steady} + ${SWING_MS} * sin(2 * pi() * ${steady} / ${DAY}))`;
  const copies = Math.ceil((last - first) / seedRows);
  return `
    WITH number + ${first} AS copy, ${first} + number * ${seedRows} + n AS i,
      least(${start + DAY - 1}, greatest(${start}, ${time} + toInt64(intHash32(i) % ${Math.ceil(SPAN / shape.rows / 2)}))) AS at,
      (at - ${shape.end - SPAN}) / ${DAY} AS days
    SELECT ${Object.keys(COLUMN_DEFINITIONS).map((name) => drawn[name] ?? `"${name}"`)}
    FROM numbers(${copies}) AS copies CROSS JOIN seed LIMIT ${last - first}`;
}

/** Gives how many rows it has. `FINAL` drops the old versions of attempts whose calls went on in a later post. */
async function makeSeed(clickhouse: ClickHouse, posted: string): Promise<number> {
  await clickhouse.run(
    `
    CREATE OR REPLACE TABLE seed ENGINE = Memory AS
    SELECT *, rowNumberInAllBlocks() AS n, cityHash64(assumeNotNull(trace_id)) AS run, arrayPopBack(mapValues(metadata)) AS labels,
      (toUInt8(substring(CAST(route AS String), 8)) - 1) % ${VERSION_DAYS} AS weekday
    FROM (SELECT * FROM ${posted} FINAL ORDER BY "timestamp" LIMIT ${MOST_SEED_ROWS})`,
    { max_threads: 1, max_block_size: "8192" },
  );
  return (await clickhouse.ask<{ rows: number }>("SELECT count() AS rows FROM seed"))[0]!.rows;
}

/** Loads the days that `table` lacks. */
export async function loadDays(
  clickhouse: ClickHouse,
  posted: string,
  table: string,
  shape: TrafficShape,
): Promise<void> {
  const held = await clickhouse.ask<{ day: number }>(
    `SELECT DISTINCT toInt64(partition) AS day FROM system.parts WHERE active AND table = '${table}'`,
  );
  const missing = daysOf(shape).filter(({ start }) => !held.some(({ day }) => day * DAY === start));
  if (missing.length === 0) return;
  const seedRows = await makeSeed(clickhouse, posted);
  const names = Object.keys(COLUMN_DEFINITIONS).map((name) => `"${name}"`);
  // One at a time, since a day of three million rows takes 4 GB of memory.
  for (const day of missing) {
    await clickhouse.run(`INSERT INTO ${table} (${names}) ${daySql(day, shape, seedRows)}`, ONE_SORTED_PART);
    progress(`${rounded(day.last)} rows loaded`);
  }
  await clickhouse.run("DROP TABLE seed");
}

/** Has Postgres go by what the site's table holds, as if its ledger had long forgotten those rows. */
export async function adoptRows(site: ServerSite): Promise<void> {
  // A rebuild also checks every retried call, and would rewrite each copy's wait to suit its new times.
  await site.postgres.query(`
    CREATE FUNCTION skip_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
    CREATE TRIGGER no_sweep BEFORE INSERT ON call_sweep FOR EACH ROW EXECUTE FUNCTION skip_row()`);
  await site.instance.read({ method: "POST", path: "/api/v1/rollups/rebuild" });
  // A rebuild cannot know that the traffic has no tools.
  await site.postgres.query("UPDATE shipped_days SET has_tool_cost = false");
  site.storedRows = await site.countRows();
  if (site.storedRows < site.shape.rows) throw new Error(`Only ${site.storedRows} rows were loaded.`);
  await site.postgres.query("UPDATE row_store SET ledger_from = $1", [new Date(site.now).toISOString()]);
}
