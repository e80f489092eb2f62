import type { ApiRow } from "@/lib/trace/present";

export const rowTitle = (row: Pick<ApiRow, "id" | "kind" | "name" | "model">): string =>
  (row.kind === "llm" ? (row.model ?? row.name) : row.name) ?? row.id;
