import type { Metadata } from "next";
import type { ReactElement } from "react";
import { SessionPage } from "@/components/features/users/session/session-page";
import { guardPage } from "@/lib/server/guard-page";

export const metadata: Metadata = { title: "Session" };

export default async function Page(): Promise<ReactElement> {
  await guardPage("read");
  return <SessionPage />;
}
