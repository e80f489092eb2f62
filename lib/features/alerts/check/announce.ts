import { createHash, randomUUID } from "node:crypto";
import { HOUR } from "@/lib/base/time-range";
import { judgeBurn } from "@/lib/query/burn";
import { investigationOf } from "../explain/investigation";
import { messageOf } from "../message";
import type { NewEvent, RuleChange, StoredAlert } from "../rules/change-rule";
import { groupKey } from "../rules/condition";
import type { AlertRule, EndReason, Silence } from "../schemas";
import { silencedUntil, valuesOf } from "../silences/silencing";
import type { Advance, Alert } from "./advance";
import { isWarning } from "./warnings";

type Outcome = Pick<RuleChange, "alerts" | "events">;

function eventOf(rule: AlertRule, alert: StoredAlert, at: number): Pick<NewEvent, "at" | "tenant" | "thread"> {
  // A warning must not overtake the firing that follows it.
  const subject = [rule.id, isWarning(alert) ? "group" : alert.covers, groupKey(rule.condition, alert.group)].join();
  return { at, tenant: alert.tenant, thread: createHash("sha256").update(subject).digest("base64url") };
}

/** Goes to exactly those who were told of the firing, silence or not: nobody is left believing that it still fires. */
function closing(rule: AlertRule, alert: StoredAlert, reason: EndReason | null, now: number): NewEvent {
  return {
    ...eventOf(rule, alert, now),
    type: reason ? "ended" : "recovered",
    message: messageOf(rule, alert, reason),
    silenced: alert.held && alert.told.length === 0,
    destination_ids: alert.told,
    diagnosis_request: null,
  };
}

function identified(rule: AlertRule, alert: Alert): StoredAlert {
  const { tenant } = valuesOf(rule.condition, alert.group);
  return { ...alert, id: randomUUID(), tenant: typeof tenant === "string" ? tenant : null, told: [], held: false };
}

/** An outage keeps the slower pairs burning for hours, and they must not hide the next. One that only wavers is told once. */
function withPace(alert: StoredAlert, now: number): StoredAlert {
  const [told, { burn }] = [alert.told_burn, alert.figures];
  if (!told || !burn || alert.unknown_since !== null) return alert;
  if (burn.threshold < told.threshold && now - told.seen_at < HOUR) return alert;
  return { ...alert, told_burn: { threshold: Math.min(burn.threshold, told.threshold), seen_at: now } };
}

/** Turns a step of a rule into its alerts from now on, and the events that say so. */
export function announce(rule: AlertRule, step: Advance<StoredAlert>, silences: Silence[], now: number): Outcome {
  const events = step.closed.map(({ alert, reason }) => closing(rule, alert, reason, now));

  function tell(alert: StoredAlert, isNew: boolean): StoredAlert {
    const silenced = silencedUntil(silences, rule, alert.group, now) !== null;
    // After a silence, or a change of destinations, those who missed it are told once it is known to be firing still.
    const mayTell = !silenced && alert.unknown_since === null;
    // A slow burn can fire for days, and must not hide an outage that begins meanwhile.
    const { burn } = alert.figures;
    const isFaster =
      mayTell && burn && judgeBurn(burn) === "breach" && burn.threshold > (alert.told_burn?.threshold ?? 0);
    const untold = mayTell ? rule.destination_ids.filter((id) => isFaster || !alert.told.includes(id)) : [];
    if (!isNew && !isFaster && untold.length === 0) return alert;
    events.push({
      ...eventOf(rule, alert, now),
      type: isWarning(alert) ? "warning" : "firing",
      message: messageOf(rule, alert),
      silenced,
      destination_ids: untold,
      diagnosis_request: investigationOf(rule.condition, alert).request,
    });
    const told = [...new Set([...alert.told, ...untold])];
    return {
      ...alert,
      told,
      held: silenced,
      ...(isFaster && { told_burn: { threshold: burn.threshold, seen_at: now } }),
    };
  }

  const kept = step.kept.map((alert) => tell(withPace(alert, now), false));
  return { alerts: [...kept, ...step.opened.map((alert) => tell(identified(rule, alert), true))], events };
}

export function endAll(rule: AlertRule, alerts: StoredAlert[], reason: EndReason, now: number): Outcome {
  return {
    alerts: [],
    events: alerts.filter((alert) => !isWarning(alert)).map((alert) => closing(rule, alert, reason, now)),
  };
}
