"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Bookmark, Pencil } from "lucide-react";
import type { ReactElement } from "react";
import { api, type BodyOf } from "@/components/data/api";
import { useMay } from "@/components/data/caller";
import { EditConflict } from "@/components/data/form/edit-conflict";
import { Form } from "@/components/data/form/form";
import { FormEnd } from "@/components/data/form/form-end";
import { useEdit } from "@/components/data/use-edit";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { nameInPath } from "@/components/view/addresses";
import { PAGES } from "@/components/view/pages";
import { useView, useViewSource } from "@/components/view/use-view";
import { readView } from "@/components/view/view-state";
import type { SavedView } from "@/lib/features/boards/schemas";
import { DeleteDialog } from "@/components/data/form/delete-dialog";
import { describeView } from "../describe-view";
import { TitleField } from "../form-parts";
import { ShareChoice } from "../share-choice";
import { VIEWS_KEY } from "../use-boards";
import { Entry } from "./entry-list";

type Draft = Pick<SavedView, "title" | "shared">;

interface FormProps {
  view: SavedView;
  onSubmit(change: BodyOf<"PATCH /api/v1/views/{id}">): Promise<unknown>;
  onCancel(): void;
}

function ViewForm({ view, onSubmit, onCancel }: FormProps): ReactElement {
  const { draft, change, save, conflict } = useEdit<SavedView, Draft>({
    stored: view,
    toDraft: (stored) => ({ title: stored?.title ?? "", shared: stored?.shared ?? false }),
    save: (typed, revision = view.revision) => onSubmit({ ...typed, revision }),
  });
  return (
    <Form action={save} onSubmit={() => save.run()} className="grid gap-3">
      <EditConflict noun="view" conflict={conflict} labels={{ title: "Name", shared: "Shared" }} />
      <TitleField label="Name" value={draft.title} onChange={(title) => change({ title })} />
      <ShareChoice tenant={view.tenant} shared={draft.shared} onChange={(shared) => change({ shared })} />
      <FormEnd error={save.error} onCancel={onCancel}>
        <Button type="submit" variant="primary" disabled={save.isPending}>
          {view.tenant === null ? "Rename" : "Save"}
        </Button>
      </FormEnd>
    </Form>
  );
}

function ViewActions({ view }: { view: SavedView }): ReactElement {
  const { id, title, tenant } = view;
  const action = tenant === null ? "Rename" : "Rename or share";
  const client = useQueryClient();
  const reload = (): Promise<void> => client.invalidateQueries({ queryKey: VIEWS_KEY });
  return (
    <>
      <FormDialog
        title={`${action} this view`}
        description="Where it leads stays the same."
        trigger={
          <Button size="sm" variant="ghost" aria-label={`${action} ${title}`} title={action}>
            <Pencil aria-hidden />
          </Button>
        }
      >
        {(close) => (
          <ViewForm
            view={view}
            onCancel={close}
            onSubmit={(body) => api("PATCH /api/v1/views/{id}", { path: { id }, body }).finally(reload).then(close)}
          />
        )}
      </FormDialog>
      <DeleteDialog
        noun="view"
        name={title}
        onDelete={() => api("DELETE /api/v1/views/{id}", { path: { id } }).finally(reload)}
      />
    </>
  );
}

export function ViewEntry({ view }: { view: SavedView }): ReactElement {
  const { timezone } = useView();
  const { now } = useViewSource();
  const mayEdit = useMay("edit");
  const { pathname, searchParams } = new URL(view.url, location.origin);
  const [, section, name] = pathname.split("/");
  const page = PAGES.find(({ path }) => path === `/${section}`);
  const named = name && section !== "dashboards" && nameInPath(`/${section}/`, pathname, searchParams);
  const detail = [page?.label, named, describeView(readView(searchParams, now).state, timezone, now)];
  return (
    <Entry
      href={view.url}
      icon={page?.icon ?? Bookmark}
      title={view.title}
      sharing={view}
      detail={detail.filter(Boolean).join(" · ")}
    >
      {mayEdit && <ViewActions view={view} />}
    </Entry>
  );
}
