"use client";

import Link from "next/link";
import type { ReactElement } from "react";
import { HintText } from "@/components/panels/panel-message";
import { CopyButton } from "@/components/ui/copy-button";
import { formatTime } from "@/components/ui/format-time";
import { rowLink } from "@/components/view/addresses";
import { useView } from "@/components/view/use-view";
import { providerIds } from "@/lib/features/diagnosis/labels";
import type { Example } from "@/lib/features/diagnosis/schemas";

/** Each call by the id that its provider knows it by, or else by its own. */
export function ExampleList({ examples }: { examples: Example[] }): ReactElement {
  const { href, timezone } = useView();
  return (
    <ul aria-label="Example requests" className="text-xs">
      {examples.map(({ id, retry_count, provider_request_id: providerId, timestamp }) => (
        <li key={`${retry_count} ${id}`} className="flex h-7 items-center gap-2">
          <Link
            href={rowLink({ id, retry_count }, href(""))}
            prefetch={false}
            title={`Open request ${id}`}
            className="truncate font-mono leading-6 text-accent-ink hover:underline"
          >
            {providerId ?? id}
          </Link>
          <time dateTime={timestamp} className="ml-auto shrink-0 text-ink-muted tabular-nums">
            {formatTime(timestamp, timezone, "clock")}
          </time>
          <CopyButton text={providerId ?? id} label={providerId ? "Copy provider request id" : "Copy request id"} />
        </li>
      ))}
    </ul>
  );
}

export function SupportIds({ examples }: { examples: Example[] }): ReactElement {
  const ids = providerIds(examples);
  const known = examples.filter(({ provider_request_id }) => provider_request_id !== null);
  return (
    <div role="group" aria-label="For support" className="min-w-0 space-y-2 p-4 max-lg:border-t sm:p-5 lg:border-l">
      <div className="flex items-start justify-between gap-3">
        <div>
          <h3 className="font-medium">{ids.length > 0 ? "Provider request ids" : "Example requests"}</h3>
          <p className="mt-0.5 text-xs text-ink-muted">
            {ids.length > 0 ? (
              "Affected attempts, to send to support."
            ) : (
              <HintText hint="These have no `provider_request_id`, which a provider's support asks for." />
            )}
          </p>
        </div>
        {ids.length > 0 && <CopyButton text={ids.join("\n")}>Copy ids</CopyButton>}
      </div>
      <ExampleList examples={ids.length > 0 ? known : examples} />
    </div>
  );
}
