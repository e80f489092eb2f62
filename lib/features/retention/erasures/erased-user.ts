import { DAY, type TimeRange } from "@/lib/base/time-range";
import { database } from "@/lib/db/session";
import { selectClosed } from "@/lib/features/statements";
import { needsOf } from "@/lib/query/aggregation";
import type { Condition } from "@/lib/query/filters";
import { rows, UNCONFINED } from "@/lib/rows";
import { countLoss } from "../count-loss";
import type { Mentioned } from "./mentions";
import type { ErasurePreview } from "./schemas";
import type { Erased } from "./table";

type UserTenants = ErasurePreview["user_tenants"];

/** A row may be dated a day ahead. Whole days are read from the rollups alone. */
export const everyDay = (): TimeRange => ({ from: 0, to: (Math.ceil(Date.now() / DAY) + 1) * DAY });

export function conditionsOf({ tenant, user_id, every_tenant }: Erased): Condition[] {
  const conditions: Condition[] = every_tenant ? [] : [{ field: "tenant", in: [tenant] }];
  return user_id === null ? conditions : [...conditions, { field: "user_id", in: [user_id] }];
}

export async function tenantsOfUser(user: string): Promise<UserTenants> {
  const conditions: Condition[] = [{ field: "user_id", in: [user] }];
  const groups = await rows.snapshot(UNCONFINED, ({ aggregate }) =>
    aggregate({ range: everyDay(), conditions, groupBy: ["tenant"], ...needsOf(["requests"]) }),
  );
  return groups
    .map((totals) => ({ tenant: (totals.group![0] ?? null) as string | null, rows: totals.total("requests") }))
    .sort((a, b) => b.rows - a.rows);
}

/** Whether a user of the same id stays in another tenant. */
export const hasNamesake = ({ tenant, every_tenant }: Erased, tenants: UserTenants): boolean =>
  !every_tenant && tenants.some((other) => other.tenant !== tenant);

/** Null if the user cannot be told from a namesake, for want of a tenant. */
export function userMentioned(user: string, { tenant }: Erased, isShared: boolean): Mentioned | null {
  if (!isShared) return { user };
  return tenant === null ? null : { user, within: tenant };
}

/** Which closed months bill the user's rows, and what the other rows cost. */
export async function billingOfUser(erased: Erased): Promise<Pick<ErasurePreview, "closed_months" | "unbilled_usd">> {
  const conditions: Condition[] = [...conditionsOf(erased), { field: "simulated", in: [false] }];
  const billing = { closed_months: [] as string[], unbilled_usd: 0 };
  let from = 0;
  async function addOpenUpTo(to: number): Promise<void> {
    if (from < to) billing.unbilled_usd += (await countLoss({ range: { from, to }, conditions })).cost_usd ?? 0;
  }
  for (const period of await selectClosed(database)) {
    await addOpenUpTo(period.from);
    from = period.to;
    const loss = await countLoss({ range: { from: period.from, to: period.to }, conditions });
    if (loss.rows > 0) billing.closed_months.push(period.month);
  }
  await addOpenUpTo(everyDay().to);
  return billing;
}
