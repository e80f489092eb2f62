"use client";

import { useEffect, useEffectEvent } from "react";
import { isClickHouseOutage, type OutageCode } from "@/lib/base/outage";
import { api, ApiError } from "./api";

const POLL_MS = 3000;

async function isOver(outage: OutageCode, signal: AbortSignal): Promise<boolean> {
  const { clickhouse } = await api("GET /api/health", { signal });
  if (outage === "clickhouse_incomplete") return !clickhouse?.days_amiss;
  // The server is healthy without ClickHouse, so only a read of rows shows that it is back and has caught up.
  if (isClickHouseOutage(outage)) await api("GET /api/v1/status", { signal });
  return true;
}

/** Asks every few seconds whether `outage` is over, and calls `onAnswer` when it is. */
export function useRecovery(outage: OutageCode | undefined, onAnswer: () => void): void {
  const answered = useEffectEvent(onAnswer);
  useEffect(() => {
    if (!outage) return;
    const left = new AbortController();
    const ask = async (): Promise<void> => {
      const isSignedOut = (error: unknown): boolean => error instanceof ApiError && error.status === 401;
      if (await isOver(outage, left.signal).catch(isSignedOut)) answered();
      else if (!left.signal.aborted) setTimeout(ask, POLL_MS);
    };
    setTimeout(ask, POLL_MS);
    return () => left.abort();
  }, [outage]);
}
