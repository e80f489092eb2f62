"use client";

import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { PanelEmpty, PanelError } from "@/components/panels/panel-message";
import { BackLink } from "@/components/ui/back-link";
import { PageHeader } from "@/components/ui/page-header";
import { Skeleton } from "@/components/ui/skeleton";
import { CARD } from "@/components/ui/styles";
import { nameInPath, rowKey, rowLink } from "@/components/view/addresses";
import { useView } from "@/components/view/use-view";
import type { ApiRow } from "@/lib/trace/present";
import { RequestDetail } from "../detail/request-detail";
import { ToolLoop } from "../tree/tool-loop";
import { useRequestRows } from "../use-request-rows";
import { MatchList } from "./match-list";
import { readMatches } from "./read-matches";

const NOT_FOUND =
  "No row has this request, provider request or trace id, at any time. Ids match exactly, letter case too.";
const NO_ATTEMPT = "This attempt is not stored. Search for the id to see the ones that are.";

export function RequestPage(): ReactNode {
  const id = nameInPath("/requests/", usePathname(), useSearchParams());
  const router = useRouter();
  const { href } = useView();
  const { data, error, isPending, refetch } = useRequestRows(id);
  const [chosenKey, setChosenKey] = useQueryState("row", { history: "push" });
  const rows = data?.rows ?? [];
  const { shape, summary, first } = readMatches(id, data ?? { rows });
  // Another attempt in its place would hand support the wrong id.
  const row = chosenKey === null ? first : rows.find((one) => rowKey(one) === chosenKey);

  function select(next: ApiRow): void {
    if (rows.some((one) => rowKey(one) === rowKey(next))) void setChosenKey(rowKey(next));
    else router.push(rowLink(next, href("")));
  }

  return (
    <div className="grid grid-cols-1 gap-4">
      <div>
        <BackLink href={href("/requests")} className="mb-1">
          Requests
        </BackLink>
        <PageHeader title={<span className="font-mono text-lg">{id}</span>} description={data ? summary : "\u00a0"} />
      </div>
      {!row && (
        <div className={`${CARD} flex min-h-64`}>
          {isPending && <Skeleton className="m-4 flex-1" />}
          {error ? (
            <PanelError error={error} retry={refetch} />
          ) : (
            data && <PanelEmpty hint={first ? NO_ATTEMPT : NOT_FOUND} />
          )}
        </div>
      )}
      {row && shape === "trace" && <ToolLoop traceId={id} current={row} onSelect={select} />}
      {row && shape === "several" && <MatchList rows={rows} current={row} onSelect={select} />}
      {row && <RequestDetail key={rowKey(row)} row={row} onSelect={select} withoutTrace={shape === "trace"} />}
    </div>
  );
}
