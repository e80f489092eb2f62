import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ObjectivePage } from "@/components/features/objectives/objective-page";
import { guardPage } from "@/lib/server/guard-page";

export const metadata: Metadata = { title: "Objective" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactElement> {
  await guardPage("read-all");
  return <ObjectivePage id={(await params).id} />;
}
