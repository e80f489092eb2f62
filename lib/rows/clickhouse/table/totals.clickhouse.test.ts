import { beforeAll, expect, test } from "vitest";
import { DAY } from "@/lib/base/time-range";
import { sql } from "@/lib/db/sql";
import { withDefaultKind } from "@/lib/query/aggregation";
import type { TimedAggregation } from "@/lib/query/by-outcome";
import { fieldType } from "@/lib/query/filters";
import { DISTRIBUTIONS, MEASURE_NAMES } from "@/lib/query/measures";
import { isColumnDimension } from "@/lib/trace/dimensions";
import type { StoredRow } from "@/lib/trace/row";
import { TRACE_COLUMN_NAMES } from "../../postgres/trace-columns";
import { selectColumns } from "../connection/client";
import { pieceSql } from "../read/add-up";
import { currentView, type View } from "../read/view";
import { clickHouseStore } from "../store";
import { useTestClickHouse } from "../testing/database";
import { fromTotalsSql, HOURLY, projections, TOTALS, type Totals, WITH_TOTALS } from "./totals";

useTestClickHouse();

const ROWS = 50;
const range = { from: Date.parse("2026-01-05T00:00:00Z"), to: Date.parse("2026-01-05T00:00:00Z") + DAY };
let view: View;

beforeAll(async () => {
  const blank = Object.fromEntries(TRACE_COLUMN_NAMES.map((name) => [name, null]));
  const call = { ...blank, retry_count: 0, kind: "llm", status: "ok", simulated: false, waived: false };
  const rows = Array.from(
    { length: ROWS },
    (_, at) => ({ ...call, id: `call-${at}`, timestamp: range.from + at, received_at: range.to }) as StoredRow,
  );
  await clickHouseStore.append({ rows, priceVersion: 0 });
  view = await currentView();
});

/** ClickHouse refuses the statement unless it reads these totals. Otherwise it would give the same figures from a scan. */
async function groupsFrom(totals: Totals, asked: Partial<TimedAggregation>): Promise<number> {
  const aggregation = {
    range,
    conditions: withDefaultKind([]),
    groupBy: [],
    measures: [],
    distributions: [],
    ...asked,
  };
  const [column] = await selectColumns(
    sql`${pieceSql(view, aggregation, { totals, ranges: [range] }, false)} ${fromTotalsSql(totals)}`,
    { ...WITH_TOTALS, force_optimize_projection_name: [...projections().keys()][TOTALS.indexOf(totals)] },
  );
  return column!.length;
}

test.each(TOTALS)(
  "the totals of $grain ms by $dimensions.length dimensions answer all that they hold",
  async (totals) => {
    const conditions = totals.dimensions.map((field) => ({ field, not: [fieldType(field) === "boolean" || "other"] }));
    const asked = { conditions, groupBy: totals.dimensions.filter(isColumnDimension) };
    expect(await groupsFrom(totals, { ...asked, measures: MEASURE_NAMES, distributions: DISTRIBUTIONS })).toBe(1);
  },
);

test("the totals answer each measure and distribution alone", async () => {
  for (const measure of MEASURE_NAMES) expect(await groupsFrom(HOURLY, { measures: [measure] }), measure).toBe(1);
  for (const field of DISTRIBUTIONS) expect(await groupsFrom(HOURLY, { distributions: [field] }), field).toBe(1);
});
