"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { usePathname, useSearchParams } from "next/navigation";
import { type ReactElement, useMemo } from "react";
import { api } from "@/components/data/api";
import { followed, useReading } from "@/components/data/use-read";
import { LoadMore } from "@/components/features/requests/load-more";
import { Panel } from "@/components/panels/panel";
import { formatRange } from "@/components/ui/format-time";
import { PageHeader } from "@/components/ui/page-header";
import { nameInPath } from "@/components/view/addresses";
import { useView } from "@/components/view/use-view";
import { formatCount } from "@/lib/query/format-value";
import { AllUsersLink } from "../all-users-link";
import { buildTimeline } from "./build-timeline";
import { SessionFacts } from "./session-facts";
import { Timeline } from "./timeline";

const PAGE_ROWS = 500;
const ALL_TIME = { from: "1970-01-01T00:00:00Z", to: "now+2d" };
/** A step only repeats the time and cost of what is under it. */
const SHOWN_KINDS = ["llm", "tool"];

export function SessionPage(): ReactElement {
  const session_id = nameInPath("/sessions/", usePathname(), useSearchParams());
  const { filters, timezone } = useView();
  // Any other filter would leave holes, which would read as pauses.
  const scope = {
    ...ALL_TIME,
    filters: { session_id, ...(filters.tenant !== undefined && { tenant: filters.tenant }) },
  };
  const params = { ...scope, filters: { ...scope.filters, kind: SHOWN_KINDS }, sort: "timestamp", limit: PAGE_ROWS };
  const queryKey = ["GET /api/v1/traces", "pages", params];
  const progress = useReading(queryKey)?.progress;
  const { data, error, refetch, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey,
    queryFn: (context) =>
      followed(context, (asking) =>
        api("GET /api/v1/traces", { query: { ...params, cursor: context.pageParam }, ...asking }),
      ),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
  });
  const rows = useMemo(() => data?.pages.flatMap((page) => page.rows) ?? [], [data]);
  const stretches = useMemo(() => buildTimeline(rows), [rows]);
  const [first] = stretches;
  const end = stretches.reduce((latest, stretch) => Math.max(latest, stretch.end), 0);

  return (
    <div className="grid grid-cols-1 gap-4">
      <div>
        <AllUsersLink />
        <PageHeader
          title={session_id}
          description={first && !hasNextPage ? `A session, ${formatRange(first.start, end, timezone)}` : "A session"}
        />
      </div>
      <div className="grid grid-cols-1 items-start gap-3 xl:grid-cols-[minmax(0,1fr)_22rem]">
        {first && (
          <div className="min-w-0 xl:order-last">
            <SessionFacts {...{ scope, rows }} />
          </div>
        )}
        <Panel
          title="Timeline"
          description={
            hasNextPage
              ? `The oldest ${formatCount(rows.length, "row")} so far.`
              : "The whole session, whatever the time range. Of the filters, only the tenant applies."
          }
          queries={[{ data, error, refetch, progress }]}
          empty={!first && "No call or tool has this `session_id`. It may have expired, or been erased."}
        >
          <Timeline stretches={stretches} />
          {hasNextPage && <LoadMore busy={isFetching} onLoad={fetchNextPage} />}
        </Panel>
      </div>
    </div>
  );
}
