import type { TimeRange } from "@/lib/base/time-range";
import { allOf, anyOf, type Sql, sql, trusted } from "@/lib/db/sql";
import type { Selection } from "@/lib/query/aggregation";
import { type Condition, fieldType, type FilterField, isCallTime } from "@/lib/query/filters";
import type { SummedField } from "@/lib/query/measures";
import { type DimensionValue, metadataKey } from "@/lib/trace/dimensions";
import { NANOS_PER_USD } from "@/lib/trace/row";
import { USER_DIMENSIONS } from "@/lib/trace/user-and-session";
import type { ErasedUser } from "../writes";
import type { Dialect } from "./dialect";

export const IS_UNPRICED_SQL: Sql = sql`(unpriced_items IS NOT NULL OR cost_nanos IS NULL AND
  coalesce(greatest(input_tokens, cached_input_tokens, cache_write_tokens, output_tokens, reasoning_tokens), 0) > 0)`;

const COMPUTED: Partial<Record<FilterField, Sql>> = {
  cost_usd: sql`cost_nanos`,
  unpriced: IS_UNPRICED_SQL,
  // A whole call that is billed by the second or the image has no tokens to count.
  unmetered: sql`(output_tokens IS NULL AND reported_cost_usd IS NULL AND kind = 'llm'
    AND status IN ('ok', 'partial', 'timeout', 'cancelled')
    AND NOT (status = 'ok' AND input_tokens IS NULL AND (item_cost_nanos IS NOT NULL OR unpriced_items IS NOT NULL)))`,
  limited: sql`(limit_class IS NOT NULL OR coalesce(http_status, 0) = 429)`,
  // A refused call is charged nothing for the tokens that it lists, which would read as a lower price.
  itemised: sql`(output_cost_nanos IS NOT NULL AND (cost_nanos > 0 OR status NOT IN ('rate_limited', 'error')))`,
  last_attempt: sql`(kind = 'llm' AND superseded IS NULL)`,
  retried: sql`(retry_count > 0 OR superseded IS NOT NULL)`,
  throttled: sql`(status = 'rate_limited' OR was_throttled IS NOT NULL)`,
  call_ttft_ms: sql`(ttft_ms + coalesce(waited_ms, 0))`,
  call_duration_ms: sql`(duration_ms + coalesce(waited_ms, 0))`,
};

/** A number that is summed, or has percentiles. */
export const figureSql = (name: SummedField): Sql => (isCallTime(name) ? COMPUTED[name]! : trusted(name));

const COMPARISONS = { gt: sql`>`, gte: sql`>=`, lt: sql`<`, lte: sql`<=` };

function asStored<Value extends DimensionValue>(field: FilterField, value: Value): Value | number {
  if (field !== "cost_usd" || typeof value !== "number") return value;
  // Dropping the product's last digits removes binary noise, so that 0.07 meets a row that costs exactly that.
  return Number((value * NANOS_PER_USD).toPrecision(15));
}

export interface ConditionCompiler {
  /** A field's value in a row. Names other than metadata keys have been checked against the catalogue. */
  fieldSql(field: FilterField): Sql;
  testSql(conditions: Condition[]): Sql;
  rangeSql(range: TimeRange): Sql;
  selectionSql(selection: Selection): Sql;
  /** Whether a row names the user, in its field or its metadata. */
  namesUserSql(user: ErasedUser): Sql;
}

export function conditionsIn(dialect: Dialect): ConditionCompiler {
  function fieldSql(field: FilterField): Sql {
    const key = metadataKey(field);
    return key === null
      ? (dialect.kept?.[field] ?? COMPUTED[field] ?? trusted(`"${field}"`))
      : dialect.metadataText(key);
  }

  function numberSql(field: FilterField): Sql {
    const key = metadataKey(field);
    return key === null ? fieldSql(field) : dialect.metadataNumber(key);
  }

  /** True, or else false or null. */
  function isAmong(field: FilterField, values: DimensionValue[]): Sql {
    const known = values.filter((value) => value !== null).map((value) => asStored(field, value));
    const tests = known.length > 0 ? [dialect.isAnyOf(fieldSql(field), known, fieldType(field))] : [];
    if (values.includes(null)) tests.push(sql`${fieldSql(field)} IS NULL`);
    return anyOf(tests);
  }

  function conditionSql(condition: Condition): Sql[] {
    const { field } = condition;
    const tests: Sql[] = [];
    if (condition.in) tests.push(isAmong(field, condition.in));
    if (condition.not) tests.push(dialect.isNotTrue(isAmong(field, condition.not)));
    if (condition.contains !== undefined) tests.push(dialect.contains(fieldSql(field), condition.contains));
    for (const [name, operator] of Object.entries(COMPARISONS)) {
      const bound = condition[name as keyof typeof COMPARISONS];
      if (bound !== undefined)
        tests.push(sql`${numberSql(field)} ${operator} ${dialect.value(asStored(field, bound), "number")}`);
    }
    return tests;
  }

  const testSql = (conditions: Condition[]): Sql => allOf(conditions.flatMap(conditionSql));
  const rangeSql = ({ from, to }: TimeRange): Sql =>
    sql`("timestamp" >= ${dialect.instant(from)} AND "timestamp" < ${dialect.instant(to)})`;
  const selectionSql = ({ range, conditions }: Selection): Sql => allOf([rangeSql(range), testSql(conditions)]);
  const namesUserSql = ({ user, ofTenant }: ErasedUser): Sql =>
    allOf([
      ...(ofTenant === undefined ? [] : [isAmong("tenant", [ofTenant])]),
      anyOf(USER_DIMENSIONS.map((field) => isAmong(field, [user]))),
    ]);
  return { fieldSql, testSql, rangeSql, selectionSql, namesUserSql };
}
