import { type ObjectiveRule, objectiveRules } from "@/lib/features/alerts";
import { toConditions } from "@/lib/query/filters";
import { DEMO_DAYS } from "./generate";
import { CHAT, EXTRACT } from "./workloads";

/** Both are kept on the whole. The bulk import's tenant alone has spent its share of the second's budget. */
const OBJECTIVES = [
  { name: "Demo: chat starts within 3 s", route: CHAT.route, good: { call_ttft_ms: 3000 } },
  { name: "Demo: invoices are read within 20 s", route: EXTRACT.route, good: { call_duration_ms: 20_000 } },
];
const TARGET = 0.95;

/** One that was renamed, or turned on real calls, has become its editor's. */
const isDemos = ({ name, condition }: ObjectiveRule): boolean =>
  OBJECTIVES.some((objective) => objective.name === name) &&
  toConditions(condition.filters).some(({ field, in: values }) => field === "simulated" && values?.every(Boolean));

/** Adds those that are missing. They are paused, since simulated rows fire no alert. */
export async function addDemoObjectives(): Promise<void> {
  const taken = (await objectiveRules.list()).map(({ name }) => name);
  for (const { name, route, good } of OBJECTIVES.filter(({ name }) => !taken.includes(name))) {
    const filters = { route, simulated: true };
    await objectiveRules.add({
      name,
      condition: { type: "objective", filters, group_by: [], good, target: TARGET, window: `${DEMO_DAYS}d` },
      destination_ids: [],
      paused: true,
    });
  }
}

export async function removeDemoObjectives(): Promise<void> {
  for (const { id } of (await objectiveRules.list()).filter(isDemos)) await objectiveRules.remove(id);
}
