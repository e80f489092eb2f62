import { type Filters, toOperators } from "@/lib/query/filters";
import type { BoardContent } from "./schemas";

/** The tenant that filters keep, if they keep exactly one and say nothing of any other. */
function soleTenant({ tenant }: Filters): string | null {
  if (tenant === undefined) return null;
  const { in: [only, ...more] = [], ...others } = toOperators(tenant);
  const saysMore = more.length > 0 || Object.values(others).some((operand) => operand !== undefined);
  return only == null || saysMore ? null : String(only);
}

/** The tenant that a board can be shared with: the one that it is filtered to, if no panel names another. */
export function boardTenant({ defaults, panels }: Pick<BoardContent, "defaults" | "panels">): string | null {
  const tenant = soleTenant(defaults.filters);
  const agree = panels.every((panel) => {
    const filters = "query" in panel ? panel.query.filters : undefined;
    return filters?.tenant === undefined || soleTenant(filters) === tenant;
  });
  return agree ? tenant : null;
}
