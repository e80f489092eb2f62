"use client";

import { useQuery } from "@tanstack/react-query";
import { CalendarSearch } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/data/api";
import { useRetention } from "@/components/data/use-retention";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useView, useViewSource } from "../use-view";
import { rangeAround, rangeLabel, toUrlTime } from "./ranges";

/** For an instance that has rows: shows itself when none of them is in the time range. */
export function EmptyRangeNotice({ firstRow, lastRow }: { firstRow: number; lastRow: number }): ReactNode {
  const { scope, timezone, setRange } = useView();
  const { now } = useViewSource();
  const horizon = useRetention().data?.horizon;
  const inRange = (at: number): boolean => at >= Date.parse(scope.from) && at < Date.parse(scope.to);
  const surelyHasRows = inRange(firstRow) || inRange(lastRow);
  const params = { from: scope.from, to: scope.to, limit: 1 };
  const { data } = useQuery({
    queryKey: ["GET /api/v1/traces", params],
    queryFn: ({ signal }) => api("GET /api/v1/traces", { query: params, signal }),
    placeholderData: (previous) => previous,
    enabled: !surelyHasRows,
  });
  // The retention notice speaks for such a range, which may well have had requests.
  if (horizon && scope.from < horizon) return null;
  if (surelyHasRows || data?.rows.length !== 0) return null;

  const around = rangeAround(firstRow, lastRow);
  const target = { from: toUrlTime(around.from), to: toUrlTime(around.to) };
  return (
    <Notice
      tone="accent"
      icon={CalendarSearch}
      action={
        <Button size="sm" variant="primary" onClick={() => setRange(target.from, target.to)}>
          Jump to the data
        </Button>
      }
    >
      <span className="font-medium">No attempts in this time range.</span>{" "}
      <span className="text-ink-soft">There are some in {rangeLabel(target, timezone, now)}.</span>
    </Notice>
  );
}
