"use client";

import { TZDate } from "@date-fns/tz";
import { format } from "date-fns";
import { History } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useRetention } from "@/components/data/use-retention";
import { Notice } from "@/components/ui/notice";
import { ignoresRange } from "@/components/view/addresses";
import { useView } from "@/components/view/use-view";

/** Shows itself when the view's range starts before the retention horizon. */
export function RetentionNotice(): ReactNode {
  const horizon = useRetention().data?.horizon;
  const { scope, timezone } = useView();
  if (ignoresRange(usePathname()) || !horizon || scope.from >= horizon) return null;
  const since = format(new TZDate(horizon, timezone), "MMM d, yyyy, HH:mm");
  return (
    <Notice tone="accent" icon={History}>
      <span className="font-medium">
        {scope.to <= horizon ? "This range has expired." : "Part of this range has expired."}
      </span>{" "}
      <span className="text-ink-soft">
        Retention keeps nothing before {since}, and no figure here counts earlier calls.
      </span>
    </Notice>
  );
}
