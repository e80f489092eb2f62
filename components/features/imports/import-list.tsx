"use client";

import { useInfiniteQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useEffect, useRef } from "react";
import { api } from "@/components/data/api";
import { FormEnd } from "@/components/data/form/form-end";
import { useAction } from "@/components/data/use-action";
import { Panel } from "@/components/panels/panel";
import { Badge, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { formatTime } from "@/components/ui/format-time";
import { LogTime } from "@/components/view/log-time";
import { useView } from "@/components/view/use-view";
import { describeOptions, describeTotals } from "@/lib/features/imports/file/import-report";
import type { Import, ImportList as Page } from "@/lib/features/imports/schemas";
import { formatCount, formatValue } from "@/lib/query/format-value";

const POLL_MS = 1000;
const BADGES: Partial<Record<Import["state"], [label: string, tone: Tone]>> = {
  unfinished: ["Unfinished", "warn"],
  replaced: ["Replaced", "neutral"],
  undoing: ["Undoing…", "accent"],
  undone: ["Undone", "neutral"],
};

const isUndoing = (pages: Page[] = []): boolean =>
  pages.some(({ imports }) => imports.some(({ state }) => state === "undoing"));

function UndoImport({ found }: { found: Import }): ReactElement {
  const client = useQueryClient();
  const undo = useAction(async () => {
    await api("POST /api/v1/imports/{id}/undo", { path: { id: found.id } });
    await client.invalidateQueries({ queryKey: ["imports"] });
  });
  return (
    <FormDialog
      title="Undo this import?"
      description="The attempts that it stored leave every total. A closed statement stays as it is, and the next one credits them."
      trigger={
        <Button variant="ghost" size="sm" aria-label={`Undo ${found.file_name}`}>
          Undo
        </Button>
      }
    >
      {(close) => (
        <>
          <p className="mb-4 rounded-lg border px-3 py-2 wrap-anywhere">
            <span className="font-medium">{found.file_name}:</span> {describeTotals(found)}
          </p>
          <FormEnd error={undo.error} onCancel={close}>
            <Button className="text-bad!" disabled={undo.isPending} onClick={() => undo.run()}>
              Undo import
            </Button>
          </FormEnd>
        </>
      )}
    </FormDialog>
  );
}

function ImportItem({ found }: { found: Import }): ReactElement {
  const { timezone } = useView();
  const { file_name, state, actor, calls, cost_usd, unpriced, unmetered } = found;
  const badge = BADGES[state];
  const days = [found.first_call_at, found.last_call_at].map(
    (at) => at && formatTime(at, timezone, "full").slice(0, 10),
  );
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_3.5rem] items-start gap-x-4 gap-y-1 px-4 py-2.5 sm:grid-cols-[minmax(0,1fr)_auto_3.5rem]">
      <div className="grid gap-0.5 wrap-anywhere">
        <p className="font-medium">
          {file_name} {badge && <Badge tone={badge[1]}>{badge[0]}</Badge>}
        </p>
        <p className="text-xs text-ink-muted">
          {actor.name} · <LogTime at={found.started_at} />
        </p>
        <p className="text-xs text-ink-muted empty:hidden">{describeOptions(found.options).join(" · ")}</p>
      </div>
      <div className="grid gap-0.5 tabular-nums max-sm:order-last max-sm:empty:hidden sm:text-right">
        {calls > 0 && (
          <>
            <p>
              {formatCount(calls, "attempt")} · <span className="font-medium">{formatValue("usd", cost_usd)}</span>
            </p>
            <p className="text-xs text-ink-muted">{[...new Set(days)].join(" to ")}</p>
            {unpriced > 0 && <p className="text-xs text-warn">{formatCount(unpriced, "attempt")} unpriced</p>}
            {unmetered > 0 && <p className="text-xs text-warn">{formatCount(unmetered, "attempt")} unmetered</p>}
          </>
        )}
      </div>
      <div>{found.may_undo && <UndoImport found={found} />}</div>
    </li>
  );
}

export function ImportList(): ReactElement {
  const client = useQueryClient();
  const query = useInfiniteQuery({
    queryKey: ["imports"],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam, signal }) => api("GET /api/v1/imports", { query: { before: pageParam }, signal }),
    getNextPageParam: ({ imports, has_more }) => (has_more ? imports.at(-1)?.id : undefined),
    refetchInterval: ({ state }) => isUndoing(state.data?.pages) && POLL_MS,
    staleTime: 0,
  });
  const undoing = isUndoing(query.data?.pages);
  const wasUndoing = useRef(undoing);
  useEffect(() => {
    if (wasUndoing.current && !undoing) void client.invalidateQueries();
    wasUndoing.current = undoing;
  }, [undoing, client]);

  const imports = query.data?.pages.flatMap((page) => page.imports) ?? [];
  return (
    <Panel
      title="Imports"
      description="With the attempts that each holds at present."
      flush
      minHeight={80}
      queries={[query]}
      empty={imports.length === 0 && "A file that you import is listed here, and can be undone."}
    >
      <ul aria-label="Imports" className="divide-y border-t">
        {imports.map((found) => (
          <ImportItem key={found.id} found={found} />
        ))}
      </ul>
      {query.hasNextPage && (
        <div className="border-t px-4 py-2">
          <Button size="sm" disabled={query.isFetching} onClick={() => query.fetchNextPage()}>
            Show earlier imports
          </Button>
        </div>
      )}
    </Panel>
  );
}
