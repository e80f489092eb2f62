import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { AppError } from "@/lib/base/errors";
import { invalidField } from "@/lib/base/parse";
import { endAll } from "../check/announce";
import { selectDestinationNames } from "../destinations/table";
import { notFound, pathId } from "../request-schemas";
import type { AlertRule, RuleFields } from "../schemas";
import { changeRule, type RuleChange, type RuleState } from "./change-rule";
import type { AlertCondition, ObjectiveCondition, RuleCondition } from "./condition";
import { insertRule, selectRule, selectRules } from "./table";

const TUNING = [
  ...["threshold", "recovery_threshold", "min_sample", "window_minutes"],
  ...["amount_usd", "warn_at"],
  ...["good", "target", "window"],
];

async function requireDestinations(ids: string[] = []): Promise<void> {
  const known = await selectDestinationNames();
  const missing = ids.find((id) => !known.some((destination) => destination.id === id));
  if (missing)
    throw invalidField(
      "destination_ids",
      `no destination has the id ${missing}.`,
      "One of these has just been deleted.",
    );
}

/** What a rule watches, as against how strictly. */
const subjectOf = (condition: AlertCondition): object =>
  Object.fromEntries(Object.entries(condition).filter(([field]) => !TUNING.includes(field)));

/** Alerts outlive a new name, destination or limit, and the next check judges them. They end with their subject. */
function edited({ rule, alerts, now }: RuleState, edit: Partial<RuleFields>): RuleChange {
  const next = { ...rule, ...edit, revision: rule.revision + 1 };
  if (next.paused || !isDeepStrictEqual(next.condition, rule.condition)) next.last_check = null;
  const isSameSubject = isDeepStrictEqual(subjectOf(next.condition), subjectOf(rule.condition));
  if (isSameSubject && !next.paused) return { rule: next, alerts, events: [], restMs: 0 };
  return { rule: next, ...endAll(rule, alerts, next.paused ? "rule_paused" : "rule_changed", now), restMs: 0 };
}

/** The rules of one kind. An objective is kept and checked as a rule, but neither's endpoints reach the other. */
class RuleKeeper<Condition extends AlertCondition> {
  constructor(
    private readonly noun: "rule" | "objective",
    private readonly most: number,
  ) {}

  private isOwn(rule: AlertRule | null): rule is AlertRule<Condition> {
    return rule !== null && (rule.condition.type === "objective") === (this.noun === "objective");
  }

  private own(rule: AlertRule | null): AlertRule<Condition> {
    if (!this.isOwn(rule)) throw notFound(this.noun);
    return rule;
  }

  async list(): Promise<AlertRule<Condition>[]> {
    return (await selectRules()).filter((rule) => this.isOwn(rule));
  }

  async find(id: string): Promise<AlertRule<Condition>> {
    return this.own(await selectRule(pathId(id, this.noun)));
  }

  async add(fields: RuleFields<Condition>): Promise<AlertRule<Condition>> {
    await requireDestinations(fields.destination_ids);
    const rule = await insertRule(randomUUID(), fields, this.most);
    if (rule) return this.own(rule);
    const counted = this.noun === "rule" ? "rules and budgets" : "objectives";
    throw new AppError(422, `too_many_${this.noun}s`, `There are ${this.most} ${counted}. Delete one first.`);
  }

  /** `conditionFor` sees the rule under its lock, and may refuse the edit. Gives the rule as it was. */
  async edit(
    id: string,
    edit: Partial<Omit<RuleFields, "condition">>,
    conditionFor: (rule: AlertRule<Condition>) => Condition,
  ): Promise<AlertRule<Condition>> {
    await requireDestinations(edit.destination_ids);
    const change = (state: RuleState): RuleChange =>
      edited(state, { ...edit, condition: conditionFor(this.own(state.rule)) });
    return this.own(await changeRule(pathId(id, this.noun), change));
  }

  /** Ends its alerts, and gives the rule as it was. */
  async remove(id: string): Promise<AlertRule<Condition>> {
    const change = ({ rule, alerts, now }: RuleState): RuleChange => ({
      rule: null,
      ...endAll(this.own(rule), alerts, "rule_deleted", now),
      restMs: 0,
    });
    return this.own(await changeRule(pathId(id, this.noun), change));
  }
}

export const plainRules = new RuleKeeper<RuleCondition>("rule", 500);
/** Fewer, since listing them counts the calls of each. */
export const objectiveRules = new RuleKeeper<ObjectiveCondition>("objective", 100);

/** What the audit log calls an edit. */
export const editVerb = (
  before: Pick<AlertRule, "paused">,
  { paused = before.paused }: { paused?: boolean },
): string => (paused === before.paused ? "changed" : paused ? "paused" : "resumed");
