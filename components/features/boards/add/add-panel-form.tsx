"use client";

import { useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { api } from "@/components/data/api";
import { Form } from "@/components/data/form/form";
import { FormEnd } from "@/components/data/form/form-end";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { intersectFilters } from "@/components/view/filter-edits";
import { useViewSource } from "@/components/view/use-view";
import type { Board, QueryContent } from "@/lib/features/boards/schemas";
import { tidyPanel } from "@/lib/features/boards/tidy-panel";
import { describeFilters } from "../describe-view";
import { TitleField } from "../form-parts";
import { SavedMessage } from "../saved-message";
import { boardKey, boardPath, createBoard, useBoardList } from "../use-boards";
import { BoardChoice, NEW_BOARD } from "./board-choice";

export function AddPanelForm({ content, onDone }: { content: QueryContent; onDone(): void }): ReactElement {
  const client = useQueryClient();
  const { state, fixed } = useViewSource();
  const list = useBoardList();
  const [title, setTitle] = useState(content.title);
  const [chosen, setChosen] = useState<string>();
  const [name, setName] = useState("");
  const [keepFilters, setKeepFilters] = useState(true);

  const boards = (list.data?.dashboards ?? [])
    .filter(({ built_in }) => !built_in)
    .toSorted((a, b) => Date.parse(b.updated_at ?? "") - Date.parse(a.updated_at ?? ""));
  const target = chosen ?? boards[0]?.id ?? NEW_BOARD;
  const viewFilters = describeFilters(state.filters);

  function send(): Promise<Board> {
    const filters = intersectFilters(intersectFilters(keepFilters ? state.filters : {}, fixed), content.query.filters);
    const panel = tidyPanel({ ...content, title, query: { ...content.query, filters } });
    if (target !== NEW_BOARD) return api("POST /api/v1/dashboards/{id}/panels", { path: { id: target }, body: panel });
    return createBoard({ title: name, defaults: { from: state.from, to: state.to }, panels: [panel] });
  }
  const add = useAction(async () => {
    const changed = await send();
    // It may be the board that is on the page.
    void client.invalidateQueries({ queryKey: boardKey(changed.id) });
    return changed;
  });
  const { data: board, error, isPending } = add;

  if (board) {
    return (
      <SavedMessage href={boardPath(board.id)} linkLabel="Open dashboard" onDone={onDone}>
        Added to “{board.title}”.
      </SavedMessage>
    );
  }
  return (
    <Form action={add} onSubmit={() => list.isPending || add.run()} className="grid grid-cols-1 gap-3">
      <TitleField
        label="Panel title"
        name={target === NEW_BOARD ? "panels.0.title" : "title"}
        value={title}
        onChange={setTitle}
      />
      <BoardChoice boards={list.isPending ? undefined : boards} value={target} onChange={setChosen} />
      {!list.isPending && target === NEW_BOARD && <TitleField label="Dashboard name" value={name} onChange={setName} />}
      {viewFilters.length > 0 && (
        <label className="flex items-start gap-2">
          <input
            type="checkbox"
            checked={keepFilters}
            onChange={(event) => setKeepFilters(event.target.checked)}
            className="mt-1 accent-accent"
          />
          <span className="min-w-0 wrap-anywhere">
            Keep this page’s filters <span className="text-ink-muted">{viewFilters.join(" · ")}</span>
          </span>
        </label>
      )}
      <FormEnd error={error ?? list.error} onCancel={onDone}>
        <Button type="submit" variant="primary" disabled={isPending || list.isPending}>
          Add panel
        </Button>
      </FormEnd>
    </Form>
  );
}
