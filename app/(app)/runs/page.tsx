import type { Metadata } from "next";
import type { ReactElement } from "react";
import { RunsPage } from "@/components/features/runs/list/runs-page";
import { guardPage } from "@/lib/server/guard-page";

export const metadata: Metadata = { title: "Runs" };

export default async function Page(): Promise<ReactElement> {
  await guardPage("read");
  return <RunsPage />;
}
