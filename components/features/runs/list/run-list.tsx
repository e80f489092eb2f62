"use client";

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactElement, ReactNode } from "react";
import { api } from "@/components/data/api";
import { followed, useReading } from "@/components/data/use-read";
import { DataTable } from "@/components/panels/data-table";
import { Panel } from "@/components/panels/panel";
import { PanelEmpty } from "@/components/panels/panel-message";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { useView } from "@/components/view/use-view";
import { formatCount } from "@/lib/query/format-value";
import { RUN_SORT_FIELDS, RUN_SORTS, type RunSortField } from "@/lib/query/runs";
import { RUN_COLUMNS } from "./run-columns";

const PAGE_RUNS = 20;
const SORT_PARAM = parseAsStringLiteral(RUN_SORTS).withDefault("-cost_usd").withOptions({ history: "push" });

const EXAMPLE = `[
  {"trace_id": "task-1", "model": "gpt-4o", "input_tokens": 900, "duration_ms": 800},
  {"trace_id": "task-1", "kind": "tool", "name": "search", "duration_ms": 300}
]`;

function NoRuns(): ReactElement {
  return (
    <div className="mx-auto max-w-full px-4 pb-6">
      <PanelEmpty hint="No run began in this view. To make one, give a task’s model calls and tools the same `trace_id`. OpenTelemetry spans already have one." />
      <CodeBlock code={EXAMPLE} className="rounded-lg bg-subtle p-3" />
    </div>
  );
}

/** The children are shown below it, once there are runs. */
export function RunList({ children }: { children: ReactNode }): ReactElement {
  const { scope } = useView();
  const [sort, setSort] = useQueryState("sort", SORT_PARAM);
  const params = { ...scope, sort, limit: PAGE_RUNS };
  const queryKey = ["GET /api/v1/runs", "pages", params];
  const progress = useReading(queryKey)?.progress;
  const query = useInfiniteQuery({
    queryKey,
    queryFn: (context) =>
      followed(context, (asking) =>
        api("GET /api/v1/runs", { query: { ...params, cursor: context.pageParam }, ...asking }),
      ),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: progress ? undefined : keepPreviousData,
  });
  // A run that gains rows between two pages may be in both.
  const runs = [...new Map(query.data?.pages.flatMap(({ rows }) => rows).map((run) => [run.trace_id, run])).values()];

  return (
    <>
      <Panel
        title="All runs"
        description="A run counts whole, at the time it began and under the labels of its first model call."
        flush
        queries={[{ ...query, progress }]}
        minHeight={220}
      >
        {runs.length === 0 ? (
          <NoRuns />
        ) : (
          <DataTable
            name="Runs"
            rows={runs}
            columns={RUN_COLUMNS}
            rowKey={(run) => run.trace_id}
            served={{ sort: { key: sort.replace("-", ""), descending: sort.startsWith("-") }, keys: RUN_SORT_FIELDS }}
            onSort={({ key, descending }) => void setSort(`${descending ? "-" : ""}${key as RunSortField}`)}
            footer={
              <>
                <p aria-live="polite">{`${query.hasNextPage ? "The first " : ""}${formatCount(runs.length, "run")}`}</p>
                {query.hasNextPage && (
                  <Button
                    variant="ghost"
                    size="sm"
                    disabled={query.isFetching}
                    onClick={() => void query.fetchNextPage()}
                  >
                    {query.isFetchingNextPage ? "Loading…" : "Show more"}
                  </Button>
                )}
              </>
            }
          />
        )}
      </Panel>
      {runs.length > 0 && children}
    </>
  );
}
