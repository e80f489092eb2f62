import { DatabaseZap } from "lucide-react";
import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ErasurePanel } from "@/components/features/retention/erasure-panel";
import { RetentionPanel } from "@/components/features/retention/retention-panel";
import { Notice } from "@/components/ui/notice";
import { isMoveDue } from "@/lib/rows";
import { guardPage } from "@/lib/server/guard-page";

export const metadata: Metadata = { title: "Data" };

export default async function Page(): Promise<ReactElement> {
  await guardPage("admin");
  return (
    <div className="max-w-3xl space-y-4">
      {(await isMoveDue()) && (
        <Notice tone="warn" icon={DatabaseZap}>
          ClickHouse is set, but the rows are in Postgres. To use it, run{" "}
          <code className="font-mono text-xs whitespace-nowrap">tokenscope move --to clickhouse</code> on the server.
        </Notice>
      )}
      <RetentionPanel />
      <ErasurePanel />
    </div>
  );
}
