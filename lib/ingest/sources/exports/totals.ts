// Files whose rows each total a day or an hour. Read as calls, they would give wrong counts, percentiles and long-prompt prices.
import { isRecord } from "@/lib/trace/values";
import type { ExportRecord, RefusedFormat } from "./format";
import { hasValues } from "./values";

const RECORD_CALLS = "To see these calls, record them with the SDK or the proxy, or import a gateway's log of them.";

const totals = (name: string, instead: string, isTotal: (record: ExportRecord) => boolean): RefusedFormat => ({
  name,
  envelopes: ["data"],
  // A page that is read whole has its rows in a list.
  recognises: (record) => [record, ...[record.data, record.results].flat().slice(0, 2)].filter(isRecord).some(isTotal),
  refusal: `Its rows are totals for a period, not calls. ${instead}`,
});

const isBucket = (record: ExportRecord, start: string, end: string): boolean =>
  Array.isArray(record.results) && hasValues(record, start, end);

export const TOTALS_FORMATS: RefusedFormat[] = [
  totals(
    "OpenAI's usage or cost report",
    RECORD_CALLS,
    (record) =>
      isBucket(record, "start_time", "end_time") ||
      (typeof record.object === "string" && /^organization\.(?:usage|costs)\./.test(record.object)) ||
      hasValues(record, "start_time", ["num_model_requests", "amount_value"]) ||
      // A day without use has only its times, and a month may start with many.
      hasValues(record, "start_time", "end_time", "start_time_iso", "end_time_iso") ||
      hasValues(record, "n_requests", "n_context_tokens_total"),
  ),
  totals(
    "Anthropic's usage or cost report",
    `${RECORD_CALLS} Claude Code's own session logs can be imported too.`,
    (record) =>
      isBucket(record, "starting_at", "ending_at") ||
      hasValues(record, "usage_date_utc", ["usage_input_tokens_no_cache", "cost_usd"]),
  ),
  totals(
    "OpenRouter's daily activity",
    "Export the list of generations from OpenRouter's Activity page as CSV instead.",
    (record) => hasValues(record, "date", "requests", ["model_permaslug", "byok_usage_inference"]),
  ),
  totals(
    "LiteLLM's daily spend",
    "Import /spend/logs?summarize=false, or the table LiteLLM_SpendLogs, instead.",
    (record) =>
      hasValues(record, "date", "spend", ["api_requests", "successful_requests"]) ||
      (hasValues(record, "date") && isRecord(record.metrics) && hasValues(record.metrics, "spend", "api_requests")) ||
      (hasValues(record, "startTime", "spend") && isRecord(record.users) && isRecord(record.models)),
  ),
  totals("Langfuse's daily metrics", "Export Langfuse's observations instead.", (record) =>
    hasValues(record, "date", "countTraces", ["countObservations", "totalCost"]),
  ),
  totals(
    "a cloud bill in the FOCUS format",
    `${RECORD_CALLS} Bedrock's invocation logs can be imported too.`,
    (record) => hasValues(record, "BilledCost", "ChargePeriodStart"),
  ),
  totals("AWS's Cost and Usage Report", "Import Bedrock's invocation logs instead.", (record) =>
    hasValues(record, "line_item_usage_start_date", "line_item_unblended_cost"),
  ),
];
