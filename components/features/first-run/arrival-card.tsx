"use client";

import { Check as Tick, CircleCheck, CircleX, Minus, TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useMay } from "@/components/data/caller";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { CARD } from "@/components/ui/styles";
import { rowLink } from "@/components/view/addresses";
import type { ApiRow } from "@/lib/trace/present";
import { type Check, checkRow } from "./check-row";
import type { Connection } from "./use-connection";

const ICONS: Record<Check["state"], ReactNode> = {
  has: <Tick aria-hidden className="text-good" />,
  lacks: <TriangleAlert aria-hidden className="text-warn" />,
  unknown: <Minus aria-hidden className="text-ink-muted" />,
};

/** Leaving the page would lose a new key, so its links then open beside it. */
type LinkTarget = "_blank" | undefined;

function CheckLine({ check, target }: { check: Check; target: LinkTarget }): ReactNode {
  const { name, state, finding, fix, pricePath } = check;
  const maySetPrices = useMay("admin");
  return (
    <li className="grid grid-cols-[1rem_3.25rem_1fr] gap-x-2.5 px-4 py-2.5 [&>svg]:mt-0.5 [&>svg]:size-4">
      {ICONS[state]}
      <span className="font-medium">{name}</span>
      <div className="min-w-0 wrap-anywhere text-ink-soft">
        <p>
          {finding} {fix?.text}
          {pricePath &&
            (maySetPrices ? (
              <Link
                href={pricePath}
                target={target}
                prefetch={false}
                className="text-accent-ink underline underline-offset-2"
              >
                Set its price
              </Link>
            ) : (
              "Ask an admin to set its price."
            ))}
        </p>
        {fix?.code && (
          <code className="mt-1.5 block w-fit rounded-md bg-subtle px-2 py-1 font-mono text-xs">{fix.code}</code>
        )}
      </div>
    </li>
  );
}

function Arrived({ row, connection }: { row: ApiRow; connection: Connection }): ReactNode {
  const { way, keyMaking, waitAgain } = connection;
  const target = keyMaking.data && "_blank";
  const facts = [row.service, row.model ?? row.name, keyMaking.data ? "with your new key" : "from any sender"];
  return (
    <div className="overflow-hidden rounded-xl border border-good/30 bg-surface">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 bg-good-wash px-4 py-3">
        <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
          <CircleCheck aria-hidden className="mt-0.5 size-4 shrink-0 text-good" />
          <div className="min-w-0">
            <p className="font-medium">A row has arrived</p>
            <p className="wrap-anywhere text-ink-soft">{facts.filter(Boolean).join(" · ")}</p>
          </div>
        </div>
        <div className="flex gap-2">
          <Button size="sm" onClick={waitAgain}>
            Wait for another
          </Button>
          <Button size="sm" variant="primary" asChild>
            <Link href={rowLink(row, "")} target={target} prefetch={false}>
              Open the row
            </Link>
          </Button>
        </div>
      </div>
      <ul className="divide-y">
        {checkRow(row, way).map((check) => (
          <CheckLine key={check.name} check={check} target={target} />
        ))}
      </ul>
    </div>
  );
}

function Failure({ title, message }: { title: string; message: string }): ReactNode {
  return (
    <Notice tone="bad" icon={CircleX}>
      <span className="font-medium">{title}</span> {message}
    </Notice>
  );
}

export function ArrivalCard({ connection }: { connection: Connection }): ReactNode {
  const { data, error } = connection.arrival;
  const issued = connection.keyMaking.data;
  // A row that came later shows that the fault was mended.
  const rejected = data?.rejected && (!data.row || data.rejected.at >= data.row.received_at) ? data.rejected : null;
  return (
    <section aria-label="First row" aria-live="polite" className="grid grid-cols-1 gap-2">
      {data?.row ? (
        <Arrived row={data.row} connection={connection} />
      ) : (
        <p className={`${CARD} flex gap-2.5 px-4 py-3 wrap-anywhere text-ink-muted`}>
          <span aria-hidden className="m-1 mt-1.5 size-2 shrink-0 animate-pulse rounded-full bg-accent" />
          {issued ? "Waiting for a row sent with your new key." : "Waiting for a row from any sender."}
        </p>
      )}
      {rejected && (
        <Failure title={data?.row ? "Not all was stored." : "A post was rejected."} message={rejected.message} />
      )}
      {!data?.row && data?.turned_away && (
        <Failure title="Someone’s post was not let in." message={data.turned_away.message} />
      )}
      {error && <Failure title="Could not check for rows." message={error.message} />}
    </section>
  );
}
