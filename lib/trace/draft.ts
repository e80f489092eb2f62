import { STORED_FIELDS } from "./fields";
import type { CostSource, Kind, StoredRow, TraceRow } from "./row";
import type { ReportedUsage } from "./usage/read-usage";
import type { SentStatus } from "./words";

/** What a sender said that is not stored as it stands, or whose absence matters. */
export interface SenderClaims {
  id: string | null;
  retry_count: number | null;
  timestamp: number | null;
  received_at: number | null;
  kind: Kind | null;
  status: SentStatus | null;
  usage: ReportedUsage | null;
  running_usage: ReportedUsage | null;
  uncached_input_tokens: number | null;
  cost_usd: number | null;
  cost_source: CostSource | null;
}

/** A row being read. */
export interface RowDraft {
  row: TraceRow;
  claims: SenderClaims;
}

/**
 * Every row is a copy of this one, so that all have one shape and the code after it stays fast. V8 copies quickly only
 * from an object that it laid out whole, as JSON.parse does, and adds keys to such a copy very slowly: hence the cost's
 * keys are here too, without which pricing a row takes forty times as long.
 */
const BLANK_ROW = JSON.parse(
  JSON.stringify({
    ...Object.fromEntries(STORED_FIELDS.map(({ column }) => [column, null])),
    ...{ id: "", retry_count: 0, kind: "llm", status: "ok", simulated: false, waived: false },
  }),
) as StoredRow;

// prettier-ignore
export function blankDraft(): RowDraft {
  return {
    row: { ...BLANK_ROW },
    claims: {
      id: null, retry_count: null, timestamp: null, received_at: null, kind: null, status: null,
      usage: null, running_usage: null, uncached_input_tokens: null, cost_usd: null, cost_source: null,
    },
  };
}
