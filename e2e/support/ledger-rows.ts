export const LEDGER_DAYS = { from: "2025-03-03T00:00:00Z", to: "2025-03-05T00:00:00Z" };
export const LEDGER_MODELS = ["ledger-large", "ledger-small"] as const;

const START = Date.parse(LEDGER_DAYS.from);
const SPAN_MS = Date.parse(LEDGER_DAYS.to) - START;
const STEP_MS = 1009;
const TENANTS = 7;

export type LedgerRow = ReturnType<typeof ledgerRow>;

/** Every value follows from the row's number, which is its `trace_id`. A shift moves its time on, within LEDGER_DAYS. */
export function ledgerRow(number: number, shiftMs = 0) {
  return {
    trace_id: `ledger-${number}`,
    timestamp: new Date(START + ((number * STEP_MS + shiftMs) % SPAN_MS)).toISOString(),
    tenant: `tenant-${number % TENANTS}`,
    service: "ledger",
    model: LEDGER_MODELS[number % 3 === 0 ? 0 : 1],
    prompt_version: `v${number % 2}`,
    region: `region-${number % 2}`,
    input_tokens: 100 + (number % 997),
    output_tokens: 1 + (number % 89),
    duration_ms: 200 + (number % 1013),
  };
}
