"use client";

import { useQueryClient } from "@tanstack/react-query";
import { use } from "react";
import { api, type Asking } from "@/components/data/api";
import { type Read, useRead } from "@/components/data/use-read";
import { CellContext } from "@/components/panels/slots";
import { useView } from "@/components/view/use-view";
import { MINUTE } from "@/lib/base/time-range";
import type { BudgetHistory, TenantAttainments, TrackedObjective } from "@/lib/features/objectives/schemas";
import type { ReplyOf } from "@/lib/server/routes";

const KEY = "objectives";

export const objectivePath = (id: string): string => `/objectives/${id}`;

/** Read afresh at each visit. The pages have no refresh control, so they keep themselves current; a dashboard has one. */
function useCurrent<Reply>(key: string[], read: (asking: Asking) => Promise<Reply>, enabled = true): Read<Reply> {
  const refetchInterval = use(CellContext) ? false : MINUTE;
  return useRead({ queryKey: [KEY, ...key], read, enabled, refetchInterval, gcTime: 0 });
}

export const useObjectives = (): Read<ReplyOf<"GET /api/v1/objectives">> =>
  useCurrent([], (asking) => api("GET /api/v1/objectives", asking));

export const useObjective = (id: string): Read<TrackedObjective> =>
  useCurrent([id], (asking) => api("GET /api/v1/objectives/{id}", { path: { id }, ...asking }));

export const useTenantAttainments = (id: string): Read<TenantAttainments> =>
  useCurrent([id, "tenants"], (asking) => api("GET /api/v1/objectives/{id}/tenants", { path: { id }, ...asking }));

export function useBudgetHistory(id: string): Read<BudgetHistory> {
  const { timezone, ready } = useView();
  return useCurrent(
    [id, "budget", timezone],
    (asking) => api("GET /api/v1/objectives/{id}/budget", { path: { id }, query: { timezone }, ...asking }),
    ready,
  );
}

/** Is done once the page shows the objectives as they now are. */
export function useReloadObjectives(): () => Promise<void> {
  const client = useQueryClient();
  return () => client.invalidateQueries({ queryKey: [KEY] });
}
