"use client";

import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { isClickHouseOutage } from "@/lib/base/outage";
import { ApiError } from "./api";

const RETRIES = 2;

const statusOf = (error: Error): number => (error instanceof ApiError ? error.status : 0);

/** The server has already waited for ClickHouse, and the outage notice loads the page again once it is back. */
function isWorthRetrying(error: Error): boolean {
  if (error instanceof ApiError && isClickHouseOutage(error.code)) return false;
  return statusOf(error) === 0 || statusOf(error) >= 500;
}

function createClient(onSignedOut: () => void): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({ onError: (error) => statusOf(error) === 401 && onSignedOut() }),
    defaultOptions: {
      queries: {
        // The view's clock decides when data is reloaded, so that panels never disagree.
        staleTime: Infinity,
        retry: (failures, error) => failures < RETRIES && isWorthRetrying(error),
        // The server may be on this machine, which needs no network.
        networkMode: "always",
      },
      mutations: { networkMode: "always" },
    },
  });
}

export function QueryProvider({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  // Once a session has ended, rendering the page again gives the sign-in form.
  const [client] = useState(() => createClient(() => router.refresh()));
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
