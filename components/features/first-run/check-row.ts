import { modelToPrice, pricePath } from "@/components/view/price-path";
import { formatCount, formatExact } from "@/lib/query/format-value";
import type { ApiRow } from "@/lib/trace/present";
import type { Fix, Way } from "./ways/way";

export interface Check {
  name: "Tenant" | "Usage" | "Price";
  /** `unknown` is for what this row could not have had. */
  state: "has" | "lacks" | "unknown";
  /** The value, or what is lost without it. */
  finding: string;
  fix?: Fix;
  /** Where the price is entered. */
  pricePath?: string;
}

function checkTenant({ tenant }: ApiRow, { fixes }: Way): Check {
  return tenant === null
    ? { name: "Tenant", state: "lacks", finding: "No tenant, so it is on nobody’s statement.", fix: fixes.tenant }
    : { name: "Tenant", state: "has", finding: tenant };
}

function checkUsage(row: ApiRow, { fixes }: Way): Check {
  const name = "Usage";
  const counts = [
    row.input_tokens !== null && formatCount(row.input_tokens, "input token"),
    row.output_tokens !== null && formatCount(row.output_tokens, "output token"),
    ...Object.keys(row.billed_items ?? {}),
  ].filter((count) => count !== false);
  if (counts.length > 0) return { name, state: "has", finding: counts.join(", ") };
  if (row.kind !== "llm") return { name, state: "unknown", finding: `A ${row.kind} row has none. Send a model call.` };
  if (row.status !== "ok") return { name, state: "unknown", finding: "The call did not succeed. Send one that does." };
  return { name, state: "lacks", finding: "No usage, so its tokens are not counted.", fix: fixes.usage };
}

function checkPrice(row: ApiRow, usage: Check): Check {
  const name = "Price";
  // A refused attempt costs 0 whether or not its model has a price.
  if (usage.state === "unknown" && !row.cost_usd)
    return { name, state: "unknown", finding: "Not known without usage." };
  if (row.cost_usd !== null && row.unpriced_items === null)
    return { name, state: "has", finding: formatExact("usd", row.cost_usd) };
  if (usage.state !== "has")
    return {
      name,
      state: "lacks",
      finding: "No price, since there is nothing to count.",
      fix: { text: "Send usage first." },
    };
  const model = modelToPrice(row.model, row.model_version);
  if (model === null)
    return {
      name,
      state: "lacks",
      finding: "No price, since it names no model.",
      fix: { text: "Send the model’s name." },
    };
  const items = row.unpriced_items ?? [];
  return {
    name,
    state: "lacks",
    finding: `No price for ${items.length > 0 ? `${items.join(", ")} on ` : ""}${model}, so spend leaves that out.`,
    pricePath: pricePath({ model, provider: row.provider, items }),
  };
}

/** Whether a row has the three things that cost by tenant needs, and how its sender adds each. */
export function checkRow(row: ApiRow, way: Way): Check[] {
  const usage = checkUsage(row, way);
  return [checkTenant(row, way), usage, checkPrice(row, usage)];
}
