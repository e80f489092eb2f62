import { endpoint } from "@/lib/base/endpoint";
import { type GroupTotals, withDefaultKind } from "@/lib/query/aggregation";
import { toConditions } from "@/lib/query/filters";
import { BOUNDED_FIGURES, type BoundedFigure } from "@/lib/query/objective";
import { confinementOf, rows } from "@/lib/rows";
import { ObjectiveWindow } from "./objective-window";
import { previewRequestSchema } from "./request-schemas";
import { type Attainment, type ObjectivePreview, objectivePreviewSchema } from "./schemas";

const USUAL_TARGETS = [0.9999, 0.9995, 0.999, 0.995, 0.99, 0.98, 0.95, 0.9];

/** A hundred good calls are no evidence of 99.9%, so the target's budget must come to a whole call. */
function suggestedTarget({ good, bad }: Attainment): number | null {
  const worst = Math.max(bad, 1);
  return USUAL_TARGETS.find((target) => (good + bad - worst) / (good + bad) >= target) ?? null;
}

function spreadOf(totals: GroupTotals | undefined, figure: BoundedFigure): ObjectivePreview["figures"][BoundedFigure] {
  const at = (percent: number): number | null => totals?.percentile(figure, percent) ?? null;
  return { calls: totals?.total(`${figure}_count`) ?? 0, p50: at(50), p90: at(90), p95: at(95), p99: at(99) };
}

export const previewObjective = endpoint({
  route: "POST /api/v1/objectives/preview",
  access: "read-all",
  summary: "Show how an objective would stand, without saving it.",
  onlyReads: true,
  body: previewRequestSchema,
  reply: objectivePreviewSchema,
  handle: ({ caller, body }) =>
    rows.snapshot(confinementOf(caller), async (snapshot) => {
      const window = new ObjectiveWindow(snapshot, body, Date.now());
      const { history, calls } = await window.history(body.timezone);
      const standing = await window.standing(calls);
      const [totals] = await snapshot.aggregate({
        range: window.range,
        conditions: withDefaultKind(toConditions(body.filters)),
        groupBy: [],
        measures: ["requests", ...BOUNDED_FIGURES.map((figure) => `${figure}_count` as const)],
        distributions: [...BOUNDED_FIGURES],
      });
      const figures = {
        call_ttft_ms: spreadOf(totals, "call_ttft_ms"),
        itl_ms: spreadOf(totals, "itl_ms"),
        call_duration_ms: spreadOf(totals, "call_duration_ms"),
      };
      return { ...standing, ...history, figures, suggested_target: suggestedTarget(standing.status) };
    }),
});
