"use client";

import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { useCaller, useMay } from "@/components/data/caller";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { CopyButton } from "@/components/ui/copy-button";
import { CARD, INPUT } from "@/components/ui/styles";
import { useBrowserValue } from "@/components/ui/use-browser-value";
import { type Connection, DEFAULT_SERVICE } from "./use-connection";

const KEY_PLACEHOLDER = "YOUR_INGEST_KEY";
/** Leaves room for the way's label in a key's name. */
const MAX_SERVICE_LENGTH = 64;

function KeyOffer({ keyMaking: { data: issued, error, isPending, run } }: Pick<Connection, "keyMaking">): ReactNode {
  const isLocal = useCaller().kind === "local";
  const mayMakeKeys = useMay("admin");
  if (!mayMakeKeys) {
    return (
      <p className="text-ink-muted">
        Ask an admin for an ingest key, and put it in place of{" "}
        <code className="font-mono text-xs">{KEY_PLACEHOLDER}</code>.
      </p>
    );
  }
  if (issued) {
    return (
      <>
        <p role="status" className="min-w-0 flex-1 basis-64 wrap-anywhere text-ink-soft">
          The key <span className="font-medium text-ink">{issued.name}</span> is filled in below. Copy it before you
          leave: it cannot be shown again.
        </p>
        <CopyButton text={issued.key}>Copy key</CopyButton>
      </>
    );
  }
  return (
    <>
      <p className="min-w-0 flex-1 basis-64 text-ink-muted">
        {isLocal
          ? "Sign-in is off, so this machine needs no key. Making one does not turn it on."
          : "These lines need a key. An ingest key can send rows, and cannot read them."}
      </p>
      <Button size="sm" variant={isLocal ? "secondary" : "primary"} disabled={isPending} onClick={() => run()}>
        <KeyRound aria-hidden />
        {isPending ? "Making…" : "Make an ingest key"}
      </Button>
      {error && (
        <p role="alert" className="w-full text-bad">
          {error.message}
        </p>
      )}
    </>
  );
}

export function LinesCard({ connection }: { connection: Connection }): ReactNode {
  const { way, service, serviceText, setServiceText, keyMaking, since } = connection;
  const origin = useBrowserValue(() => location.origin, null);
  const isLocal = useCaller().kind === "local";
  const key = keyMaking.data?.key ?? (isLocal ? null : KEY_PLACEHOLDER);
  const pastes = origin === null ? [] : way.pastes({ origin, key, service, exampleId: `try-${since.toString(36)}` });
  return (
    <section aria-label="Lines to paste" className={`${CARD} divide-y`}>
      {way.hasService && (
        <label className="flex items-center justify-between gap-4 px-4 py-2.5 text-ink-muted">
          Your service’s name
          <span className="w-36 sm:w-52">
            <input
              autoComplete="off"
              spellCheck={false}
              maxLength={MAX_SERVICE_LENGTH}
              placeholder={DEFAULT_SERVICE}
              value={serviceText}
              onChange={({ target }) => setServiceText(target.value)}
              className={`${INPUT} placeholder:text-ink-muted`}
            />
          </span>
        </label>
      )}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
        <KeyOffer keyMaking={keyMaking} />
      </div>
      {pastes.map(({ title, code }) => (
        <div key={title} className="grid grid-cols-1 gap-2 px-4 pt-2.5 pb-4">
          <div className="flex items-center justify-between gap-4">
            <p className="font-medium">{title}</p>
            <CopyButton text={code}>Copy</CopyButton>
          </div>
          <CodeBlock code={code} className="rounded-lg bg-subtle px-3 py-2.5 max-sm:break-all" />
        </div>
      ))}
    </section>
  );
}
