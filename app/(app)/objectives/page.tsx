import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ObjectivesPage } from "@/components/features/objectives/objectives-page";
import { guardPage } from "@/lib/server/guard-page";

export const metadata: Metadata = { title: "Objectives" };

export default async function Page(): Promise<ReactElement> {
  await guardPage("read-all");
  return <ObjectivesPage />;
}
