import { askedBy } from "@/lib/base/asker";
import { isAppError } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { isClickHouseOutage, OUTAGE_TITLES } from "@/lib/base/outage";
import { HOUR, MINUTE, toIso } from "@/lib/base/time-range";
import { BURN_SPANS } from "@/lib/query/objective";
import { changeRule, type RuleChange, type RuleState } from "../rules/change-rule";
import type { AlertCondition, BudgetCondition } from "../rules/condition";
import { LEASE_MS, renewClaim, type RuleClaim } from "../rules/table";
import type { LastCheck } from "../schemas";
import { advance, type Alert } from "./advance";
import { announce } from "./announce";
import { boundsOf, worstFirst } from "./judge";
import { NO_FIGURES, type RuleCheck } from "./readings";
import { takeCheck } from "./take-check";
import { isWarning, withWarnings } from "./warnings";

/** A rule rests this many times as long as its check took, so that none takes more than 5% of the database's time. */
const REST_PER_WORK = 20;
const LONGEST_REST_MS = 15 * MINUTE;
/** Covers the wait for a replica to take a rule that is due. */
const OVERLAP_MS = 10_000;
/** Long enough for a rebuild of the rollups to get past most windows. */
const FAILING_FOR_MS = 15 * MINUTE;

type Settled = Omit<RuleChange, "restMs">;

const shortestWindow = (condition: Exclude<AlertCondition, BudgetCondition>): number =>
  condition.type === "objective" ? BURN_SPANS["5m"] : condition.window_minutes * MINUTE;

function checkMinutes(condition: AlertCondition): number {
  if (condition.type === "budget") return condition.basis === "spend" ? 5 : 15;
  return shortestWindow(condition) > HOUR ? 5 : 1;
}

/** The next window begins no later than this one ended, or the calls between them would never be judged. */
function restAfter(condition: AlertCondition, workMs: number): number {
  const restMs = Math.max(checkMinutes(condition) * MINUTE, Math.min(REST_PER_WORK * workMs, LONGEST_REST_MS));
  if (condition.type === "budget") return restMs;
  return Math.min(restMs, Math.max(shortestWindow(condition) - workMs - OVERLAP_MS, OVERLAP_MS));
}

function afterCheck({ rule, alerts, silences }: RuleState, check: RuleCheck): Settled {
  const { readings, window } = check;
  const bounds = boundsOf(rule.condition);
  const known = worstFirst(bounds, readings);
  const unpriced = readings.reduce((sum, { figures }) => sum + (figures.unpriced_requests ?? 0), 0);
  const last_check: LastCheck = {
    at: toIso(window.to),
    groups: readings.length,
    unknown_groups: readings.length - known.length,
    worst: known[0]?.figures ?? null,
    unpriced_requests: bounds.unit === "usd" ? unpriced : null,
    error: null,
    failing_since: null,
  };
  const checked = { ...rule, last_check };
  const step = advance(
    rule.condition,
    alerts.filter((alert) => !isWarning(alert)),
    check,
  );
  const warned = withWarnings(rule.condition, step, alerts.filter(isWarning), check);
  return { rule: checked, ...announce(checked, warned, silences, window.to) };
}

/** Nothing is known, so nothing recovers. A rule that goes on failing says so itself. */
function afterFailure({ rule, alerts, silences }: RuleState, error: string, now: number): Settled {
  const failing_since = rule.last_check?.failing_since ?? toIso(now);
  const unread = { groups: 0, unknown_groups: 0, worst: null, unpriced_requests: null };
  const checked = { ...rule, last_check: { at: toIso(now), ...unread, error, failing_since } };
  const isDue = now - Date.parse(failing_since) >= FAILING_FOR_MS && !alerts.some(({ covers }) => covers === "failure");
  const failure: Alert = {
    covers: "failure",
    group: {},
    fired_at: now,
    figures: NO_FIGURES,
    window: null,
    unknown_since: null,
  };
  const kept = alerts.map((alert) =>
    alert.covers === "failure" ? alert : { ...alert, unknown_since: alert.unknown_since ?? now },
  );
  return { rule: checked, ...announce(checked, { kept, opened: isDue ? [failure] : [], closed: [] }, silences, now) };
}

function faultText(error: unknown): string {
  if (isAppError(error) && isClickHouseOutage(error.code)) return `${OUTAGE_TITLES[error.code]}.`;
  // In an outage the failure cannot be recorded either. One that can be, such as a statement timeout, may last.
  if (isAppError(error) && error.status === 503) return "The database was unavailable, too busy or too slow for it.";
  if (isAppError(error)) return error.message;
  log.error({ err: error }, "An alert rule could not be checked.");
  return "Tokenscope failed on it. The server's log has the cause.";
}

/** A scan can outlast a lease, and would then be begun again for ever. It stops if the rule is edited meanwhile. */
function whileClaimed<Result>(claim: RuleClaim, work: () => Promise<Result>): Promise<Result> {
  const claimant = new AbortController();
  const renew = async (): Promise<void> => {
    if (!(await renewClaim(claim))) claimant.abort();
  };
  // The store logs an outage itself, and the next renewal is still in time.
  const timer = setInterval(() => void renew().catch(() => {}), LEASE_MS / 4).unref();
  return askedBy({ signal: claimant.signal }, work).finally(() => clearInterval(timer));
}

/** Checks a rule as of its claim's time, which is the database's. */
export async function evaluateRule(claim: RuleClaim): Promise<void> {
  const { id, condition, lease, now } = claim;
  const started = performance.now();
  const check = await whileClaimed(claim, () => takeCheck(condition, now)).catch(faultText);
  const restMs = restAfter(condition, performance.now() - started);
  await changeRule(id, (state) => {
    // An edit, or another replica after the lease ran out, has overtaken this check.
    if (state.lease !== lease) return null;
    return { ...(typeof check === "string" ? afterFailure(state, check, now) : afterCheck(state, check)), restMs };
  });
}
