"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Copy, Download, Pencil } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { api, urlOf } from "@/components/data/api";
import { useMay } from "@/components/data/caller";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { type Board, contentOf } from "@/lib/features/boards/schemas";
import { DeleteDialog } from "@/components/data/form/delete-dialog";
import { NameForm } from "../name-form";
import { boardKey, boardPath, copyTitle, createBoard } from "../use-boards";
import { ShareBoard } from "./share-board";

function Duplicate({ board }: { board: Board }): ReactElement {
  const router = useRouter();
  return (
    <FormDialog
      title="Duplicate this dashboard"
      description="The copy has the same panels and defaults, and is your team’s to change."
      trigger={
        <Button size="sm" variant={board.built_in ? "primary" : "secondary"}>
          <Copy aria-hidden />
          {board.built_in ? "Duplicate to edit" : "Duplicate"}
        </Button>
      }
    >
      {(close) => (
        <NameForm
          initial={copyTitle(board.title)}
          submitLabel="Duplicate"
          onCancel={close}
          onSubmit={async (title) => router.push(boardPath((await createBoard({ ...contentOf(board), title })).id))}
        />
      )}
    </FormDialog>
  );
}

function Delete({ board: { id, title, revision } }: { board: Board }): ReactElement {
  const router = useRouter();
  const client = useQueryClient();
  async function remove(): Promise<void> {
    await api("DELETE /api/v1/dashboards/{id}", { path: { id }, query: { revision } }).catch(async (error: unknown) => {
      // What someone else has just saved is shown behind the dialog, before a second try.
      await client.invalidateQueries({ queryKey: boardKey(id) });
      throw error;
    });
    router.replace("/dashboards");
  }
  return <DeleteDialog noun="dashboard" name={title} onDelete={remove} />;
}

interface Props {
  board: Board;
  /** Takes the focus back from the controls that closed with the editing. */
  justEdited: boolean;
  onEdit(): void;
}

export function BoardActions({ board, justEdited, onEdit }: Props): ReactElement {
  const mayEdit = useMay("edit");
  return (
    <>
      <ShareBoard board={board} />
      <Button asChild size="sm">
        <a href={urlOf("GET /api/v1/dashboards/{id}/export", { path: { id: board.id } })} download>
          <Download aria-hidden />
          Export
        </a>
      </Button>
      {mayEdit && <Duplicate board={board} />}
      {mayEdit && !board.built_in && (
        <>
          <Button size="sm" autoFocus={justEdited} onClick={onEdit}>
            <Pencil aria-hidden />
            Edit
          </Button>
          <Delete board={board} />
        </>
      )}
    </>
  );
}
