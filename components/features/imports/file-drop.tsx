"use client";

import clsx from "clsx";
import { FileUp, FolderUp, LoaderCircle } from "lucide-react";
import { type ChangeEvent, type DragEvent, type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { pickChosen, pickDropped, type Picked } from "./picked-files";

interface Props {
  pending: boolean;
  /** How much has been read, from 0 to 1. */
  share?: number;
  onFile(picked: Picked): void;
}

export function FileDrop({ pending, share, onFile }: Props): ReactNode {
  const fileInput = useRef<HTMLInputElement>(null);
  const folderInput = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);
  const take = (picked?: Picked): void => picked && (pending ? undefined : onFile(picked));
  const drag = (event: DragEvent): void => {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") take(pickDropped(event.dataTransfer));
  };
  const choose = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    take(pickChosen(target.files));
    // Otherwise choosing the same file again, once mended, would do nothing.
    target.value = "";
  };

  return (
    <section
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={drag}
      className={clsx(
        "flex flex-col items-start rounded-xl border border-dashed p-4",
        over ? "border-accent bg-accent-wash" : "border-line-strong",
      )}
    >
      <h2 className="font-medium">Have traces in a file?</h2>
      <p className="mt-1 mb-4 flex-1 text-ink-muted">
        Drop CSV or JSON of any size here, compressed or in a folder. Logs of Claude Code, Codex, Bedrock, Langfuse,
        LiteLLM, OpenRouter and Helicone need no mapping. You see the rows before anything is stored.
      </p>
      <div className="flex flex-wrap gap-2">
        <Button className="tabular-nums" disabled={pending} onClick={() => fileInput.current?.click()}>
          {pending ? <LoaderCircle aria-hidden className="animate-spin" /> : <FileUp aria-hidden />}
          {pending ? `Reading… ${share ? `${Math.floor(100 * share)}%` : ""}` : "Choose a file"}
        </Button>
        <Button disabled={pending} onClick={() => folderInput.current?.click()}>
          <FolderUp aria-hidden />
          Choose a folder
        </Button>
      </div>
      <input ref={fileInput} type="file" multiple hidden aria-label="Trace file" onChange={choose} />
      {/* React's types lack this attribute, which every browser has. */}
      <input
        ref={folderInput}
        type="file"
        hidden
        aria-label="Folder of logs"
        onChange={choose}
        {...{ webkitdirectory: "" }}
      />
    </section>
  );
}
