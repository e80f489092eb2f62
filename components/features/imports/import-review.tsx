"use client";

import { CircleCheck } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { CARD } from "@/components/ui/styles";
import { isAppError } from "@/lib/base/errors";
import { describeCounts, describeFiles, describeSkipped } from "@/lib/features/imports/file/import-report";
import type { Upload } from "@/lib/features/imports/file/inspect-upload";
import type { PreviewRow } from "@/lib/features/imports/file/preview-file";
import type { ImportOptions } from "@/lib/features/imports/schemas";
import { normalName } from "@/lib/trace/normal-name";
import { ColumnMapping } from "./column-mapping";
import { ImportEstimate } from "./import-estimate";
import { ReadingOptions } from "./reading-options";
import { reword } from "./reword";
import { RowPreview } from "./row-preview";
import type { ChosenFile, FileImport, ImportProgress } from "./use-file-import";

interface Props {
  upload: FileImport;
  chosen: ChosenFile;
}

function optionsOf({ columns }: ChosenFile, targets: string[], typed: ImportOptions): ImportOptions {
  const all = columns.map(({ name, target }, at) => ({ name, from: target, to: targets[at] ?? "" }));
  // Names match in any case style, so leaving out an unknown "customer" would also take a stored "Customer".
  const stored = new Set(all.filter(({ to }) => to).map(({ name }) => normalName(name)));
  // The picker has already dropped a tenant's spaces, unless its rows have them too.
  const defaults = Object.entries(typed.defaults ?? {}).map(([name, value]) => [
    name,
    name === "tenant" ? value : value.trim(),
  ]);
  return {
    ...typed,
    timezone: typed.timezone?.trim() || undefined,
    defaults: Object.fromEntries(defaults.filter(([, value]) => value)),
    renames: all.filter(({ from, to }) => to && to !== from).map(({ name, to }) => [name, to]),
    ignored: all.filter(({ name, from, to }) => !to && (from || !stored.has(normalName(name)))).map(({ name }) => name),
  };
}

function tryPreview(chosen: ChosenFile, options: ImportOptions): { rows: PreviewRow[]; fault?: string } {
  try {
    return { rows: chosen.preview(options) };
  } catch (error) {
    if (isAppError(error)) return { rows: [], fault: reword(error.message) };
    throw error;
  }
}

function Progress({ share, report, delay }: ImportProgress): ReactNode {
  const percent = Math.floor(100 * share);
  return (
    <div className="grid gap-1.5">
      <div role="progressbar" aria-label="Import" aria-valuenow={percent} className="h-1 rounded-full bg-subtle">
        <div className="h-full rounded-full bg-accent transition-[width]" style={{ width: `${percent}%` }} />
      </div>
      <p className="text-xs text-ink-muted tabular-nums">
        {delay ? `${delay} Trying again…` : report ? `${percent}%: ${describeCounts(report)}` : "Importing…"}
      </p>
    </div>
  );
}

function FilesFound({ files, first, skipped }: Upload): ReactNode {
  const found = describeFiles(files);
  if (!found) return null;
  return (
    <div className="flex gap-2 px-4 py-3">
      <CircleCheck aria-hidden className="mt-0.5 size-4 shrink-0 text-good" />
      <div className="grid min-w-0 gap-0.5 wrap-anywhere">
        <p className="font-medium">{found}</p>
        <p className="text-xs text-ink-muted">
          {first.format
            ? "There is nothing to map, and no prompt or answer leaves this browser."
            : `The columns below are those of ${files[0]?.path}.`}
        </p>
        {skipped.length > 0 && <p className="text-xs text-ink-muted">{describeSkipped(skipped)}</p>}
      </div>
    </div>
  );
}

function Review({ upload, chosen }: Props): ReactNode {
  const { file, columns } = chosen;
  const inspection = chosen.upload.first;
  const { progress } = upload;
  const [targets, setTargets] = useState(() => columns.map(({ target, suggestion }) => target ?? suggestion ?? ""));
  const [typed, setTyped] = useState<ImportOptions>({});
  const options = useMemo(() => optionsOf(chosen, targets, typed), [chosen, targets, typed]);
  const previewed = useDeferredValue(options);
  const { rows, fault } = useMemo(() => tryPreview(chosen, previewed), [chosen, previewed]);

  return (
    <section aria-label={`Import ${file.name}`} className={`${CARD} min-w-0 divide-y`}>
      <div className="flex items-baseline gap-2 px-4 py-3">
        <h2 className="truncate font-medium">{file.name}</h2>
        <p className="shrink-0 text-xs text-ink-muted">
          {file.isFolder ? "Folder" : inspection.table ? "CSV" : "JSON"} · {inspection.encoding.toUpperCase()}
        </p>
      </div>
      <FilesFound {...chosen.upload} />
      <fieldset disabled={Boolean(progress) || upload.isReading} className="min-w-0 divide-y">
        {!inspection.format && <ColumnMapping columns={columns} targets={targets} onChange={setTargets} />}
        <ReadingOptions
          inspection={inspection}
          options={typed}
          onChange={setTyped}
          onEncoding={(encoding) => upload.choose(file, encoding)}
        />
      </fieldset>
      {fault ? (
        <p role="alert" className="p-4 text-xs text-bad">
          {fault}
        </p>
      ) : (
        <RowPreview rows={rows} />
      )}
      <div className="flex flex-wrap items-end justify-end gap-3 px-4 py-3">
        <div role="status" className="min-w-0 flex-1 basis-64 self-center">
          {progress ? <Progress {...progress} /> : !fault && <ImportEstimate chosen={chosen} options={options} />}
        </div>
        <Button onClick={progress ? upload.stop : upload.reset}>{progress ? "Stop" : "Cancel"}</Button>
        <Button
          variant="primary"
          disabled={Boolean(fault || progress) || upload.isReading}
          onClick={() => upload.start(options)}
        >
          Import
        </Button>
      </div>
    </section>
  );
}

/** A file's columns, how to read them and its first rows. Another encoding gives other names, so it starts afresh. */
export function ImportReview(props: Props): ReactNode {
  return <Review key={props.chosen.upload.first.encoding} {...props} />;
}
