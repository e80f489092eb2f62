"use client";

import { TriangleAlert } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactElement, type ReactNode, useEffect, useState } from "react";
import { useMay } from "@/components/data/caller";
import { BackLink } from "@/components/ui/back-link";
import { Badge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Skeleton } from "@/components/ui/skeleton";
import { type Board, type BoardContent, type BoardPanel, contentOf } from "@/lib/features/boards/schemas";
import { holdsWholeView, withDefaults } from "../board-view";
import { PanelEditor } from "../editor/panel-editor";
import { BoardGrid } from "../grid/board-grid";
import { EditableGrid } from "../grid/editable-grid";
import { putPanel } from "../grid/panel-edits";
import { TenantBadge } from "../tenant-badge";
import { boardPath } from "../use-boards";
import { BoardActions } from "./board-actions";
import { DefaultsLine } from "./defaults-line";
import { EditBar } from "./edit-bar";
import type { BoardDraft } from "./kept-draft";
import { NoPanels } from "./no-panels";
import { TitleFields } from "./title-fields";
import { useDraft } from "./use-draft";

/** Writes the board's defaults into the address, so that it shares what is seen. False until they are there. */
function useWholeView({ id, defaults }: Board): boolean {
  const whole = holdsWholeView(useSearchParams());
  useEffect(() => {
    const params = new URLSearchParams(location.search);
    if (whole || location.pathname !== boardPath(id) || holdsWholeView(params)) return;
    history.replaceState(null, "", location.pathname + withDefaults(params, defaults));
  }, [whole, id, defaults]);
  return whole;
}

function Title({ board: { title, built_in, ...sharing } }: { board: Board }): ReactElement {
  return (
    <span className="flex flex-wrap items-center gap-x-2.5">
      {title}
      {built_in && <Badge className="tracking-normal">Built in</Badge>}
      <TenantBadge of={sharing} />
    </span>
  );
}

export function OpenBoard({ board, deleted }: { board: Board; deleted: boolean }): ReactElement {
  const ready = useWholeView(board);
  const drafting = useDraft(board.id);
  const { draft, setDraft, save, saving } = drafting;
  const [editor, setEditor] = useState<{ original?: BoardPanel }>();
  const [justEdited, setJustEdited] = useState(false);
  const changeable = useMay("edit") && !board.built_in;
  const content = draft?.content ?? contentOf(board);
  const { panels } = content;

  const withChange = (change: Partial<BoardContent>): BoardDraft => ({
    base: draft?.base ?? board,
    content: { ...content, ...change },
  });
  function edit(change: Partial<BoardContent>): void {
    setDraft(withChange(change));
    setJustEdited(true);
  }

  function body(): ReactNode {
    if (!ready) return <Skeleton className="h-96" />;
    if (panels.length === 0) return <NoPanels onAdd={changeable ? () => setEditor({}) : undefined} />;
    if (!draft) return <BoardGrid panels={panels} />;
    return (
      <EditableGrid
        panels={panels}
        onChange={(next) => edit({ panels: next })}
        onEdit={(original) => setEditor({ original })}
      />
    );
  }

  return (
    <div className="grid grid-cols-1 gap-4">
      {/* A change made while a save is on its way would be lost when it lands. */}
      <div inert={saving} className="grid grid-cols-1 gap-4">
        <div className="-mb-1 flex flex-wrap items-center justify-between gap-x-4 gap-y-3">
          <BackLink href="/dashboards">Dashboards</BackLink>
          {ready && (
            <DefaultsLine
              defaults={content.defaults}
              onChange={
                changeable ? (defaults) => (draft ? edit({ defaults }) : save(withChange({ defaults }))) : undefined
              }
            />
          )}
        </div>
        {draft ? (
          <TitleFields content={content} saved={draft.base} onChange={edit} />
        ) : (
          <PageHeader
            title={<Title board={board} />}
            description={board.description && <span className="wrap-anywhere">{board.description}</span>}
            actions={<BoardActions {...{ board, justEdited }} onEdit={() => edit({})} />}
          />
        )}
        {deleted && !draft && (
          <Notice tone="warn" icon={TriangleAlert}>
            This dashboard has been deleted. This is how it was when you opened it.
          </Notice>
        )}
        {body()}
      </div>
      {draft && (
        <EditBar {...drafting} draft={draft} latest={deleted ? null : board} onAddPanel={() => setEditor({})} />
      )}
      {editor && (
        <PanelEditor
          original={editor.original}
          onClose={() => setEditor(undefined)}
          onApply={(panel) => {
            edit({ panels: putPanel(panels, panel) });
            setEditor(undefined);
          }}
        />
      )}
    </div>
  );
}
