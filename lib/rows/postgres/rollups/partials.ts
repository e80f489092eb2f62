import type { Session } from "@/lib/db/session";
import { empty, list, type Sql, sql, trusted } from "@/lib/db/sql";
import { refuseTooManyTotals, totalsLimit, type TotalsNeeds } from "@/lib/query/aggregation";
import type { DistinctField } from "@/lib/query/formula";
import type { Distribution, MeasureName } from "@/lib/query/measures";
import type { DimensionValue } from "@/lib/trace/dimensions";
import { type DistinctSet, setOfValues } from "../../distinct-set";
import { figureSql } from "../../sql/conditions";
import type { Partials } from "../../tally";
import { measureSql, sampleSql, signedMeasureSql } from "../sql/dialect";

/** How a kind of source gives its sums and bytes. */
export interface PartialSource {
  sum(measure: MeasureName): Sql;
  bytes(field: Distribution): Sql;
  holds: Partials["holds"];
}

export const sketchColumn = (field: Distribution): string => `${field}_sketch`;

const valuesSql = (value: Sql, field: Distribution): Sql =>
  sql`string_agg(float8send(${value}), '') FILTER (WHERE ${sampleSql(field)})`;

/** Raw rows' values, as `setOfValues` takes them. DISTINCT would have Postgres sort the rows, which costs more than sending them. */
export const everyValueSql = (field: DistinctField): Sql =>
  sql`string_agg(decode('00', 'hex') || textsend(${trusted(field)}), '')`;

function setsOf({ all, lengths }: Partials["bytes"][number]): DistinctSet[] {
  let end = 0;
  return lengths.map((length) => setOfValues(all, end, (end += length)));
}

export const RAW_ROWS: PartialSource = {
  sum: measureSql,
  bytes: (field) => valuesSql(sql`abs(${figureSql(field)}::float8)`, field),
  holds: "values",
};

/** Rows with a `sign`. */
export const SIGNED_ROWS: PartialSource = {
  sum: signedMeasureSql,
  bytes: (field) => valuesSql(sql`sign * abs(${figureSql(field)}::float8)`, field),
  holds: "values",
};

export const ROLLUP_ROWS: PartialSource = {
  sum: (measure) => trusted(`sum(${measure})`),
  bytes: (field) => trusted(`string_agg(${sketchColumn(field)}, '')`),
  holds: "sketches",
};

interface PartialsQuery {
  /** What follows FROM. It may name the one row of `given`. */
  source: Sql;
  given?: Sql;
  keys: Sql[];
  reading: PartialSource;
}

/** Groups a source in one statement. The bytes travel outside the JSON, which would inspect each of them twice. */
export async function selectPartials(session: Session, needs: TotalsNeeds, query: PartialsQuery): Promise<Partials> {
  const { source, given, keys, reading } = query;
  const { measures, distributions, distinct = [] } = needs;
  const binary = [...distributions.map(reading.bytes), ...distinct.map(everyValueSql)];
  const grouped = [
    ...keys.map((key, at) => sql`${key} AS ${trusted(`key${at}`)}`),
    ...measures.map((name, at) => sql`${reading.sum(name)} AS ${trusted(`sum${at}`)}`),
    ...binary.map((column, at) => sql`${column} AS ${trusted(`bytes${at}`)}`),
  ];
  const columns = [
    "count(*)::text AS size",
    ...keys.map((_, at) => `json_agg(key${at})::text AS key${at}`),
    ...measures.map((_, at) => `array_agg(coalesce(sum${at}, 0))::text AS sum${at}`),
    ...binary.flatMap((_, at) => [
      `array_agg(coalesce(length(bytes${at}), 0))::text AS lengths${at}`,
      `encode(string_agg(bytes${at}, ''), 'hex') AS bytes${at}`,
    ]),
  ];
  const [result] = await session.rows<Record<string, string | null>>(sql`
    SELECT ${trusted(columns.join())} FROM ${given ? sql`${given}, LATERAL` : empty} (
      SELECT ${list(grouped)} FROM ${source}
      ${trusted(`GROUP BY ${keys.map((_, at) => at + 1).join() || "()"} HAVING count(*) > 0`)}
      LIMIT ${totalsLimit(needs) + 1}
    ) partial`);

  const size = Number(result!.size);
  refuseTooManyTotals(size, needs);
  const listIn = <Value>(name: string): Value[] => JSON.parse(`[${result![name]?.slice(1, -1) ?? ""}]`) as Value[];
  const bytes = binary.map((_, at) => ({
    all: Buffer.from(result![`bytes${at}`] ?? "", "hex"),
    lengths: listIn<number>(`lengths${at}`),
  }));
  return {
    size,
    keys: keys.map((_, at) => listIn<DimensionValue>(`key${at}`)),
    sums: measures.map((_, at) => listIn<number>(`sum${at}`)),
    bytes: bytes.slice(0, distributions.length),
    holds: reading.holds,
    sets: bytes.slice(distributions.length).map(setsOf),
  };
}
