import type { Metadata } from "next";
import type { ReactElement } from "react";
import { UserPage } from "@/components/features/users/user-page";
import { guardPage } from "@/lib/server/guard-page";

export const metadata: Metadata = { title: "User" };

export default async function Page(): Promise<ReactElement> {
  await guardPage("read");
  return <UserPage />;
}
