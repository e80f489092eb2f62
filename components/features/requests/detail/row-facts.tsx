import type { ReactNode } from "react";
import { CARD } from "@/components/ui/styles";
import { DimensionValue } from "@/components/view/dimension-value";
import { LinkedValue } from "@/components/view/linked-value";
import { fieldLabel } from "@/lib/query/filter-labels";
import type { NumericField } from "@/lib/query/filters";
import { formatExact, formatValue } from "@/lib/query/format-value";
import { CALL_DIMENSIONS, type ColumnDimension } from "@/lib/trace/dimensions";
import type { ApiRow } from "@/lib/trace/present";
import { type Fact, FactList } from "./fact-list";
import { IdValue } from "./id-value";

const USUAL: ColumnDimension[] = ["tenant", "provider", "model", "prompt_name", "prompt_version"];
const SERVED = ["user_id", "session_id"] as const;
/** The versions follow what they are versions of, and the tier is part of the call's shape. */
const OTHERS = [...new Set(["model_version", "tool_schema_version", ...CALL_DIMENSIONS] as const)].filter(
  (field) => ![...USUAL, ...SERVED, "service_tier"].includes(field),
);

/** Leaves out the facts that most rows lack, where they are unknown. */
const ifKnown = (...facts: Fact[]): Fact[] => facts.filter(([, value]) => value !== null);

function traceLink(url: string | null): ReactNode {
  if (url === null || !/^https?:\/\//i.test(url)) return url;
  return (
    <a href={url} target="_blank" rel="noreferrer" className="block truncate text-accent-ink hover:underline">
      {url}
    </a>
  );
}

function groupsOf(row: ApiRow): Record<string, Fact[]> {
  const dimension = (field: ColumnDimension): Fact => [
    fieldLabel(field),
    row[field] === null ? null : <DimensionValue dimension={field} value={row[field]} className="leading-5" />,
  ];
  const id = (field: "id" | "provider_request_id" | "trace_id" | "parent_id", linked = false): Fact => [
    fieldLabel(field),
    row[field] && <IdValue id={row[field]} name={fieldLabel(field).toLowerCase()} linked={linked} />,
  ];
  const served = SERVED.map((field): Fact => [
    fieldLabel(field),
    row[field] && <LinkedValue dimension={field} value={row[field]} tenant={row.tenant} />,
  ]);
  const count = (field: NumericField): Fact => [
    fieldLabel(field),
    row[field] === null ? null : formatExact("count", row[field]),
  ];
  const time = (field: NumericField, note = ""): Fact => [
    fieldLabel(field),
    row[field] === null ? null : (
      <span title={formatExact("ms", row[field])}>{formatValue("ms", row[field]) + note}</span>
    ),
  ];
  const dimensions = (...fields: ColumnDimension[]): Fact[] => fields.map(dimension);

  return {
    Identity: [
      id("id"),
      id("provider_request_id"),
      ...ifKnown(id("trace_id", true), id("parent_id", true), dimension("name"), ...served),
      ...dimensions(...USUAL),
      ...ifKnown(
        ...dimensions(...OTHERS),
        ["Inference geo", row.inference_geo],
        ["Trace link", traceLink(row.trace_url)],
      ),
    ],
    Shape: [
      count("input_tokens"),
      count("cached_input_tokens"),
      ...ifKnown(count("cache_write_tokens"), count("cache_write_1h_tokens")),
      count("output_tokens"),
      ...ifKnown(count("reasoning_tokens"), count("delivered_tokens"), count("max_output_tokens")),
      ...ifKnown(...dimensions("streaming", "service_tier")),
    ],
    Timing: [
      time("queue_ms"),
      time("ttft_ms"),
      time("itl_ms", row.itl_source === "derived" ? " (derived)" : ""),
      ...ifKnown(time("max_gap_ms")),
      time("duration_ms"),
      ...ifKnown(time("timeout_ms")),
    ],
    Outcome: [
      ...dimensions("status", "http_status", "finish_reason"),
      ...ifKnown(dimension("error_type"), [fieldLabel("safety"), row.safety]),
    ],
    Metadata: Object.entries(row.metadata ?? {}).map(([key, value]): Fact => [key, String(value)]),
  };
}

export function RowFacts({ row }: { row: ApiRow }): ReactNode {
  // Most fields do not apply to a tool or a step, which is not the same as unknown.
  const groups = Object.entries(groupsOf(row)).map(
    ([title, facts]) => [title, row.kind === "llm" ? facts : ifKnown(...facts)] as const,
  );
  return (
    <div className={`${CARD} divide-y`}>
      {groups.map(([title, facts]) => facts.length > 0 && <FactList key={title} title={title} facts={facts} />)}
    </div>
  );
}
