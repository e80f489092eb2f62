import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RunPage } from "@/components/features/runs/page/run-page";
import { guardPage } from "@/lib/server/guard-page";

export const metadata: Metadata = { title: "Run" };

export default async function Page(): Promise<ReactNode> {
  await guardPage("read");
  return <RunPage />;
}
