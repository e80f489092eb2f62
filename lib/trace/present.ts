import type { FieldName } from "./fields";
import { type ApiValue, NANOS_PER_USD, type StoredRow } from "./row";

/** A row as the API returns it. Posting it again stores the same row. */
export type ApiRow = { [Name in Exclude<FieldName, "usage" | "running_usage">]: ApiValue<Name> };

export const dollars = (nanos: number | null): number | null => (nanos === null ? null : nanos / NANOS_PER_USD);

export function presentRow(row: StoredRow): ApiRow {
  const {
    cost_nanos,
    uncached_cost_nanos,
    cache_read_cost_nanos,
    cache_write_cost_nanos,
    output_cost_nanos,
    item_cost_nanos,
    cache_savings_nanos,
    simulated,
    waived,
    import_id,
    import_line,
    own_labels,
    skip_to,
    superseded,
    waited_ms,
    was_throttled,
    ...fields
  } = row;
  // Spreading the fields before new keys gives each row hidden classes of its own: 8 kB that only a full collection frees.
  return Object.assign(fields, {
    timestamp: new Date(row.timestamp).toISOString(),
    received_at: new Date(row.received_at).toISOString(),
    uncached_input_tokens:
      row.input_tokens === null
        ? null
        : row.input_tokens - (row.cached_input_tokens ?? 0) - (row.cache_write_tokens ?? 0),
    cost_usd: dollars(cost_nanos),
    uncached_cost_usd: dollars(uncached_cost_nanos),
    cache_read_cost_usd: dollars(cache_read_cost_nanos),
    cache_write_cost_usd: dollars(cache_write_cost_nanos),
    output_cost_usd: dollars(output_cost_nanos),
    item_cost_usd: output_cost_nanos === null ? null : dollars(item_cost_nanos ?? 0),
    cache_savings_usd: dollars(cache_savings_nanos),
  });
}
