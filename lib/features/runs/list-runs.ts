import { endpoint } from "@/lib/base/endpoint";
import { AppError } from "@/lib/base/errors";
import { runListParamsSchema, runPageSchema } from "./schemas";

export const listRuns = endpoint({
  route: "GET /api/v1/runs",
  access: "read",
  summary: "List agent runs, a page at a time.",
  query: runListParamsSchema,
  reply: runPageSchema,
  handle() {
    throw new AppError(404, "not_found", "The stores cannot list runs yet.");
  },
});
