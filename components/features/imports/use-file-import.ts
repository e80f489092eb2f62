"use client";

import { type MutationKey, useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { isAppError } from "@/lib/base/errors";
import type { ImportReport } from "@/lib/features/imports/file/import-report";
import type { Upload } from "@/lib/features/imports/file/inspect-upload";
import type { FileColumn, PreviewRow } from "@/lib/features/imports/file/preview-file";
import type { ImportOptions } from "@/lib/features/imports/schemas";
import { INVALID_TEXT } from "@/lib/ingest/sources/decode-text";
import { browserConnection, openPicked } from "./browser-file";
import type { Picked } from "./picked-files";

export interface ChosenFile {
  file: Picked;
  name: string;
  upload: Upload;
  /** How much the latest reading has taken, from 0 to 1. */
  shareRead(): number;
  columns: FileColumn[];
  preview(options: ImportOptions): PreviewRow[];
}

export interface ImportProgress {
  share: number;
  report?: ImportReport;
  /** Why the next batch is waiting. */
  delay?: string;
}

export interface FileImport {
  isReading: boolean;
  /** How far that reading has come, from 0 to 1. */
  readShare: number;
  /** From when the file has been read until it is imported or put aside. */
  chosen?: ChosenFile;
  /** While rows are being sent. */
  progress?: ImportProgress;
  outcome?: { fileName: string; report?: ImportReport; failure?: string };
  /** A file whose bytes are not valid in the encoding that it was read in. */
  undecoded?: { file: Picked; encoding?: string };
  choose(file: Picked, encoding?: string): void;
  start(options: ImportOptions): void;
  stop(): void;
  reset(): void;
}

const PROGRESS_MS = 250;

// The readers are loaded only once there is a file, since the overview holds this hook too.
async function readFile(
  file: Picked,
  encoding: string | undefined,
  onShare: (share: number) => void,
): Promise<ChosenFile> {
  onShare(0);
  const [{ inspectUpload }, { createPreview, fileColumns }, { files, shareRead }] = await Promise.all([
    import("@/lib/features/imports/file/inspect-upload"),
    import("@/lib/features/imports/file/preview-file"),
    openPicked(file),
  ]);
  const ticker = setInterval(() => onShare(shareRead()), PROGRESS_MS);
  const upload = await inspectUpload(files, file.isFolder, { encoding }).finally(() => clearInterval(ticker));
  if (!/\S/.test(upload.first.head)) throw new Error("The file is empty.");
  const previewAt = await createPreview(upload.first, upload.files);
  const preview: ChosenFile["preview"] = (options) => previewAt(options, Date.now());
  return { file, name: file.name, upload, shareRead, columns: fileColumns(upload.first), preview };
}

function useLeaveWarning(isActive: boolean): void {
  useEffect(() => {
    if (!isActive) return;
    const warn = (event: Event): void => event.preventDefault();
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [isActive]);
}

export function useFileImport(mutationKey?: MutationKey): FileImport {
  const client = useQueryClient();
  const stopper = useRef<AbortController>(null);
  const [chosen, setChosen] = useState<ChosenFile>();
  const [progress, setProgress] = useState<ImportProgress>({ share: 0 });
  const [readShare, setReadShare] = useState(0);
  const reading = useMutation({
    mutationFn: ({ file, encoding }: { file: Picked; encoding?: string }) => readFile(file, encoding, setReadShare),
    onSuccess: setChosen,
    onError: () => setChosen(undefined),
  });
  const sending = useMutation({
    mutationKey,
    async mutationFn({ from, options, signal }: { from: ChosenFile; options: ImportOptions; signal: AbortSignal }) {
      setProgress({ share: 0 });
      const { importFile } = await import("@/lib/features/imports/file/import-file");
      return importFile({
        ...from,
        options,
        connection: browserConnection(signal, (delay) => setProgress((last) => ({ ...last, delay }))),
        onBatch: (report) => setProgress({ share: from.shareRead(), report }),
      });
    },
    // If no row was stored, the columns stay on show to be mapped again.
    onSuccess: ({ accepted, rejected }) => (accepted > 0 || rejected === 0) && setChosen(undefined),
    onSettled() {
      stopper.current = null;
      return client.invalidateQueries();
    },
  });
  useLeaveWarning(sending.isPending);

  const failure = (reading.error ?? sending.error)?.message;
  const report = sending.data ?? (sending.error ? progress.report : undefined);
  return {
    isReading: reading.isPending,
    readShare,
    chosen,
    progress: sending.isPending ? progress : undefined,
    outcome: failure || report ? { fileName: reading.variables?.file.name ?? "", report, failure } : undefined,
    undecoded: isAppError(reading.error) && reading.error.code === INVALID_TEXT ? reading.variables : undefined,
    choose(file, encoding) {
      sending.reset();
      reading.mutate({ file, encoding });
    },
    start(options) {
      // State shows only at the next render, and a second press can come before that.
      if (!chosen || stopper.current) return;
      stopper.current = new AbortController();
      sending.mutate({ from: chosen, options, signal: stopper.current.signal });
    },
    stop: () => stopper.current?.abort(new Error("You stopped the import.")),
    reset() {
      setChosen(undefined);
      reading.reset();
      sending.reset();
    },
  };
}
