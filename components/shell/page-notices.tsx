"use client";

import { Inbox, TriangleAlert } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useMay } from "@/components/data/caller";
import { useStatus } from "@/components/data/use-status";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { ignoresRange } from "@/components/view/addresses";
import { EmptyRangeNotice } from "@/components/view/bar/empty-range-notice";
import { useViewSource } from "@/components/view/use-view";
import { RetentionNotice } from "./retention-notice";

function DataNotice(): ReactNode {
  const { data } = useStatus();
  const maySend = useMay("ingest");
  const pathname = usePathname();
  // The list of dashboards does not depend on the time range.
  if (ignoresRange(pathname) || pathname === "/dashboards" || !data) return null;
  if (data.first_row_at && data.last_row_at) {
    return <EmptyRangeNotice firstRow={Date.parse(data.first_row_at)} lastRow={Date.parse(data.last_row_at)} />;
  }
  return (
    <Notice
      tone="accent"
      icon={Inbox}
      action={
        maySend && (
          <Button asChild size="sm" variant="primary">
            <Link href="/">Send a first trace</Link>
          </Button>
        )
      }
    >
      No traces have arrived yet.
    </Notice>
  );
}

export function PageNotices(): ReactNode {
  const { problems, update } = useViewSource();
  return (
    <div className="mb-5 grid gap-2 empty:hidden">
      {problems.length > 0 && (
        <Notice
          tone="warn"
          icon={TriangleAlert}
          action={
            <Button size="sm" onClick={() => update(() => ({}))}>
              Dismiss
            </Button>
          }
        >
          <span className="font-medium">Part of this link was ignored.</span> {problems.join(" ")}
        </Notice>
      )}
      <RetentionNotice />
      <DataNotice />
    </div>
  );
}
