import { Random } from "@/lib/base/random";
import { MINUTE } from "@/lib/base/time-range";
import { BULK_TENANT, TENANTS } from "./workloads";

/** Who made a call, and in which sitting. */
export interface Visit {
  tenant: string;
  user_id: string;
  session_id: string;
}

const SESSION_MS = 20 * MINUTE;
const USERS_FOR_EACH_WEIGHT = 4;

/** Streams of their own, so that who made a call changes nothing else about it. */
const STREAMS = { user: 100, session: 200, job: 300 };

const placeOf = (tenant: string): number => TENANTS.findIndex(([name]) => name === tenant);

/** The user of this rank in a tenant. Those of low rank come most often. */
function userOf(tenant: string, rank: number): Omit<Visit, "session_id"> {
  return { tenant, user_id: `usr_${new Random(rank, STREAMS.user + placeOf(tenant)).hex(10)}` };
}

/** The user who runs the bulk import. */
export const BULK_USER = userOf(BULK_TENANT, 7);
/** The user whose agent gets stuck. */
export const RUNAWAY_USER = userOf("otter-and-oak", 3);

/** The visit that a tenant's calls belong to at this time. */
export function visitAt(tenant: string, time: number): Visit {
  const place = placeOf(tenant);
  const random = new Random(Math.floor(time / SESSION_MS), STREAMS.session + place);
  const users = TENANTS[place]![1] * USERS_FOR_EACH_WEIGHT;
  return { ...userOf(tenant, Math.floor(random.next() ** 2 * users)), session_id: `ses_${random.hex(12)}` };
}

/** A job that one user started at `start`, which is one session however long it takes. */
export function jobOf(user: Omit<Visit, "session_id">, start: number): Visit {
  return { ...user, session_id: `ses_${new Random(start / MINUTE, STREAMS.job).hex(12)}` };
}
