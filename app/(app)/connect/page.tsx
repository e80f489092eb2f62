import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ConnectPage } from "@/components/features/first-run/connect-page";
import { guardPage } from "@/lib/server/guard-page";

export const metadata: Metadata = { title: "Connect" };

export default async function Page(): Promise<ReactElement> {
  await guardPage("read-all");
  return <ConnectPage />;
}
