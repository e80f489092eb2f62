import type { MetricName } from "@/lib/query/metrics";
import type { BoardQuery } from "../schemas";
import { figure, series, shippedBoard, table } from "./shipped-board";

// Every panel ranks by traffic, so that they all name and colour the same versions.
const byVersion = (...metrics: MetricName[]): BoardQuery => ({
  metrics,
  group_by: ["prompt_name", "prompt_version"],
  order_by: "-requests",
  limit: 6,
});

export const PROMPT_ROLLOUT = shippedBoard({
  id: "prompt-rollout",
  title: "Prompt rollout",
  description: "Which version has the traffic, and how it compares. Filter to one prompt to follow its rollout.",
  from: "now-7d",
  panels: [
    figure("requests"),
    figure("failure_rate"),
    figure("truncated"),
    figure("refusals"),
    figure("cache_hit_ratio"),
    figure("cost_per_request_usd"),
    series("Traffic by version", byVersion("requests"), { chart: "bar", width: 6 }),
    series("Failure rate by version", byVersion("failure_rate"), { width: 6 }),
    series("Cache-hit ratio by version", byVersion("cache_hit_ratio"), { width: 6 }),
    series("Cost per attempt by version", byVersion("cost_per_request_usd"), { width: 6 }),
    series("TTFT p95 by version", byVersion("ttft_ms_p95"), { width: 6 }),
    series("Answer length by version", byVersion("output_tokens_avg"), { width: 6 }),
    table(
      "Versions",
      byVersion(
        "requests",
        "failure_rate",
        "truncated",
        "ttft_ms_p95",
        "input_tokens_avg",
        "output_tokens_avg",
        "cache_hit_ratio",
        "cost_per_request_usd",
      ),
      { width: 12, labels: { prompt_version: "Version", failure_rate: "Failed", cache_hit_ratio: "Cache hits" } },
    ),
  ],
});
