"use client";

import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { CARD } from "@/components/ui/styles";
import { FileDrop } from "./file-drop";
import { ImportList } from "./import-list";
import { ImportOutcome } from "./import-outcome";
import { ImportReview } from "./import-review";
import { useFileImport } from "./use-file-import";

const COMMANDS = `tokenscope import calls.csv --set tenant=acme
tokenscope import ~/.claude/projects
tokenscope imports
tokenscope export --from now-30d -o calls.ndjson.gz`;

export function ImportPage(): ReactNode {
  const upload = useFileImport();
  return (
    <div className="grid max-w-4xl grid-cols-1 gap-4">
      {upload.chosen ? (
        <ImportReview upload={upload} chosen={upload.chosen} />
      ) : (
        <div className="grid grid-cols-1 gap-4 md:grid-cols-2">
          <FileDrop pending={upload.isReading} share={upload.readShare} onFile={upload.choose} />
          <section className={`${CARD} p-4 max-md:hidden`}>
            <h2 className="font-medium">From a terminal</h2>
            <p className="mt-1 mb-4 text-ink-muted">
              The command reads a file just as this page does, and an export imports again unchanged.
            </p>
            <CodeBlock code={COMMANDS} />
          </section>
        </div>
      )}
      <ImportOutcome upload={upload} />
      <ImportList />
    </div>
  );
}
