import { z } from "zod";
import { endpoint } from "@/lib/base/endpoint";
import { AppError } from "@/lib/base/errors";
import { deletedSchema } from "@/lib/base/reply-schemas";
import { destinationNameSchema } from "@/lib/features/alerts";
import {
  budgetParamsSchema,
  newObjectiveSchema,
  objectiveEditSchema,
  previewRequestSchema,
  tenantsParamsSchema,
} from "./request-schemas";
import {
  budgetHistorySchema,
  objectivePreviewSchema,
  objectiveSchema,
  tenantAttainmentsSchema,
  trackedObjectiveSchema,
} from "./schemas";

const handle = (): Promise<never> => Promise.reject(new AppError(501, "not_built", "Objectives are not stored yet."));

export const listObjectives = endpoint({
  route: "GET /api/v1/objectives",
  access: "read-all",
  summary: "List objectives with their status, and the destinations that they can name.",
  reply: z.object({ objectives: z.array(trackedObjectiveSchema), destinations: z.array(destinationNameSchema) }),
  handle,
});

export const createObjective = endpoint({
  route: "POST /api/v1/objectives",
  access: "edit",
  summary: "Add an objective, with its burn-rate alert.",
  body: newObjectiveSchema,
  reply: objectiveSchema,
  handle,
});

export const previewObjective = endpoint({
  route: "POST /api/v1/objectives/preview",
  access: "read-all",
  summary: "Show how an objective would stand, without saving it.",
  onlyReads: true,
  body: previewRequestSchema,
  reply: objectivePreviewSchema,
  handle,
});

export const findObjective = endpoint({
  route: "GET /api/v1/objectives/{id}",
  access: "read-all",
  summary: "Read an objective and its status.",
  reply: trackedObjectiveSchema,
  handle,
});

export const editObjective = endpoint({
  route: "PATCH /api/v1/objectives/{id}",
  access: "edit",
  summary: "Change an objective, or pause its alert.",
  body: objectiveEditSchema,
  reply: objectiveSchema,
  handle,
});

export const removeObjective = endpoint({
  route: "DELETE /api/v1/objectives/{id}",
  access: "edit",
  summary: "Delete an objective, and end its alert.",
  reply: deletedSchema,
  handle,
});

export const findBudgetHistory = endpoint({
  route: "GET /api/v1/objectives/{id}/budget",
  access: "read-all",
  summary: "Show how an objective's budget was spent over its window.",
  query: budgetParamsSchema,
  reply: budgetHistorySchema,
  handle,
});

export const listTenantAttainments = endpoint({
  route: "GET /api/v1/objectives/{id}/tenants",
  access: "read-all",
  summary: "List each tenant's attainment of an objective.",
  query: tenantsParamsSchema,
  reply: tenantAttainmentsSchema,
  handle,
});
