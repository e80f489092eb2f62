"use client";

import clsx from "clsx";
import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { PanelEmpty, PanelError } from "@/components/panels/panel-message";
import { Button } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { Loading, ReadProgress } from "@/components/ui/read-progress";
import { CARD } from "@/components/ui/styles";
import { formatCount } from "@/lib/query/format-value";
import { LoadMore } from "../load-more";
import { ColumnPicker } from "./column-picker";
import { DownloadRequests } from "./download-requests";
import { Facets } from "./facets";
import { RequestTable } from "./request-table";
import { SidePanel } from "./side-panel";
import { useColumns } from "./use-columns";
import { useOpenRow } from "./use-open-row";
import { useRequestList } from "./use-request-list";

export function RequestsPage(): ReactNode {
  const { params, setSort, query, progress } = useRequestList();
  const { data, error, hasNextPage } = query;
  const rows = data?.pages.flatMap((page) => page.rows) ?? [];
  const columns = useColumns(params.sort);
  const openRow = useOpenRow(rows);
  const [facetsOpen, setFacetsOpen] = useState(false);
  const waiting = rows.length === 0 && !error && (query.isPending || query.isPlaceholderData || hasNextPage);

  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader
        title="Requests"
        description="One row for each attempt at a model call. Click a row to look inside, then step with J and K."
        actions={
          <>
            <Button
              size="sm"
              aria-expanded={facetsOpen}
              onClick={() => setFacetsOpen(!facetsOpen)}
              className="xl:hidden"
            >
              <SlidersHorizontal aria-hidden />
              Facets
            </Button>
            <ColumnPicker {...columns} />
            <DownloadRequests params={params} disabled={rows.length === 0} />
          </>
        }
      />
      <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-[12.5rem_minmax(0,1fr)]">
        <Facets
          className={clsx(
            "-ml-1.5 xl:sticky xl:top-16 xl:max-h-[calc(100dvh-5rem)] xl:overflow-y-auto",
            !facetsOpen && "max-xl:hidden",
          )}
        />
        <div aria-busy={query.isFetching} className={clsx(CARD, "flex flex-col", rows.length === 0 && "min-h-64")}>
          {waiting && <Loading progress={progress} className="m-4 flex-1" />}
          {rows.length === 0 && !waiting && !error && (
            <PanelEmpty hint="No attempt matches this time range and these filters." />
          )}
          {rows.length > 0 && (
            <RequestTable
              rows={rows}
              columns={columns.shown}
              currentKey={openRow.key}
              onOpen={openRow.open}
              sort={params.sort}
              onSort={setSort}
            />
          )}
          {error && (
            <PanelError error={error} retry={query.isFetchNextPageError ? query.fetchNextPage : query.refetch} />
          )}
          {(error || (waiting && progress)) && params.sort !== "-timestamp" && (
            <Button variant="ghost" className="mx-auto mb-6" onClick={() => setSort("-timestamp")}>
              Sort by time instead
            </Button>
          )}
          {(rows.length > 0 || hasNextPage) && !error && (
            <div className="flex h-10 items-center justify-between border-t pr-2 pl-4 text-xs text-ink-muted">
              <p aria-live="polite">{`${hasNextPage ? "The first " : ""}${formatCount(rows.length, "row")}`}</p>
              {progress && !waiting && <ReadProgress progress={progress} />}
              {hasNextPage && (
                <LoadMore key={data?.pages.length} busy={query.isFetching} onLoad={query.fetchNextPage} />
              )}
            </div>
          )}
        </div>
      </div>
      {openRow.key !== null && <SidePanel openKey={openRow.key} openRow={openRow} />}
    </div>
  );
}
