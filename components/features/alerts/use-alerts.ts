"use client";

import {
  type InfiniteData,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from "@tanstack/react-query";
import { api, type InputOf } from "@/components/data/api";
import type { AlertRule } from "@/lib/features/alerts/schemas";
import type { ApiRoute, ReplyOf } from "@/lib/server/routes";

const KEY = "alerts";
const LIVE = { staleTime: 0, refetchInterval: 5000 };

type Listing = `GET /api/v1/alerts${"" | "/rules" | "/silences" | "/destinations"}`;
type Live<R extends Listing> = UseQueryResult<ReplyOf<R>>;

function useLive<R extends Listing>(route: R): Live<R> {
  return useQuery({ queryKey: [KEY, route], queryFn: ({ signal }) => api(route, { signal } as InputOf<R>), ...LIVE });
}

export const useFiring = (): Live<"GET /api/v1/alerts"> => useLive("GET /api/v1/alerts");
export const useRules = (): Live<"GET /api/v1/alerts/rules"> => useLive("GET /api/v1/alerts/rules");
export const useSilences = (): Live<"GET /api/v1/alerts/silences"> => useLive("GET /api/v1/alerts/silences");
export const useDestinations = (): Live<"GET /api/v1/alerts/destinations"> =>
  useLive("GET /api/v1/alerts/destinations");

/** All that can fire: rules, budgets and objectives. */
export function useWatchers(): AlertRule[] {
  const { rules = [], objectives = [] } = useRules().data ?? {};
  return [...rules, ...objectives];
}

export function useHistory(
  rule_id: string | null,
): UseInfiniteQueryResult<InfiniteData<ReplyOf<"GET /api/v1/alerts/history">>> {
  return useInfiniteQuery({
    queryKey: [KEY, "history", rule_id],
    queryFn: ({ pageParam: cursor, signal }) =>
      api("GET /api/v1/alerts/history", { query: { rule_id, cursor, limit: 15 }, signal }),
    initialPageParam: null as string | null,
    getNextPageParam: ({ next_cursor }) => next_cursor,
    ...LIVE,
  });
}

/** Sends a change, and is done once the lists on the page show it. */
export function useSend(): <R extends ApiRoute>(route: R, input: InputOf<R>) => Promise<void> {
  const client = useQueryClient();
  return async (route, input) => {
    await api(route, input);
    await client.invalidateQueries({ queryKey: [KEY] });
  };
}
