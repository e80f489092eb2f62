"use client";

import type { ReactNode } from "react";
import { useRecovery } from "@/components/data/use-recovery";
import { Button } from "@/components/ui/button";
import { isClickHouseOutage, isOutageCode, OUTAGE_ADVICE, OUTAGE_TITLES } from "@/lib/base/outage";

export interface FailureProps {
  error: Error & { digest?: string };
}

export const failureTitle = ({ digest }: FailureProps["error"], otherwise: string): string =>
  isOutageCode(digest) ? OUTAGE_TITLES[digest] : otherwise;

/** What both error boundaries say. */
export function Failure({ error }: FailureProps): ReactNode {
  const outage = isOutageCode(error.digest) ? error.digest : undefined;
  useRecovery(outage, () => location.reload());
  if (isClickHouseOutage(outage)) return <p>{OUTAGE_ADVICE[outage]}</p>;
  if (outage) {
    return (
      <p>
        Tokenscope is running, but cannot use its database. Senders are told to retry, and this page will load by itself
        when the database is back.
      </p>
    );
  }
  return (
    <>
      <p>
        Your data is not affected. {error.digest ? "The server’s log has the cause under" : "The cause:"}{" "}
        <code className="font-mono text-xs wrap-anywhere">{error.digest ?? error.message}</code>
      </p>
      <div className="flex gap-2">
        <Button variant="primary" onClick={() => location.reload()}>
          Try again
        </Button>
        <Button asChild>
          <a href="/">Go to the overview</a>
        </Button>
      </div>
    </>
  );
}
