import { z } from "zod";
import { endpoint, Reply } from "@/lib/base/endpoint";
import { AppError } from "@/lib/base/errors";
import { toIso } from "@/lib/base/time-range";
import { recordAudit } from "@/lib/features/audit";
import { monthsThatBill, unbilledOf } from "@/lib/features/statements";
import { checkTenant, similarTenants } from "@/lib/features/tenants";
import { confinementOf } from "@/lib/rows";
import { countLoss } from "../count-loss";
import type { Loss } from "../schemas";
import { billingOfUser, conditionsOf, everyDay, hasNamesake, tenantsOfUser, userMentioned } from "./erased-user";
import { auditSubject } from "./erasing";
import { type Erasure, erasurePreviewSchema, erasureSchema, erasureTargetSchema, newErasureSchema } from "./schemas";
import { type Erased, erasedBy, insertErasure, selectErasures, type StoredErasure } from "./table";
import { selectMentions } from "./mentions";

const lossOf = (erased: Erased): Promise<Loss> => countLoss({ range: everyDay(), conditions: conditionsOf(erased) });

function present({ started_at, finished_at, ...erasure }: StoredErasure): Erasure {
  const matchedNothing = erasure.rows_erased === 0 && (erasure.rows_total ?? (finished_at === null ? null : 0)) === 0;
  return {
    ...erasure,
    started_at: toIso(started_at),
    finished_at: finished_at === null ? null : toIso(finished_at),
    warnings: matchedNothing ? ["No row matched, so none was erased. Names match exactly, letter case too."] : [],
  };
}

async function requireErasure(id: string): Promise<Erasure> {
  const found = (await selectErasures()).find((erasure) => erasure.id === id);
  if (found) return present(found);
  throw new AppError(404, "not_found", "No recent erasure has this id. GET /api/v1/erasures lists them.");
}

export const listErasures = endpoint({
  route: "GET /api/v1/erasures",
  access: "admin",
  summary: "List the erasures under way, and the last that finished.",
  reply: z.object({ erasures: z.array(erasureSchema) }),
  handle: async () => ({ erasures: (await selectErasures()).map(present) }),
});

export const findErasure = endpoint({
  route: "GET /api/v1/erasures/{id}",
  access: "admin",
  summary: "Follow an erasure.",
  reply: erasureSchema,
  handle: ({ path }) => requireErasure(path.id),
});

export const previewErasure = endpoint({
  route: "POST /api/v1/erasures/preview",
  access: "admin",
  onlyReads: true,
  summary: "Count a tenant's or a user's rows, what is unbilled of them, and what else names it.",
  body: erasureTargetSchema,
  reply: erasurePreviewSchema,
  async handle({ caller, body }) {
    const [confinement, erased] = [confinementOf(caller), erasedBy(body)];
    const { tenant, user_id } = erased;
    await checkTenant(confinement, tenant);
    const common = {
      ...erased,
      ...(await lossOf(erased)),
      similar_tenants: tenant === null ? [] : await similarTenants(confinement, tenant),
    };
    if (user_id !== null) {
      const user_tenants = await tenantsOfUser(user_id);
      const mentioned = userMentioned(user_id, erased, hasNamesake(erased, user_tenants));
      return { ...common, user_tenants, ...(await billingOfUser(erased)), ...(await selectMentions(mentioned)) };
    }
    return {
      ...common,
      user_tenants: [],
      unbilled_usd: await unbilledOf(tenant),
      closed_months: await monthsThatBill(tenant),
      ...(await selectMentions(tenant === null ? null : { tenant })),
    };
  },
});

/** Queues the work, or gives the same erasure if it is already under way. */
export const startErasure = endpoint({
  route: "POST /api/v1/erasures",
  access: "admin",
  summary: "Start erasing one tenant, the rows with none, or one user.",
  body: newErasureSchema,
  reply: erasureSchema,
  async handle({ caller, body }) {
    const erased = erasedBy(body);
    await checkTenant(confinementOf(caller), erased.tenant);
    const { rows } = await lossOf(erased);
    const { id, isNew } = await insertErasure(erased, rows);
    if (isNew) await recordAudit({ action: "erasure.started", subject: auditSubject(erased), details: { id, rows } });
    return new Reply(await requireErasure(id), { status: 202, headers: { location: `/api/v1/erasures/${id}` } });
  },
});
