import type { Feature } from "@/lib/base/feature";
import {
  createObjective,
  editObjective,
  findBudgetHistory,
  findObjective,
  listObjectives,
  listTenantAttainments,
  previewObjective,
  removeObjective,
} from "./endpoints";

export const objectives = {
  endpoints: [
    listObjectives,
    createObjective,
    previewObjective,
    findObjective,
    editObjective,
    removeObjective,
    findBudgetHistory,
    listTenantAttainments,
  ],
} satisfies Feature;
