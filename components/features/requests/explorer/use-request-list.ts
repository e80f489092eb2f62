"use client";

import {
  type InfiniteData,
  keepPreviousData,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
} from "@tanstack/react-query";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { api } from "@/components/data/api";
import { followed, useReading } from "@/components/data/use-read";
import { useView } from "@/components/view/use-view";
import type { Progress } from "@/lib/base/reply-schemas";
import type { TracePage } from "@/lib/features/explore/schemas";
import { SORTS } from "@/lib/query/filters";
import type { QueryScope } from "@/lib/query/query";

const PAGE_ROWS = 50;
const SORT_PARAM = parseAsStringLiteral(SORTS).withDefault("-timestamp").withOptions({ history: "push" });

export interface ListParams extends QueryScope {
  sort: string;
}

interface RequestList {
  params: ListParams;
  setSort(sort: string): void;
  query: UseInfiniteQueryResult<InfiniteData<TracePage>>;
  progress: Progress | undefined;
}

export function useRequestList(): RequestList {
  const { scope, filters } = useView();
  const [sort, setSort] = useQueryState("sort", SORT_PARAM);
  // Figures count model calls unless `kind` is filtered, and these are the rows behind them.
  const params: ListParams = { ...scope, filters: { kind: "llm", ...filters }, sort };
  const queryKey = ["GET /api/v1/traces", "pages", params];
  const progress = useReading(queryKey)?.progress;
  const query = useInfiniteQuery({
    queryKey,
    queryFn: (context) =>
      followed(context, (asking) =>
        api("GET /api/v1/traces", { query: { ...params, cursor: context.pageParam, limit: PAGE_ROWS }, ...asking }),
      ),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: progress ? undefined : keepPreviousData,
  });
  return { params, setSort: (next) => void setSort(next), query, progress };
}
