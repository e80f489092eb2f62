"use client";

import { useQueryClient } from "@tanstack/react-query";
import { DatabaseZap } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { ApiError } from "@/components/data/api";
import { useRecovery } from "@/components/data/use-recovery";
import { useStatus } from "@/components/data/use-status";
import { Notice } from "@/components/ui/notice";
import { isOutageCode, OUTAGE_ADVICE, OUTAGE_TITLES, type OutageCode } from "@/lib/base/outage";

const DISK_POLL_MS = 5000;

/** Says once, for the whole page, that the database is failing, and loads what failed when it is back. */
export function OutageNotice(): ReactNode {
  const client = useQueryClient();
  const { data, refetch } = useStatus();
  const isFull = data?.disk_full === true;
  const [failure, setFailure] = useState<OutageCode>();

  useEffect(
    () =>
      client.getQueryCache().subscribe((event) => {
        const error: unknown = event.type === "updated" && event.action.type === "error" && event.action.error;
        if (error instanceof ApiError && isOutageCode(error.code)) setFailure(error.code);
      }),
    [client],
  );
  useRecovery(failure, () => {
    // Rendered together with a late failure, this would change nothing, and the asking would not begin again.
    flushSync(() => setFailure(undefined));
    void client.refetchQueries({ type: "active", predicate: ({ state }) => state.status === "error" });
  });
  useEffect(() => {
    const timer = isFull ? setInterval(() => void refetch(), DISK_POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, [isFull, refetch]);

  const code = failure ?? (isFull ? "database_full" : undefined);
  if (!code) return null;
  return (
    <aside
      aria-label="Database"
      className="fixed inset-x-4 bottom-4 z-50 mx-auto max-w-lg rounded-lg bg-surface shadow-lg md:left-56 print:hidden"
    >
      <Notice tone="bad" icon={DatabaseZap}>
        <span className="font-medium">{OUTAGE_TITLES[code]}.</span> {OUTAGE_ADVICE[code]}
      </Notice>
    </aside>
  );
}
